#include "time/names.hpp"

#include <span>

namespace fieldwright {
namespace {

constexpr const char* kMonths[] = {"January", "February", "March",     "April",   "May",      "June",
                                   "July",    "August",   "September", "October", "November", "December"};
constexpr const char* kWeekdays[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                     "Friday", "Saturday", "Sunday"};
constexpr const char* kHalfDays[] = {"AM", "PM"};
constexpr const char* kEras[] = {"BC", "AD"};
constexpr const char* kQuarters[] = {"Q1", "Q2", "Q3", "Q4"};

struct Names {
  std::span<const char* const> words;
  /// The value that the first word stands for.
  std::int32_t first;
};

Names namesOf(TimeField field) {
  switch (field) {
    case TimeField::Month:
      return {kMonths, 1};
    case TimeField::Weekday:
      return {kWeekdays, 1};
    case TimeField::Quarter:
      return {kQuarters, 1};
    case TimeField::HalfDay:
      return {kHalfDays, 0};
    default:
      return {kEras, 0};
  }
}

struct Abbreviation {
  const char* name;
  std::int32_t hours;
  const char* zone;
};

/// Those of RFC 822, and a few more that have only one meaning.
constexpr Abbreviation kAbbreviations[] = {
    {"EST", -5, "America/New_York"},    {"EDT", -4, "America/New_York"},    {"CST", -6, "America/Chicago"},
    {"CDT", -5, "America/Chicago"},     {"MST", -7, "America/Denver"},      {"MDT", -6, "America/Denver"},
    {"PST", -8, "America/Los_Angeles"}, {"PDT", -7, "America/Los_Angeles"}, {"AKST", -9, "America/Anchorage"},
    {"AKDT", -8, "America/Anchorage"},  {"HST", -10, "Pacific/Honolulu"},   {"CET", 1, "Europe/Berlin"},
    {"CEST", 2, "Europe/Berlin"},       {"JST", 9, "Asia/Tokyo"},
};

constexpr std::int32_t kMaxOffset = 18 * 3600;

bool isZoneNameByte(char c) {
  return isAsciiLetter(c) || isDigit(c) || c == '/' || c == '_' || c == '-' || c == '+';
}

}  // namespace

std::string_view nameOf(TimeField field, std::int32_t value, PatternItem::Kind kind) {
  const Names names = namesOf(field);
  const std::string_view word = names.words[static_cast<std::size_t>(value - names.first)];
  if (kind == PatternItem::Kind::FullName) return word;
  return word.substr(0, kind == PatternItem::Kind::Initial ? 1 : 3);
}

bool readName(TimeScanner& text, TimeField field, TimeFields& fields) {
  const Names names = namesOf(field);
  std::int32_t value = names.first;
  for (const std::string_view word : names.words) {
    if (text.takeIgnoringCase(word.substr(0, 3))) {
      if (word.size() > 3 && !text.takeIgnoringCase(word.substr(3)) && word == "September") {
        text.takeIgnoringCase("t");
      }
      fields.set(field, value);
      return true;
    }
    ++value;
  }
  return false;
}

bool readOffset(TimeScanner& text, std::int32_t& offset) {
  offset = 0;
  if (text.take('Z') || text.take('z')) return true;
  const int sign = text.sign();
  if (sign == 0 || text.digitsAhead(4) == 3 || !text.number(1, 2, offset)) return false;
  offset *= 3600;
  const bool hasColons = text.peek() == ':';
  for (const std::int32_t unit : {60, 1}) {
    TimeScanner ahead = text;
    std::int32_t count = 0;
    if ((hasColons && !ahead.take(':')) || !ahead.number(2, 2, count)) break;
    if (count > 59) return false;
    offset += count * unit;
    text = ahead;
  }
  if (offset > kMaxOffset) return false;
  offset *= sign;
  return true;
}

bool readFixedZone(TimeScanner& text, std::int32_t& offset) {
  offset = 0;
  const bool named =
      text.takeIgnoringCase("UTC") || text.takeIgnoringCase("GMT") || text.takeIgnoringCase("UT");
  if (named && text.peek() != '+' && text.peek() != '-') return true;
  return readOffset(text, offset);
}

bool readZone(TimeScanner& text, TimeFields& fields) {
  const TimeScanner start = text;
  std::int32_t offset = 0;
  if (readFixedZone(text, offset) && !isAsciiLetter(text.peek())) {
    fields.set(TimeField::Offset, offset);
    return true;
  }
  text = start;
  const std::string_view word = text.word();
  if (text.peek() == '/') {
    while (isZoneNameByte(text.peek())) ++text.at;
    fields.zoneName = between(start.at, text.at);
    return true;
  }
  for (const Abbreviation& abbreviation : kAbbreviations) {
    if (!sameIgnoringAsciiCase(word, abbreviation.name)) continue;
    fields.set(TimeField::Offset, abbreviation.hours * 3600);
    fields.zoneName = abbreviation.zone;
    return true;
  }
  return false;
}

std::string_view abbreviationOf(const Zone& zone, std::int32_t offset) {
  if (zone.name().empty()) return offset == 0 ? "UTC" : "";
  for (const Abbreviation& abbreviation : kAbbreviations) {
    if (abbreviation.hours * 3600 == offset && sameIgnoringAsciiCase(zone.name(), abbreviation.zone)) {
      return abbreviation.name;
    }
  }
  return {};
}

}  // namespace fieldwright
