// Turns a pattern's letters into items, and refuses the slips that would give wrong times.
#include <algorithm>

#include "packs/time/format.hpp"
#include "record/operations.hpp"
#include "text/casing.hpp"

namespace fieldwright {
namespace {

using enum TimeField;
using Item = PatternItem::Kind;

constexpr std::size_t kMaxPatternSize = 1024;
constexpr int kMaxDigits = 9;
constexpr std::string_view kNamedFormats =
    "The named formats are iso, rfc822, millis, secs, any, dmy, mdy and excel.";

struct Letter {
  char letter;
  TimeField field;
  /// The most digits that the field has; 0 if it is always a name.
  std::uint8_t digits;
};

constexpr Letter kLetters[] = {
    {'G', Era, 0},         {'y', Year, 9},           {'u', Year, 9},
    {'Y', WeekYear, 9},    {'x', WeekYear, 9},       {'C', Century, 2},
    {'Q', Quarter, 1},     {'q', Quarter, 1},        {'M', Month, 2},
    {'L', Month, 2},       {'w', Week, 2},           {'D', DayOfYear, 3},
    {'d', Day, 2},         {'E', Weekday, 0},        {'e', Weekday, 1},
    {'c', Weekday, 1},     {'a', HalfDay, 0},        {'H', Hour, 2},
    {'h', Hour1To12, 2},   {'K', Hour0To11, 2},      {'k', Hour1To24, 2},
    {'m', Minute, 2},      {'s', Second, 2},         {'S', Millisecond, 9},
    {'n', Millisecond, 9}, {'F', WeekdayInMonth, 1}, {'A', MillisecondOfDay, 8},
};
constexpr std::string_view kJavaLetters = "GyuYQqMLwDdEecFaHhKkmsSnAVzOXxZ";
constexpr std::string_view kJodaLetters = "GCyYxMwDdEeaHhKkmsSzZ";

[[noreturn]] void failPattern(std::string_view pattern, Parts problem, Parts hint = {}) {
  fail(Code::BadTime, {"the time pattern ", previewValue(Value::text(pattern)), " ", concat(problem)}, hint);
}

bool isNumeric(const PatternItem& item) {
  return item.kind >= Item::Number && item.kind <= Item::Nanoseconds;
}

class PatternReader {
 public:
  PatternReader(std::string_view pattern, TimeDialect dialect, std::vector<PatternItem>& items)
      : pattern_(pattern), joda_(dialect == TimeDialect::Joda), items_(items) {}

  void read() {
    for (std::size_t at = 0; at < pattern_.size();) {
      const char c = pattern_[at];
      if (isAsciiLetter(c)) {
        const std::size_t end = std::min(pattern_.find_first_not_of(c, at), pattern_.size());
        addLetters(pattern_.substr(at, end - at));
        at = end;
      } else if (c == '\'') {
        at = addQuoted(at + 1);
      } else {
        addPunctuation(c);
        ++at;
      }
    }
    while (openSections_ > 0) addPunctuation(']');
    shareAdjacentDigits();
  }

 private:
  void addLiteral(char byte) { items_.push_back({.byte = byte}); }

  void addPunctuation(char c) {
    if (joda_ || (c != '[' && c != ']')) {
      addLiteral(c);
      return;
    }
    openSections_ += c == '[' ? 1 : -1;
    if (openSections_ < 0) failPattern(pattern_, {"has a ] without a ["}, {"Put text in single quotes."});
    if (openSections_ > kMaxOptionalDepth) failPattern(pattern_, {"has too many levels of [ ]"});
    items_.push_back({c == '[' ? Item::OptionalStart : Item::OptionalEnd});
  }

  /// Returns the place after the closing quote.
  std::size_t addQuoted(std::size_t start) {
    for (std::size_t at = start; at < pattern_.size(); ++at) {
      if (pattern_[at] == '\'') {
        if (at == start) addLiteral('\'');
        if (at == start || !pattern_.substr(++at).starts_with('\'')) return std::max(at, start + 1);
      }
      addLiteral(pattern_[at]);
    }
    failPattern(pattern_, {"has a quote that is never closed"}, {"Write '' for a quote."});
  }

