#include "tools/readings.hpp"

#include <algorithm>
#include <cmath>

#include "base/key_index.hpp"
#include "functions/amount.hpp"
#include "number/number.hpp"
#include "text/casing.hpp"
#include "text/search.hpp"

namespace fieldwright::tools {
namespace {

constexpr std::size_t kLongestValue = 80;
/// A way is given up if it reads none of this many first texts.
constexpr std::size_t kTrialTexts = 8;

struct KnownFormat {
  std::string_view format;
  Latitude latitude = Latitude::Evident;
  /// Digits alone are a time only from this year to 2099.
  std::int32_t firstYear = 1900;
};

/// A leading space stands for a year that is put before the text.
constexpr KnownFormat kKnownFormats[] = {
    {"iso"},
    {"any"},
    {"mdy"},
    {"dmy"},
    {"H:mm[:ss][.SSS]"},
    {"h[:mm][:ss][ ]a"},
    {"yyyy-MM"},
    {"MMM yyyy"},
    {"M/yyyy"},
    {"yyyyMMdd", Latitude::Numerals},
    {"yyyyMMdd[ ][_][-]HHmm[ss]", Latitude::Numerals},
    {"MMddyyyy", Latitude::Numerals, 1000},
    {"ddMMyyyy", Latitude::Numerals, 1000},
    {"excel", Latitude::Numerals, 1927},
    {"secs", Latitude::Numerals, 1980},
    {"millis", Latitude::Numerals, 1980},
    {"yyMMdd", Latitude::Numerals},
    {"MMM-yy", Latitude::Numerals},
    {"Mddyyyy", Latitude::Anything, 1000},
    {"MMddyy", Latitude::Anything},
    {"ddMMyy", Latitude::Anything},
    {"yy/MM/dd", Latitude::Anything},
    {"yy-MM-dd", Latitude::Anything},
    {"yyyy M d", Latitude::Anything},
    {"yyyy[ ][-]D", Latitude::Anything, 1000},
    {"yyyyMM", Latitude::Anything},
    {"yyyy MMM", Latitude::Anything},
    {"H.mm[.ss]", Latitude::Anything},
    {"Hmm", Latitude::Anything},
    {"Hmmss", Latitude::Anything},
    {"H", Latitude::Anything},
    {" MMM[ d]", Latitude::Anything},
    {" d[ ][-]MMM", Latitude::Anything},
    {" M[/d]", Latitude::Anything},
    {" d/M", Latitude::Anything},
};

/// It has a 29 February.
constexpr std::string_view kAnyYear = "2000 ";

TimeReading readWith(Workbench& bench, const Texts& texts, const KnownFormat& known, Language language,
                     Latitude latitude) {
  TimeReading reading{.language = language, .yearless = known.format[0] == ' '};
  reading.formats = {reading.yearless ? bench.keep(concat({"yyyy", known.format})) : known.format};
  reading.times.resize(texts.size());
  const TimeFormat format(bench.context, reading.formats[0]);
  for (std::size_t at = 0; at < texts.size() && (at < kTrialTexts || reading.count > 0); ++at) {
    if (texts[at].empty() || texts[at].size() > kLongestValue) continue;
    const std::string text = concat({reading.yearless ? kAnyYear : "", trimSpace(bench.context, texts[at])});
    const ParsedTime parsed = format.parse(bench.context, Value::text(text), text, Zone::utc(), language);
    if (!parsed.ok()) continue;
    if (text.find_first_not_of("0123456789.") == std::string::npos && std::ranges::count(text, '.') < 2) {
      const std::int32_t year = WallClock(parsed.time, 0).year;
      const bool far = known.firstYear == 1000 && latitude == Latitude::Anything;
      if (known.latitude == Latitude::Evident || year < (far ? 1000 : std::max(known.firstYear, 1900)) ||
          year > (far ? 2999 : 2099))
        continue;
    }
    reading.times[at] = parsed.time;
    ++reading.count;
  }
  return reading;
}

/// Adds the format if it reads more. A list never has both orders of day and month.
void complete(TimeReading& reading, const TimeReading& other) {
  constexpr std::size_t kMostFormats = 4;
  const auto ordersDays = [](std::string_view format) { return isAmong(format, "dmy mdy"); };
  if (reading.formats.size() == kMostFormats || reading.yearless != other.yearless ||
      other.language != kEnglish)
    return;
  if (ordersDays(other.formats[0]) && std::ranges::any_of(reading.formats, ordersDays)) return;
  const std::size_t before = reading.count;
  for (std::size_t at = 0; at < reading.times.size(); ++at) {
    if (reading.times[at] || !other.times[at]) continue;
    reading.times[at] = other.times[at];
    ++reading.count;
  }
  if (reading.count > before) reading.formats.push_back(other.formats[0]);
}

/// The same text after the digits of the first, if it is short and no part of a number.
std::string_view unitOf(const Texts& texts) {
  constexpr std::size_t kLongestUnit = 8;
  for (const std::string_view text : texts) {
    if (text.empty()) continue;
    const std::string_view unit = text.substr(text.find_last_of(kDigits) + 1);
    return unit.size() < text.size() && unit.size() <= kLongestUnit && !hasAnyOf(unit, "-),") ? unit : "";
  }
  return {};
}

bool isEmailAddress(std::string_view text) {
  const std::size_t at = text.find('@');
  return at > 0 && at == text.rfind('@') && text.find('.', at) < text.size() - 1 && !hasAnyOf(text, " ,;/");
}

bool isUuid(std::string_view text) {
  return text.size() == 36 && std::ranges::count(text, '-') == 4 && text[8] == '-' &&
         text.find_first_not_of("0123456789abcdefABCDEF-") == std::string_view::npos;
}

Reading::Kind kindOf(const Reading& reading) {
  using enum Reading::Kind;
  const auto all = [&](auto test) { return std::ranges::all_of(reading.texts, test); };
  const auto most = [&](auto test) {
    return 5 * static_cast<std::size_t>(std::ranges::count_if(reading.texts, test)) >=
           4 * reading.texts.size();
  };
  if (reading.texts.empty()) return Text;
  if (!reading.times.empty()) return Time;
  if (!reading.numbers.empty()) {
    // Leading zeros and plus signs belong to codes and telephone numbers.
    const bool plain =
        all([](std::string_view text) { return text.size() < 2 || text[0] != '0' || !isDigit(text[1]); }) &&
        !all([](std::string_view text) { return text[0] == '+' && text.size() > 8; });
    if (!plain || !reading.numbers[0].unit.empty()) return Text;
    return reading.numbers[0].amount ? Amount : Number;
  }
  if (all([](std::string_view text) { return truthOfWord(text).has_value(); }) &&
      (reading.texts.size() > 1 || reading.texts[0].size() > 2))
    return Boolean;
  if (most(isEmailAddress)) return Email;
  if (most([](std::string_view text) { return text.starts_with("http://") || text.starts_with("https://"); }))
    return Url;
  return all(isUuid) ? Uuid : Text;
}

/// Keeps the ways that read as many as the first, if that is four in five.
template <typename Way>
void keepBest(std::vector<Way>& ways, std::size_t texts) {
  const std::size_t best = ways.empty() ? 0 : ways[0].count;
  std::erase_if(ways, [&](const Way& way) { return way.count < best || 5 * way.count < 4 * texts; });
}

template <typename Way>
void insertByCount(std::vector<Way>& ways, Way way) {
  const auto place = std::ranges::find_if(ways, [&](const Way& other) { return other.count < way.count; });
  ways.insert(place, std::move(way));
}

std::string_view orderOf(const TimeReading& reading) {
  const std::string_view first = reading.formats[0];
  return first == "dmy" || first == "ddMMyyyy" ? "dmy" : first == "mdy" || first == "MMddyyyy" ? "mdy" : "";
}

}  // namespace

std::string NumberReading::call(std::string_view argument) const {
  const std::string text =
      unit.empty() ? std::string(argument) : concat({"replace(", argument, ", ", quoted(unit), ", '')"});
  return concat({amount ? "amount(" : "number(", text,
                 decimalMark == 0     ? ""
                 : decimalMark == '.' ? ", '.'"
                                      : ", ','",
                 ")"});
}

Value NumberReading::read(Workbench& bench, std::string_view text) const {
  if (text.size() > kLongestValue || !hasAnyOf(text, kDigits)) return {};
  if (text.ends_with(unit)) text.remove_suffix(unit.size());
  // A code such as 12E34567 is no number that anyone meant.
  const Value number = (amount ? parseAmount : parseNumber)(bench.context, text, decimalMark);
  return number.isNumber() && std::abs(toDouble(number)) < 1e30 &&
                 (toDouble(number) != 0 || !hasAnyOf(text, "123456789"))
             ? number
             : Value();
}

std::string TimeReading::call(std::string_view argument) const {
  std::string names;
  for (const std::string_view format : formats) names += concat({names.empty() ? "" : ", ", quoted(format)});
  if (formats.size() > 1) names = concat({"[", names, "]"});
  if (language != kEnglish) names += concat({", 'UTC', '", kLanguages[language], "'"});
  if (names == "'iso'") return concat({"parseTime(", argument, ")"});
  return concat({"parseTime(", yearless ? quoted(kAnyYear) + " & " : "", argument, ", ", names, ")"});
}

std::vector<NumberReading> numberReadings(Workbench& bench, const Texts& texts) {
  std::vector<NumberReading> ways;
  std::vector<Values> results;
  const std::string_view unit = unitOf(texts);
  for (int variant = 0; variant < (unit.empty() ? 6 : 9); ++variant) {
    NumberReading way{variant / 3 == 1, "\0.,"[variant % 3], variant / 3 == 2 ? unit : ""};
    Values numbers;
    for (std::size_t at = 0; at < texts.size() && (at < kTrialTexts || way.count > 0); ++at) {
      numbers.push_back(way.read(bench, texts[at]));
      way.count += numbers.back().isNumber() ? 1 : 0;
    }
    const auto addsNothing = [&](const Values& earlier) {
      return std::ranges::equal(numbers, earlier, [](const Value& now, const Value& before) {
        return now.isMissing() || (before.isNumber() && compareNumbers(now, before) == 0);
      });
    };
    if (way.count == 0 || std::ranges::any_of(results, addsNothing)) continue;
    results.push_back(std::move(numbers));
    insertByCount(ways, way);
    if (way.count == texts.size() &&
        std::ranges::none_of(texts, [](auto text) { return hasAnyOf(text, ".,"); }))
      break;
  }
  return ways;
}

std::vector<TimeReading> timeReadings(Workbench& bench, const Texts& texts, Latitude latitude) {
  std::vector<TimeReading> singles;
  const auto filled =
      static_cast<std::size_t>(std::ranges::count_if(texts, [](auto text) { return !text.empty(); }));
  std::size_t best = 0;
  const auto attempt = [&](const KnownFormat& known, Language language) {
    TimeReading single = readWith(bench, texts, known, language, latitude);
    if (single.count == 0 || (language != kEnglish && single.count <= best)) return;
    best = std::max(best, single.count);
    insertByCount(singles, std::move(single));
  };
  for (const KnownFormat& known : kKnownFormats) {
    if (known.latitude <= latitude) attempt(known, kEnglish);
    if (best == filled && known.format == "iso") break;
  }
  for (Language language = 1; language < std::size(kLanguages) && best < filled; ++language)
    attempt({"any"}, language);
  std::vector<TimeReading> ways;
  for (TimeReading way : singles) {
    for (const TimeReading& other : singles) complete(way, other);
    if (std::ranges::none_of(ways, [&](const TimeReading& earlier) { return earlier.times == way.times; }))
      insertByCount(ways, std::move(way));
  }
  return ways;
}

void Reading::tell(Customs& customs) const {
  if (kind == Kind::Time && times.size() == 1 && !orderOf(times[0]).empty())
    customs.dateOrder = orderOf(times[0]);
  if (kind == Kind::Time && times[0].language != kEnglish) customs.european = true;
  if ((kind != Kind::Number && kind != Kind::Amount) || numbers.size() > 1) return;
  if (std::ranges::any_of(texts, [](std::string_view text) { return hasAnyOf(text, ".,"); }))
    customs.decimalMark = numbers[0].decimalMark == ',' ? ',' : '.';
  if (customs.decimalMark == ',' || texts[0].find("£") != kNotFound || texts[0].find("€") != kNotFound)
    customs.european = true;
}

void Reading::follow(const Customs& customs) {
  if (numbers.size() > 1 && customs.decimalMark != 0) {
    if ((numbers[0].decimalMark == ',') != (customs.decimalMark == ',')) std::swap(numbers[0], numbers[1]);
    markIsCustomary_ = true;
  }
  if (times.size() < 2 || orderOf(times[0]).empty()) return;
  const bool dayFirst = customs.european || texts[0].find('.') != kNotFound;
  const std::string_view order = !customs.dateOrder.empty() ? customs.dateOrder : dayFirst ? "dmy" : "mdy";
  if (orderOf(times[1]) == order) std::swap(times[0], times[1]);
}

std::string Reading::numberDoubt() const {
  if (numbers[0].count < texts.size())
    return "Some of its values are no numbers, and would reject their records.";
  if (numbers.size() == 1 || markIsCustomary_) return {};
  const auto marked = std::ranges::find_if(texts, [](std::string_view text) { return hasAnyOf(text, ".,"); });
  return concat({"The decimal mark is ambiguous in ", marked == texts.end() ? texts[0] : *marked,
                 "; it was taken to be ", numbers[0].decimalMark == ',' ? "a comma." : "a point."});
}

std::string Reading::timeDoubt() const {
  if (times[0].count < texts.size())
    return "Some of its values are no times of that format, and would reject their records.";
  if (times.size() == 1) {
    // Dates such as 01/01/2024 read alike either way, and say nothing of the later ones.
    const bool symmetrical =
        times[0].formats[0] == "mdy" && std::ranges::all_of(times[0].times, [](const auto& time) {
          return WallClock(*time, 0).day == WallClock(*time, 0).month;
        });
    if (!symmetrical) return {};
  }
  return concat({texts[0], " is ambiguous: every value can be read as '", times[0].formats[0],
                 "', which was taken, or as '", times.size() == 1 ? "dmy" : times[1].formats[0], "'."});
}

Reading readingOf(Workbench& bench, const Texts& texts, Latitude latitude) {
  Reading reading;
  KeyIndex seen;
  for (const std::string_view untrimmed : texts) {
    const std::string_view text = trimSpace(bench.context, untrimmed);
    const std::uint32_t known = seen.size();
    if (text.empty() || seen.add(bench.context.arena, text) < known) continue;
    const bool standsIn =
        text.size() < 8 &&
        isAmong(asciiLower(text), "n/a #n/a n.a. na null none nan nil - -- – — ? tbd k.a. \\n");
    (standsIn ? reading.placeholders : reading.texts).push_back(standsIn ? untrimmed : text);
  }
  if (std::ranges::any_of(reading.texts, [](std::string_view text) { return hasAnyOf(text, kDigits); })) {
    reading.times = timeReadings(bench, reading.texts, latitude);
    keepBest(reading.times, reading.texts.size());
    reading.numbers = numberReadings(bench, reading.texts);
    keepBest(reading.numbers, reading.texts.size());
  }
  reading.kind = kindOf(reading);
  return reading;
}

std::optional<bool> truthOfWord(std::string_view text) {
  const std::string word = asciiLower(text.substr(0, 12));
  if (isAmong(word, "true yes y t x 1 on ja j wahr oui vrai si sí sì sim waar ✓ active enabled")) return true;
  if (isAmong(word, "false no n f 0 off nein falsch non faux não nao nee onwaar ✗ inactive disabled"))
    return false;
  return {};
}

}  // namespace fieldwright::tools
