#include "packs/xlsx/cell_text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>

#include "base/bytes.hpp"
#include "number/numeral.hpp"
#include "packs/time/calendar.hpp"
#include "text/casing.hpp"

namespace fieldwright {
namespace {

using Shows = XlsxFormat::Shows;

/// 0.DIGITS × 10^point, rounded as Excel rounds, but never before the point. It is worked out on the digits,
/// so no double has a say.
struct SheetNumber {
  static constexpr int kSignificantDigits = 15;
  /// Past that of any double.
  static constexpr int kFarthestPoint = 400;

  std::array<char, 2 * kFarthestPoint> digits;
  /// The last one is not zero.
  int count = 0;
  int point = 0;
  bool negative = false;

  [[nodiscard]] char digitAt(int place) const { return place >= 0 && place < count ? digits[place] : '0'; }

  bool read(std::string_view text) {
    if (text.size() > 2 * kFarthestPoint) return false;
    const char* at = text.data();
    const char* const end = endOf(text);
    negative = takeSign(at, end);
    const char* const first = at;
    bool inFraction = false;
    for (; at < end && (isDigit(*at) || (*at == '.' && !inFraction)); ++at) {
      if (*at == '.') {
        inFraction = true;
      } else if (count == 0 && *at == '0') {
        point -= inFraction ? 1 : 0;
      } else {
        digits[count++] = *at;
        point += inFraction ? 0 : 1;
      }
    }
    if (at - first == (inFraction ? 1 : 0) || (at < end && !readExponent(at, end))) return false;
    round();
    return point >= -kFarthestPoint && point <= kFarthestPoint;
  }

  /// Near enough to compare with a format's condition.
  [[nodiscard]] double approximately() const {
    double value = 0;
    const int used = std::min(count, kSignificantDigits);
    for (int place = 0; place < used; ++place) value = value * 10 + (digits[place] - '0');
    double scale = 1;
    for (int steps = std::abs(point - used); steps > 0; --steps) scale *= 10;
    return (point < used ? value / scale : value * scale) * (negative ? -1 : 1);
  }

 private:
  static bool takeSign(const char*& at, const char* end) {
    return at < end && (*at == '-' || *at == '+') && *at++ == '-';
  }

  bool readExponent(const char* at, const char* end) {
    if (asciiLower(*at++) != 'e') return false;
    const bool lowers = takeSign(at, end);
    if (at == end) return false;
    int exponent = 0;
    for (; at < end && isDigit(*at) && exponent <= kFarthestPoint; ++at)
      exponent = exponent * 10 + (*at - '0');
    point += lowers ? -exponent : exponent;
    return at == end;
  }