  void addLetters(std::string_view run) {
    const char letter = run[0];
    if ((joda_ ? kJodaLetters : kJavaLetters).find(letter) == std::string_view::npos) {
      failPattern(pattern_, {"has the unknown letter ", run.substr(0, 1)},
                  {"Put text in single quotes, as in \"yyyy-MM-dd'T'HH:mm\". ", joda_ ? "" : kNamedFormats});
    }
    if (run.size() > kMaxDigits) failTooMany(run);
    const bool isZone = std::string_view(joda_ ? "zZ" : "VzOXxZ").find(letter) != std::string_view::npos;
    items_.push_back(isZone ? zoneItem(run) : fieldItem(run));
  }

  [[noreturn]] void failTooMany(std::string_view run) const {
    failPattern(pattern_, {"has ", run, ", which is too many of that letter"});
  }

  [[nodiscard]] PatternItem zoneItem(std::string_view run) const {
    const auto count = static_cast<std::uint8_t>(run.size());
    const char letter = run[0];
    if (letter == 'z') return {count >= 4 && !joda_ ? Item::FullZoneName : Item::ZoneName, Offset};
    if (letter == 'V' || (joda_ && count >= 3)) return {Item::ZoneId, Offset};
    if (count > 5) failTooMany(run);
    if (joda_) return {Item::Offset, Offset, 0, static_cast<std::uint8_t>(count + 3)};
    if (letter == 'O' || run == "ZZZZ") return {Item::GmtOffset, Offset, 0, count};
    if (letter == 'Z' && count < 4) return {Item::Offset, Offset, 0, 2};
    return {Item::Offset, Offset, letter == 'x' ? '\0' : 'Z', count};
  }

  [[nodiscard]] PatternItem fieldItem(std::string_view run) const {
    const auto count = static_cast<std::uint8_t>(run.size());
    const Letter& letter =
        *std::ranges::find(kLetters, joda_ && run[0] == 'Y' ? 'y' : run[0], &Letter::letter);
    const bool hasNames =
        letter.field == Month || letter.field == Quarter || (letter.field == Weekday && !joda_);
    if (letter.digits == 0 || (hasNames && count >= 3)) {
      // Joda has only the short names of the eras.
      if (count <= 3 || (joda_ && letter.field == Era)) return {Item::ShortName, letter.field};
      if (count > 5 && !joda_) failTooMany(run);
      return {count == 4 || joda_ ? Item::FullName : Item::Initial, letter.field};
    }

    PatternItem item{Item::Number, letter.field, 0, count, count, std::max(count, letter.digits)};
    if (joda_) item.least = 1;
    if (run[0] == 'S') {
      item.kind = Item::Fraction;
      item.most = count;
    } else if (run[0] == 'n') {
      item.kind = Item::Nanoseconds;
    } else if (letter.field == Year || letter.field == WeekYear) {
      item.kind = count == 2 ? Item::TwoDigitYear : Item::Year;
      if (count == 2 && !joda_) item.most = 2;
    } else if (!joda_ && count > std::max<int>(letter.digits, 2)) {
      failTooMany(run);
    }
    return item;
  }

  /// In `yyyyMMdd` or `Hmm`, the first number must leave digits for the others.
  void shareAdjacentDigits() {
    int following = 0;
    for (std::size_t index = items_.size(); index-- > 0;) {
      PatternItem& item = items_[index];
      if (!isNumeric(item)) {
        following = 0;
        continue;
      }
      const bool isYear = item.kind == Item::Year || item.kind == Item::TwoDigitYear;
      if (joda_ && isYear && following > 0) item.most = item.width;
      if (!joda_ && item.least < item.most)
        item.reserved = static_cast<std::uint8_t>(std::min(following, 99));
      following += item.least;
    }
  }

