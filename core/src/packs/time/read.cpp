// Reads times: by a pattern, as ISO 8601 and as RFC 822.
#include <algorithm>

#include "packs/time/format.hpp"
#include "packs/time/names.hpp"
#include "packs/time/scanner.hpp"

namespace fieldwright {
namespace {

using enum TimeField;
using Item = PatternItem::Kind;

class TimeReader {
 public:
  TimeReader(Context& context, std::string_view source, const Zone& zone, TimeDialect dialect,
             Language language = kEnglish)
      : text(source),
        context_(context),
        zone_(zone),
        joda_(dialect == TimeDialect::Joda),
        language_(language) {
    context.spend(4 + source.size() / 4);
    fields.localZone = zone.name();
  }

  [[nodiscard]] ParsedTime finish(bool matched) const {
    return matched && text.done() ? fields.resolve(context_, zone_, joda_) : ParsedTime{};
  }

  /// Reads up to the end of the items or of the optional section that `item` is in, and leaves `item` there.
  bool readItems(const PatternItem*& item, const PatternItem* end) {
    for (; item != end && item->kind != Item::OptionalEnd; ++item) {
      if (item->kind == Item::Literal) {
        if (!(static_cast<std::uint8_t>(item->byte) < 0x80 && text.take(item->byte)) &&
            !readOtherLiteral(item, end))
          return false;
      } else if (item->kind == Item::Number && item->reserved == 0) {
        if (!readField(item->field, item->least, item->most)) return false;
      } else if (item->kind == Item::OptionalStart) {
        item = readOptional(item + 1, end);
      } else if (!readItem(*item)) {
        return false;
      } else if (language_ != kEnglish && item->kind == Item::ShortName &&
                 (item + 1 == end || item[1].byte != '.')) {
        // Other languages end a short name with a full stop.
        text.take('.');
      }
    }
    return true;
  }

  bool readIso() {
    if (!(joda_ && text.peek() == 'T') && !readIsoDate()) return false;
    if (text.done()) return true;
    if (text.take('T') || text.take('t') || takeSpace()) {
      const bool offsetFollows = isSpace(text.at[-1]) && (text.peek() == '+' || text.peek() == '-');
      if ((joda_ ? isDigit(text.peek()) : !offsetFollows) && !readIsoTime()) return false;
      if (text.rest().size() > 1) takeSpace();
    } else if (joda_) {
      return false;
    }
    if (text.done()) return true;
    if (text.peek() != '[') {
      std::int32_t offset = 0;
      if (!readFixedZone(text, offset)) return false;
      fields.set(Offset, offset);
    }
    // Java and RFC 9557 add the zone's name, which the offset overrules.
    if (!text.take('[')) return true;
    const char* const name = text.at;
    text.at = findByte(text.at, text.end, ']');
    fields.zoneName = between(name, text.at);
    return text.take(']');
  }

  FW_COLD bool readRfc822() {
    if (readNameIn(language_, text, Weekday, fields)) text.take(',');
    text.skipSpace();
    if (!readField(Day, 1, 2) || !skipDateSeparator() || !readNameIn(language_, text, Month, fields))
      return false;
    if (!skipDateSeparator() || !readRfc822Year()) return false;
    if (text.done()) return true;
    if (!text.skipSpace() || !readField(Hour, 1, 2) || !text.take(':') || !readField(Minute, 2, 2))
      return false;
    if (text.take(':') && !readField(Second, 2, 2)) return false;
    text.skipSpace();
    if (!text.done() && !readZone(text, fields)) return false;
    text.skipSpace();
    // Mail ends in a comment: +0100 (CET).
    if (text.peek() == '(' && text.rest().ends_with(')')) text.at = text.end;
    return true;
  }

  TimeScanner text;
  TimeFields fields;

 private:
  bool readField(TimeField field, int least, int most) {
    std::int32_t value = 0;
    if (!text.number(least, most, value)) return false;
    fields.set(field, value);
    return true;
  }

  bool takeSpace() { return joda_ ? text.take(' ') : text.takeSpace(); }