  void round() {
    const int kept = std::max(kSignificantDigits, point);
    if (count > kept && digits[count = kept] >= '5') {
      while (count > 0 && digits[count - 1] == '9') --count;
      if (count == 0) {
        digits[count++] = '0';
        ++point;
      }
      ++digits[count - 1];
    }
    while (count > 0 && digits[count - 1] == '0') --count;
    if (count > 0) return;
    point = 0;
    negative = false;
  }
};

std::string_view plainDigits(Arena& arena, const SheetNumber& number, XlsxFormat::Section format,
                             char decimalMark) {
  const int first = std::min(0, number.point - format.leastDigits) - format.literalZeros;
  char* const begin =
      arena.allocateBytes(static_cast<std::size_t>(std::max(number.count, number.point) - first) + 2);
  char* to = begin;
  if (number.negative) *to++ = '-';
  for (int place = first; place < number.point; ++place) *to++ = number.digitAt(place);
  if (number.count > number.point) *to++ = decimalMark;
  for (int place = number.point; place < number.count; ++place) *to++ = number.digitAt(place);
  return between(begin, to);
}

/// Writes `before`, unless it is 0, and then at least `width` digits.
char* writeField(char* to, char before, std::uint32_t number, int width) {
  if (before != 0) *to++ = before;
  int digits = 1;
  for (std::uint32_t rest = number / 10; rest > 0; rest /= 10) ++digits;
  char* const end = to + std::max(width, digits);
  for (char* at = end; at > to; number /= 10) *--at = static_cast<char>('0' + number % 10);
  return end;
}

char* writeClock(char* to, char before, std::uint32_t days, std::uint32_t ms) {
  to = writeField(to, before, days * 24 + ms / kMsPerHour, 2);
  to = writeField(to, ':', ms / kMsPerMinute % 60, 2);
  to = writeField(to, ':', ms / kMsPerSecond % 60, 2);
  return ms % kMsPerSecond == 0 ? to : writeField(to, '.', ms % kMsPerSecond, 3);
}

constexpr std::size_t kLongestTime = 24;

std::string_view textOfDuration(Arena& arena, std::int64_t ms) {
  const DayAndTime parts = splitDays(ms < 0 ? -ms : ms);
  char* const begin = arena.allocateBytes(kLongestTime);
  return between(begin, writeClock(begin, ms < 0 ? '-' : '\0', parts.days, parts.msOfDay));
}

/// A format that hides the time of day does not lose it.
std::string_view textOfDate(Arena& arena, Date date, std::int32_t msOfDay, Shows shows) {
  if (date.year < 1 || date.year > 9999) return {};
  char* const begin = arena.allocateBytes(kLongestTime);
  char* to = writeField(begin, 0, date.year, 4);
  to = writeField(writeField(to, '-', date.month, 2), '-', date.day, 2);
  return between(begin, shows == Shows::Date && msOfDay == 0 ? to : writeClock(to, 'T', 0, msOfDay));
}

std::int64_t millisecondsOf(const SheetNumber& days) {
  // Fewer decimals than this cannot tell one millisecond from the next.
  constexpr int kDecimalsOfMillisecond = 8;
  constexpr int kDecimals = 11;
  std::int64_t whole = 0;
  std::int64_t fraction = 0;
  for (int place = 0; place < days.point; ++place) whole = whole * 10 + (days.digitAt(place) - '0');
  for (int place = 0; place < kDecimals; ++place)
    fraction = fraction * 10 + (days.digitAt(days.point + place) - '0');
  const std::int64_t unit = days.count - days.point < kDecimalsOfMillisecond ? kMsPerSecond : 1;
  const std::int64_t units =
      std::llround(static_cast<double>(fraction) * (kMsPerDay / 1e11) / static_cast<double>(unit));
  return (whole * kMsPerDay + units * unit) * (days.negative ? -1 : 1);
}

constexpr std::int32_t kDayZero = daysFromDate({1899, 12, 30});
constexpr std::int32_t kDayZeroOf1904 = daysFromDate({1904, 1, 1});

/// A time format on more days than this hides a date, not a sum of hours.
constexpr std::int32_t kMostDaysOfHours = 10000;

std::string_view textOfSerial(Arena& arena, const SheetNumber& serial, Shows shows, bool from1904) {
  constexpr int kMostDigitsOfDay = 7;
  if (serial.point > kMostDigitsOfDay) return {};
  const std::int64_t ms = millisecondsOf(serial);
  const auto [days, msOfDay] = splitDays(ms);
  // The 1900 system has no day 0.
  if (shows == Shows::Duration || (shows == Shows::Time && days < kMostDaysOfHours) ||
      (days == 0 && !from1904))
    return textOfDuration(arena, ms);
  if (from1904) return textOfDate(arena, dateFromDays(kDayZeroOf1904 + days), msOfDay, shows);
  // Excel takes 1900 for a leap year.
  constexpr std::int32_t kFalseLeapDay = 60;
  if (days == kFalseLeapDay) return textOfDate(arena, {1900, 2, 29}, msOfDay, shows);
  return textOfDate(arena, dateFromDays(kDayZero + days + (days > 0 && days < kFalseLeapDay ? 1 : 0)),
                    msOfDay, shows);
}

/// Takes text in the shape of `pattern`, where each run of `0` is a field, off the front.
std::optional<std::array<std::int32_t, 3>> takeFields(std::string_view& text, std::string_view pattern) {
  if (text.size() < pattern.size()) return std::nullopt;
  std::array<std::int32_t, 3> fields{};
  std::size_t field = 0;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '0' ? !isDigit(text[at]) : text[at] != pattern[at]) return std::nullopt;
    if (pattern[at] == '0') {
      fields[field] = fields[field] * 10 + (text[at] - '0');
    } else {
      ++field;
    }
  }
  text.remove_prefix(pattern.size());
  return fields;
}