  std::string_view pattern_;
  bool joda_;
  std::vector<PatternItem>& items_;
  int openSections_ = 0;
};

constexpr std::uint32_t kHours = bitOf(Hour, Hour1To12, Hour0To11, Hour1To24);

/// A pattern with all of `with`, one of `any` and none of `without` is almost surely a mistake.
struct Slip {
  std::uint32_t with;
  std::uint32_t any;
  std::uint32_t without;
  const char* problem;
  const char* hint;
};

constexpr Slip kSlips[] = {
    {bitOf(WeekYear), ~0U, bitOf(Week), "has Y, the year that a week belongs to, but no week",
     "Write yyyy for the year and dd for the day, as in yyyy-MM-dd."},
    {bitOf(DayOfYear, Month), ~0U, bitOf(Day), "has D, the day of the year, beside a month",
     "Write dd for the day of the month."},
    {bitOf(Minute), bitOf(Year, Day), kHours | bitOf(Month), "has m, the minute, where a month belongs",
     "Write MM for the month."},
    {bitOf(Minute, Millisecond), ~0U, bitOf(Second), "has S, the fraction of a second, but no seconds",
     "Write ss for the seconds."},
    {bitOf(MillisecondOfDay), kHours, 0, "has A, the millisecond of the day, beside an hour",
     "Write a for AM or PM."},
};

constexpr Slip kUnreadable[] = {
    {0, bitOf(Hour1To12, Hour0To11), bitOf(HalfDay, Hour), "reads a 12-hour clock without AM or PM",
     "Write HH for the hours from 0 to 23, or add a."},
    {0, bitOf(Month, Day, DayOfYear, Week, Quarter), bitOf(Year, YearOfEra, WeekYear),
     "reads a date without a year",
     "Join a year to the text, as in parseTime('2024 ' & date, 'yyyy MMM d')."},
    {bitOf(Day), ~0U, bitOf(Month, DayOfYear), "reads a day without a month", "Write MM for the month."},
};

void checkSlips(std::string_view pattern, std::uint32_t fields, std::span<const Slip> slips) {
  for (const Slip& slip : slips) {
    if ((fields & slip.with) == slip.with && (fields & slip.any) != 0 && (fields & slip.without) == 0) {
      failPattern(pattern, {slip.problem}, {slip.hint});
    }
  }
}

void checkSpelling(std::string_view pattern) {
  const auto has = [&](std::string_view part) { return pattern.find(part) != std::string_view::npos; };
  if (has("%Y") || has("%m") || has("%d") || has("%H")) {
    failPattern(pattern, {"is written for strftime"}, {"Use Java's letters, as in yyyy-MM-dd HH:mm:ss."});
  }
  if (has("H:M") || has("h:M") || has("HHMM")) {
    failPattern(pattern, {"has M, the month, where the minute belongs"}, {"Write mm for the minute."});
  }
  if (has("y-mm") || has("y/mm") || has("mm/d") || has("d/mm") || has("d.mm") || has("d-mm") || has("ymmd")) {
    failPattern(pattern, {"has m, the minute, where a month belongs"}, {"Write MM for the month."});
  }
}

}  // namespace

TimePattern::TimePattern(std::string_view pattern, TimeDialect dialect)
    : source_(pattern), dialect_(dialect) {
  if (pattern.size() > kMaxPatternSize) failPattern(pattern, {"is too long"});
  if (dialect == TimeDialect::Java) checkSpelling(pattern);
  PatternReader(pattern, dialect, items_).read();
  for (const PatternItem& item : items_) fields_ |= bitOf(item.field);
  fields_ &= ~bitOf(None);
  plain_ = classifiedText(pattern).form() == Form::Plain;
  if (pattern.empty() || (fields_ == 0 && dialect == TimeDialect::Java)) {
    failPattern(pattern, {"has no part of a time"}, {"Use letters, as in yyyy-MM-dd HH:mm:ss."});
  }
  if (dialect == TimeDialect::Java) checkSlips(pattern, fields_, kSlips);
  if (dialect == TimeDialect::Java) fixed_ = FixedTimeLayout::of(items_);
  // Without an era to tell them apart, years before 1 keep their sign.
  if ((fields_ & bitOf(Era)) == 0) return;
  for (PatternItem& item : items_) {
    if (item.field == Year) item.field = YearOfEra;
  }
}

void TimePattern::checkReadable() const {
  if (dialect_ != TimeDialect::Java) return;
  checkSlips(source_, fields_, kUnreadable);
  if (std::ranges::count(items_, Item::Initial, &PatternItem::kind) != 0) {
    failPattern(source_, {"reads a name by its first letter, which is ambiguous"}, {"Write MMM or EEE."});
  }
}

}  // namespace fieldwright
