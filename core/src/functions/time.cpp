#include <optional>
#include <string>
#include <vector>

#include "functions/families.hpp"
#include "number/number.hpp"
#include "record/operations.hpp"
#include "text/search.hpp"
#include "time/format.hpp"
#include "time/units.hpp"

namespace fieldwright {
namespace {

using Status = ParsedTime::Status;

constexpr std::string_view kRangeHint = "Times are epoch milliseconds, within 100 million days of 1970.";

/// `number` units of `unit` milliseconds, rounded down. Nothing if no two times are that far apart.
std::optional<std::int64_t> toMilliseconds(Workspace& workspace, const Value& number, std::int32_t unit) {
  if (unit == 1 && number.form() == Form::Scaled && number.exponent() == 0 &&
      isTimeInRange(number.coefficient())) {
    return number.coefficient();
  }
  const double estimate = toDouble(number) * unit;
  if (estimate < -2.0 * kMaxTime || estimate > 2.0 * kMaxTime) return {};
  const Value exact = unit == 1 ? number : multiply(workspace, number, Value::integer(unit));
  return toInteger(roundTo(workspace, exact, 0, Rounding::Floor));
}

/// A named format or a pattern.
class Format final : public Prepared {
 public:
  FW_COLD Format(Workspace& workspace, std::string_view name) {
    if (name == "rfc822") {
      kind_ = Kind::Rfc822;
    } else if (name == "millis" || name == "secs") {
      kind_ = Kind::Epoch;
      unit_ = name == "secs" ? kMsPerSecond : 1;
    } else if (name != "iso") {
      workspace.spend(50 + 4 * name.size());
      kind_ = Kind::Pattern;
      pattern_.emplace(name);
    }
  }

  void checkReadable() const {
    if (pattern_) pattern_->checkReadable();
  }

  /// `text` is `value` trimmed, or its digits.
  ParsedTime parse(Context& context, const Value& value, std::string_view text, const Zone& zone) const {
    if (pattern_) return pattern_->parse(context, text, zone);
    if (kind_ == Kind::Epoch)
      return parseEpoch(context, value.isNumber() ? value : parseNumber(context, text));
    if (value.isNumber()) return {};
    return kind_ == Kind::Iso ? parseIsoTime(context, text, zone) : parseRfc822Time(context, text, zone);
  }

  Value format(Context& context, std::int64_t time, const Zone& zone) const {
    if (pattern_) return pattern_->format(context, time, zone);
    if (kind_ == Kind::Epoch) return Value::integer(time / unit_ - (time % unit_ < 0 ? 1 : 0));
    return kind_ == Kind::Iso ? formatIsoTime(context, time, zone) : formatRfc822Time(context, time, zone);
  }

 private:
  enum class Kind : std::uint8_t { Iso, Rfc822, Epoch, Pattern };

  ParsedTime parseEpoch(Workspace& workspace, const Value& number) const {
    workspace.spend(4);
    if (!number.isNumber()) return {};
    const std::optional<std::int64_t> time = toMilliseconds(workspace, number, unit_);
    return time && isTimeInRange(*time) ? ParsedTime{Status::Ok, *time} : ParsedTime{Status::Impossible};
  }