/// Takes any `.5` off the front, and gives it in milliseconds.
std::int32_t takeFractionOfSecond(std::string_view& text) {
  if (!text.starts_with('.')) return 0;
  std::int32_t tenthsOfMs = 0;
  text.remove_prefix(1);
  for (std::int32_t worth = 1000; !text.empty() && isDigit(text.front()); worth /= 10, text.remove_prefix(1))
    tenthsOfMs += worth * (text.front() - '0');
  return (tenthsOfMs + 5) / 10;
}

/// Reads a condition such as `<=99`.
bool readCondition(std::string_view text, XlsxFormat::Section& section) {
  const std::string_view signs = text.substr(0, text.find_first_not_of("<=>"));
  SheetNumber bound;
  if (signs.empty() || !bound.read(text.substr(signs.size()))) return false;
  section.below = signs.find('<') != std::string_view::npos;
  section.at = signs.find('=') != std::string_view::npos;
  section.above = signs.find('>') != std::string_view::npos;
  section.bound = bound.approximately();
  return true;
}

struct FormatSection {
  XlsxFormat::Section section;
  bool hasCondition = false;
  bool isForText = false;
};

/// `signs` are a section's own, in lower case; `prefix` is its literal text before them.
void readSigns(std::string_view signs, std::string_view prefix, XlsxFormat::Section& section) {
  const auto has = [&signs](std::string_view any) { return signs.find_first_of(any) != std::string::npos; };
  const auto countZeros = [](std::string_view text) {
    return static_cast<std::uint8_t>(
        std::min<std::ptrdiff_t>(std::count(text.begin(), text.end(), '0'), UINT8_MAX));
  };
  // Some writers leave the letters of a unit unquoted, as in `0.0 mm`.
  std::string whole(signs.substr(0, signs.find_first_of(".e")));
  // Every place after the first `0` is filled, as in `0#" "##`.
  std::replace(std::find(whole.begin(), whole.end(), '0'), whole.end(), '#', '0');
  const std::uint8_t zeros = countZeros(whole);
  if (has("%#?") || zeros > 0 || signs.starts_with("general") || signs.starts_with("standard")) {
    const bool isScaled = has("%/e") && !signs.starts_with("general");
    section.leastDigits = isScaled ? 1 : std::max<std::uint8_t>(zeros, 1);
    if (!isScaled && prefix.find_first_not_of("0 (") == std::string_view::npos)
      section.literalZeros = countZeros(prefix);
  } else if (has("hs")) {
    section.shows = has("yd") ? Shows::DateAndTime : Shows::Time;
  } else if (has("ymd")) {
    section.shows = Shows::Date;
  }
}

/// Takes a section off the front, up to its semicolon.
FormatSection takeSection(std::string_view& code) {
  FormatSection read;
  std::string signs;
  std::string prefix;
  bool isElapsed = false;
  std::size_t at = 0;
  for (; at < code.size() && code[at] != ';'; ++at) {
    const char sign = code[at];
    const bool beforeDigits = signs.find_first_not_of(" (") == std::string::npos;
    if (sign == '\\' || sign == '_' || sign == '*') {
      if (++at < code.size() && sign == '\\' && beforeDigits) prefix += code[at];
    } else if (sign == '"' || sign == '[') {
      const std::size_t close = std::min(code.find(sign == '"' ? '"' : ']', at + 1), code.size());
      const std::string inner = asciiLower(code.substr(at + 1, close - at - 1));
      if (sign == '"' && beforeDigits) prefix += inner;
      if (sign == '[' && readCondition(inner, read.section)) read.hasCondition = true;
      isElapsed |= sign == '[' && !inner.empty() && inner.find_first_not_of("hms") == std::string::npos;
      at = close;
    } else {
      signs += asciiLower(sign);
    }
  }
  code.remove_prefix(std::min(at, code.size()));
  read.isForText = signs.find('@') != std::string::npos;
  readSigns(signs, prefix, read.section);
  if (isElapsed) read.section.shows = Shows::Duration;
  return read;
}

}  // namespace

XlsxFormat XlsxFormat::builtIn(std::uint32_t id) {
  const auto within = [id](std::uint32_t first, std::uint32_t last) { return id >= first && id <= last; };
  const auto showing = [](Shows shows) { return XlsxFormat{{Section{shows}}}; };
  if (id == 22 || id == 77) return showing(Shows::DateAndTime);
  if (id == 46 || id == 79) return showing(Shows::Duration);
  // From 27 on, but for 45 to 47, they are those of East Asian and Thai editions.
  if (within(18, 21) || within(32, 33) || within(45, 47) || within(75, 80)) return showing(Shows::Time);
  if (within(14, 17) || within(27, 36) || within(50, 58) || within(71, 81)) return showing(Shows::Date);
  return {};
}