  /// A space of any kind reads one of any other kind. `item` is left at the literal's last byte.
  FW_COLD bool readOtherLiteral(const PatternItem*& item, const PatternItem* end) {
    if (joda_) return text.takeIgnoringCase({&item->byte, 1});
    char bytes[4] = {};
    for (std::ptrdiff_t at = 0; at < std::min<std::ptrdiff_t>(4, end - item); ++at) bytes[at] = item[at].byte;
    TimeScanner literal({bytes, sizeof(bytes)});
    if (!literal.takeSpace()) return text.take(item->byte);
    if (!text.takeSpace()) return false;
    item += literal.at - bytes - 1;
    return true;
  }

  /// Returns the section's end.
  FW_COLD const PatternItem* readOptional(const PatternItem* item, const PatternItem* end) {
    const TimeScanner textBefore = text;
    const TimeFields fieldsBefore = fields;
    if (readItems(item, end)) return item;
    text = textBefore;
    fields = fieldsBefore;
    for (int depth = 0; depth > 0 || item->kind != Item::OptionalEnd; ++item) {
      if (item->kind == Item::OptionalStart) ++depth;
      if (item->kind == Item::OptionalEnd) --depth;
    }
    return item;
  }

  [[nodiscard]] int digitsFor(const PatternItem& item) const {
    return item.reserved == 0 ? item.most : text.digitsAhead(item.most + item.reserved) - item.reserved;
  }

  bool readItem(const PatternItem& item) {
    std::int32_t value = 0;
    switch (item.kind) {
      case Item::Number:
        return readField(item.field, item.least, std::max(digitsFor(item), 0));
      case Item::Year:
      case Item::TwoDigitYear:
        return readYear(item);
      case Item::Fraction:
        if (!text.fraction(item.least, item.most, kMsPerSecond, value)) return false;
        break;
      case Item::Nanoseconds:
        if (!text.number(item.least, item.most, value)) return false;
        value /= 1'000'000;
        break;
      case Item::Offset:
      case Item::GmtOffset:
        if (!readFixedZone(text, value)) return false;
        break;
      case Item::FullZoneName:
        return readFullZoneName(text, fields) || readZone(text, fields);
      case Item::ZoneName:
      case Item::ZoneId:
        return readZone(text, fields);
      default:
        return readNameIn(language_, text, item.field, fields);
    }
    fields.set(item.field, value);
    return true;
  }

  bool readYear(const PatternItem& item) {
    const int sign = isDigit(text.peek()) ? 0 : text.sign();
    const char* const start = text.at;
    // As in Java, a year longer than its four or more letters needs a sign.
    const int most = sign == 0 && !joda_ && item.width >= 4 ? item.width : std::max(digitsFor(item), 0);
    std::int32_t year = 0;
    if (!text.number(item.least, most, year)) return false;
    if (item.kind == Item::TwoDigitYear && sign == 0 && text.at - start == 2) year = fullYear(year);
    fields.set(item.field, sign < 0 ? -year : year);
    return true;
  }

  FW_COLD [[nodiscard]] std::int32_t fullYear(std::int32_t twoDigits) const {
    if (!joda_) return yearOfTwoDigits(twoDigits);
    const std::int32_t earliest = WallClock(std::clamp(context_.now(), -kMaxTime, kMaxTime), 0).year - 80;
    return earliest + ((twoDigits - earliest) % 100 + 100) % 100;
  }

  bool readIsoDate() {
    const int sign = text.sign();
    std::int32_t year = 0;
    if (!text.number(4, sign == 0 ? 4 : 6, year)) return false;
    if (sign < 0) year = -year;
    const bool dashes = text.take('-');
    const auto takeDash = [&] { return dashes ? text.take('-') : isDigit(text.peek()); };
    if (text.take('W')) {
      fields.set(WeekYear, year);
      return readField(Week, 2, 2) && (takeDash() ? readField(Weekday, 1, 1) : joda_);
    }
    fields.set(Year, year);
    const int digits = text.digitsAhead(4);
    if (digits == 0) return joda_ && !dashes;
    if (digits == 3) return dashes && readField(DayOfYear, 3, 3);
    const int least = joda_ && dashes ? 1 : 2;
    return readField(Month, least, 2) && (takeDash() ? readField(Day, least, 2) : joda_ && dashes);
  }