  Kind kind_ = Kind::Iso;
  std::int32_t unit_ = 1;
  std::optional<TimePattern> pattern_;
};

struct FormatList final : Prepared {
  std::vector<Format> formats;
};

FW_COLD std::unique_ptr<Prepared> prepareZone(Context& context, const Value& name) {
  std::optional<Zone> zone = Zone::find(context, name.asText());
  if (!zone) {
    fail(Code::BadTime, {"the time zone ", previewValue(name), " is unknown"},
         {"Use an IANA name such as Europe/Berlin, an offset such as +05:30, or UTC."});
  }
  return std::make_unique<Zone>(std::move(*zone));
}

FW_COLD std::unique_ptr<Prepared> prepareParse(Context& context, std::size_t index, const Value& argument) {
  if (index == 0) return nullptr;
  if (index == 2) return prepareZone(context, argument);
  auto list = std::make_unique<FormatList>();
  for (const Value& name : itemsOf(argument)) {
    if (!name.isText()) fail(Code::BadArgument, {"a time format must be text, not ", previewValue(name)});
    context.spend(50);
    list->formats.emplace_back(context, name.asText()).checkReadable();
  }
  if (list->formats.empty()) fail(Code::BadArgument, {"the list of time formats is empty"});
  return list;
}

FW_COLD std::unique_ptr<Prepared> prepareFormat(Context& context, std::size_t index, const Value& argument) {
  if (index == 1) return std::make_unique<Format>(context, argument.asText());
  return index == 2 ? prepareZone(context, argument) : nullptr;
}

std::unique_ptr<Prepared> prepareUnit(Context& context, std::size_t index, const Value& argument) {
  if (index == 2) return std::make_unique<TimeUnit>(argument.asText());
  return index == 3 ? prepareZone(context, argument) : nullptr;
}

const Zone& zoneAt(const Call& call, std::size_t index) {
  return call.has(index) ? call.prepared<Zone>(index) : Zone::utc();
}

std::int64_t timeAt(const Call& call, std::size_t index) {
  const std::optional<std::int64_t> time = toMilliseconds(call.context, call[index], 1);
  if (!time || !isTimeInRange(*time))
    call.fail(index, Code::BadTime, {"is out of range for a time"}, {kRangeHint});
  return *time;
}

Value now(const Call& call) {
  return Value::integer(call.context.now());
}

[[noreturn]] void failToParse(const Call& call, bool impossible) {
  if (impossible) call.fail(0, Code::BadTime, {"is an impossible date or time"});
  call.fail(0, Code::BadTime,
            {"does not fit the time format ", call.has(1) ? previewValue(call[1]) : "\"iso\""},
            {call[0].isNumber() ? "For a number, name its unit: 'secs' or 'millis'."
                                : "Give a pattern such as 'd/M/yyyy HH:mm', or a list of formats to try."});
}

Value parseTime(const Call& call) {
  Context& context = call.context;
  const Value& value = call[0];
  const std::string_view text = value.isText() ? trimSpace(context, value.asText()) : textOf(context, value);
  if (text.empty()) return Value::null();
  const Zone& zone = zoneAt(call, 2);
  static const Format kIso(context, "iso");
  bool impossible = false;
  for (const Format& format : call.has(1) ? call.prepared<FormatList>(1).formats : std::span(&kIso, 1)) {
    const ParsedTime parsed = format.parse(context, value, text, zone);
    if (parsed.ok()) return Value::integer(parsed.time);
    impossible = impossible || parsed.status == Status::Impossible;
  }
  failToParse(call, impossible);
}

Value formatTime(const Call& call) {
  const std::int64_t time = timeAt(call, 0);
  if (!call.has(1)) return formatIsoTime(call.context, time);
  return call.prepared<Format>(1).format(call.context, time, zoneAt(call, 2));
}

Value addTime(const Call& call) {
  const std::int64_t time = timeAt(call, 0);
  const auto& unit = call.prepared<TimeUnit>(2);
  const Zone& zone = zoneAt(call, 3);
  std::optional<std::int64_t> result;
  if (!unit.followsCalendar()) {
    if (const auto duration = toMilliseconds(call.context, call[1], unit.milliseconds()))
      result = time + *duration;
  } else if (const std::optional<std::int64_t> count = toInteger(call[1])) {
    result = unit.add(call.context, time, *count, zone);
  } else if (toMilliseconds(call.context, call[1], 1)) {
    call.fail(1, Code::BadArgument, {"is not a whole number"},
              {"Days and longer units vary in length; use hours for part of a day."});
  }
  if (!result || !isTimeInRange(*result))
    call.fail(1, Code::BadTime, {"takes the time out of range"}, {kRangeHint});
  return Value::integer(*result);
}

Value diffTime(const Call& call) {
  const std::int64_t a = timeAt(call, 0);
  return Value::integer(call.prepared<TimeUnit>(2).difference(a, timeAt(call, 1)));
}

const char* adviseOnTime(const Parameter& parameter, const Value& argument) {
  const bool takesTime = parameter.type == "number" && parameter.name != "n";
  return takesTime && argument.isText() ? "A time is epoch milliseconds; read text with parseTime()."
                                        : nullptr;
}

constexpr FunctionSpec kTimeSpecs[] = {
    {"now() -> integer", now,
     FW_DOC("The time of the run, in epoch milliseconds. It is the same for every record.",
            Example{"now() == now()", "true"}),
     nullptr, nullptr, Depends::OnRun},
    {"parseTime(s: text|number, format?: text|list, zone?: text) -> integer|null", parseTime,
     FW_DOC(
         "Reads a time as epoch milliseconds. `format` is `iso` (the default), `rfc822`, `millis`, `secs`, a "
         "pattern, or a list of these to try in turn. `zone` is for text without an offset, and is UTC by "
         "default. Blank text gives null.",
         Example{"parseTime('2024-03-05T08:00:00Z')", "1709625600000"},
         Example{"parseTime('5.3.2024 09:00', 'd.M.yyyy HH:mm', 'Europe/Berlin')", "1709625600000"},
         Example{"parseTime('1709625600', ['iso', 'secs'])", "1709625600000"}),
     prepareParse},
    {.signature = "formatTime(t: number, format?: text, zone?: text) -> text",
     .call = formatTime,
     .doc = FW_DOC(
         "Writes epoch milliseconds as `iso` (the default), `rfc822` or a pattern, in `zone` or UTC. The "
         "formats `millis` and `secs` give a whole number.",
         Example{"formatTime(1709625600000)", R"("2024-03-05T08:00:00.000Z")"},
         Example{"formatTime(1709625600000, 'EEE d MMM, h:mm a', 'America/New_York')",
                 R"("Tue 5 Mar, 3:00 AM")"}),
     .prepare = prepareFormat,
     .advise = adviseOnTime},
    {.signature = "addTime(t: number, n: number, unit: text, zone?: text) -> integer",
     .call = addTime,
     .doc = FW_DOC(
         "Adds `n` of a unit: `millisecond`, `second`, `minute`, `hour`, `day`, `week`, `month` or `year`, "
         "singular or plural. Days and longer keep the wall-clock time in `zone`, and a day that the new "
         "month "
         "lacks becomes its last.",
         Example{"formatTime(addTime(parseTime('2024-01-31'), 1, 'month'))", R"("2024-02-29T00:00:00.000Z")"},
         Example{"addTime(0, 1.5, 'hours')", "5400000"}),
     .prepare = prepareUnit,
     .advise = adviseOnTime},
    {.signature = "diffTime(a: number, b: number, unit: text) -> integer",
     .call = diffTime,
     .doc = FW_DOC("`a` minus `b` in whole units, cut toward zero. The units are those of `addTime`, in UTC.",
                   Example{"diffTime(parseTime('2024-03-05'), parseTime('2024-02-05'), 'days')", "29"},
                   Example{"diffTime(parseTime('2000-06-15'), parseTime('2024-06-14'), 'years')", "-23"}),
     .prepare = prepareUnit,
     .advise = adviseOnTime},
};

}  // namespace

std::span<const FunctionSpec> timeFunctions() {
  return kTimeSpecs;
}

}  // namespace fieldwright