FW_COLD XlsxFormat XlsxFormat::parse(std::string_view code) {
  constexpr std::size_t kMostForNumbers = 3;
  std::vector<FormatSection> read;
  for (bool hasMore = true; hasMore && read.size() < kMostForNumbers;) {
    read.push_back(takeSection(code));
    hasMore = !code.empty();
    code.remove_prefix(hasMore ? 1 : 0);
    if (read.size() > 1 && read.back().isForText) {
      read.pop_back();
      break;
    }
  }
  // Unless they say otherwise, sections are for positive numbers, negative ones and zero. The last takes the
  // rest.
  XlsxFormat format;
  for (FormatSection& each : read) {
    if (!each.hasCondition && &each != &read.back()) {
      const bool isFirst = &each == read.data();
      each.section.below = !isFirst;
      each.section.at = isFirst && read.size() == 2;
      each.section.above = isFirst;
    }
    format.sections.push_back(each.section);
  }
  return format;
}

XlsxFormat::Section XlsxFormat::sectionFor(double number) const {
  for (const Section& section : sections) {
    if (number < section.bound ? section.below : number > section.bound ? section.above : section.at)
      return section;
  }
  return {};
}

std::string_view XlsxNotation::textOfNumber(Arena& arena, std::string_view stored,
                                            const XlsxFormat& format) const {
  if (format.sections.empty() && stored.size() - 1 < SheetNumber::kSignificantDigits) {
    const ShortText readable(stored);
    const Numeral numeral = Numeral::of(readable, stored.size());
    if (numeral.isCanonical() && (numeral.fraction == 0 || decimalMark == '.')) return arena.copy(stored);
  }
  SheetNumber number;
  if (!number.read(stored)) return {};
  const XlsxFormat::Section section =
      format.sections.empty() ? XlsxFormat::Section() : format.sectionFor(number.approximately());
  const std::string_view time =
      section.shows == Shows::Number ? "" : textOfSerial(arena, number, section.shows, from1904);
  return time.empty() ? plainDigits(arena, number, section, decimalMark) : time;
}

std::string_view XlsxNotation::textOfIsoTime(Arena& arena, std::string_view stored,
                                             const XlsxFormat& formats) const {
  const auto day = takeFields(stored, "0000-00-00");
  if (stored.starts_with('T')) stored.remove_prefix(1);
  const auto clock = takeFields(stored, "00:00:00");
  const auto [hour, minute, second] = clock.value_or(std::array<std::int32_t, 3>{});
  const std::int32_t ms =
      hour * kMsPerHour + minute * kMsPerMinute + second * kMsPerSecond + takeFractionOfSecond(stored);
  if ((!day && !clock) || (!stored.empty() && stored != "Z")) return {};
  if (!day) return textOfDuration(arena, ms);
  const Date date{(*day)[0], (*day)[1], (*day)[2]};
  if (date.month < 1 || date.month > 12 || date.day < 1 || date.day > daysInMonth(date.year, date.month))
    return {};
  const std::int32_t serial = daysFromDate(date) - (from1904 ? kDayZeroOf1904 : kDayZero);
  const XlsxFormat::Section format = formats.sectionFor(serial + static_cast<double>(ms) / kMsPerDay);
  // A time alone is put on the day before the first, and writers differ on which that is.
  if (format.shows == Shows::Time && (serial == 0 || (serial == 1 && !from1904)))
    return textOfDuration(arena, ms);
  if (format.shows == Shows::Duration) return textOfDuration(arena, std::int64_t{serial} * kMsPerDay + ms);
  // Before its false leap day, the 1900 system is a day ahead.
  if (format.shows == Shows::Time && serial > 0 && serial < kMostDaysOfHours)
    return textOfDuration(arena, std::int64_t{serial - (!from1904 && serial <= 60 ? 1 : 0)} * kMsPerDay + ms);
  const Shows shows = format.shows != Shows::Number ? format.shows : clock ? Shows::DateAndTime : Shows::Date;
  return textOfDate(arena, dateFromDays(daysFromDate(date) + ms / kMsPerDay), ms % kMsPerDay, shows);
}

}  // namespace fieldwright