  /// A fraction may follow the hour, the minute or the second.
  bool readIsoTime() {
    const int least = joda_ ? 1 : 2;
    if (!readField(Hour, least, 2)) return false;
    const bool colons = text.peek() == ':';
    std::int32_t unit = kMsPerHour;
    for (const TimeField field : {Minute, Second}) {
      if (!(colons ? text.take(':') : isDigit(text.peek()))) break;
      if (!readField(field, least, 2)) return false;
      unit /= 60;
    }
    if (!text.take('.') && !text.take(',')) return true;
    std::int32_t ms = 0;
    if (!text.fraction(1, 30, unit, ms)) return false;
    if (unit > kMsPerMinute) fields.set(Minute, ms / kMsPerMinute);
    if (unit > kMsPerSecond) fields.set(Second, ms / kMsPerSecond % 60);
    fields.set(Millisecond, ms % kMsPerSecond);
    return true;
  }

  bool skipDateSeparator() { return text.skipSpace() || text.take('-'); }

  FW_COLD bool readRfc822Year() {
    std::int32_t year = 0;
    if (text.digitsAhead(3) > 2) return readField(Year, 4, 4);
    if (!text.number(2, 2, year)) return false;
    fields.set(Year, yearOfTwoDigits(year));
    return true;
  }

  Context& context_;
  const Zone& zone_;
  bool joda_;
  Language language_;
};

/// The two digits there, or a number that is too large for any part of a time.
std::int32_t pairAt(std::string_view text, std::size_t at) {
  return isDigit(text[at]) && isDigit(text[at + 1]) ? (text[at] - '0') * 10 + (text[at + 1] - '0') : 10'000;
}

/// Reads `2024-03-05`, `2024-03-05T08:00:00` and that with `.000` or `Z`, which most times are.
bool readUsualIso(Context& context, std::string_view text, const Zone& zone, std::int64_t& time) {
  const bool inUtc = text.size() > 19 && text.back() == 'Z';
  const std::size_t size = text.size() - (inUtc ? 1 : 0);
  if ((size != 10 && size != 19 && size != 23) || text[4] != '-' || text[7] != '-') return false;
  const Date date{pairAt(text, 0) * 100 + pairAt(text, 2), pairAt(text, 5), pairAt(text, 8)};
  if (date.year > 9999 || date.month < 1 || date.month > 12) return false;
  if (date.day < 1 || date.day > daysInMonth(date.year, date.month)) return false;
  time = std::int64_t{daysFromDate(date)} * kMsPerDay;
  if (size > 10) {
    if ((text[10] != 'T' && text[10] != ' ') || text[13] != ':' || text[16] != ':') return false;
    const std::int32_t hour = pairAt(text, 11);
    const std::int32_t minute = pairAt(text, 14);
    const std::int32_t second = pairAt(text, 17);
    if (hour > 23 || minute > 59 || second > 59) return false;
    time += hour * kMsPerHour + minute * kMsPerMinute + second * kMsPerSecond;
  }
  if (size == 23) {
    if (text[19] != '.' || pairAt(text, 20) > 99 || !isDigit(text[22])) return false;
    time += pairAt(text, 20) * 10 + (text[22] - '0');
  }
  context.spend(4);
  if (!inUtc) time = zone.instantOf(context, time);
  return true;
}

}  // namespace

ParsedTime parseIsoTime(Context& context, std::string_view text, const Zone& zone, TimeDialect dialect) {
  if (std::int64_t time = 0; dialect == TimeDialect::Java && readUsualIso(context, text, zone, time))
    return {ParsedTime::Status::Ok, time};
  TimeReader reader(context, text, zone, dialect);
  return reader.finish(reader.readIso());
}

FW_COLD ParsedTime parseRfc822Time(Context& context, std::string_view text, const Zone& zone,
                                   Language language) {
  TimeReader reader(context, text, zone, TimeDialect::Java, language);
  return reader.finish(reader.readRfc822());
}

ParsedTime TimePattern::parse(Context& context, std::string_view text, const Zone& zone,
                              Language language) const {
  context.spend(items_.size() / 2);
  if (std::int64_t local = 0; fixed_ && fixed_->read(text, local)) {
    context.spend(4 + text.size() / 4);
    return {ParsedTime::Status::Ok, zone.instantOf(context, local)};
  }
  TimeReader reader(context, text, zone, dialect_, language);
  const PatternItem* item = items_.data();
  return reader.finish(reader.readItems(item, item + items_.size()));
}

}  // namespace fieldwright
