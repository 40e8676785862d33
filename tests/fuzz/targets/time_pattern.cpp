
#include "base/utf8.hpp"
#include "json/json.hpp"
#include "targets.hpp"
#include "targets/runs.hpp"
#include "text/casing.hpp"

namespace fieldwright::fuzzing {
namespace {

constexpr std::string_view kZones[] = {"UTC",           "+05:00",           "-11:00",
                                       "Europe/Berlin", "America/New_York", "Asia/Tokyo"};

// `any` and `read` take whatever they are given. `back` is the time, written and read again by `whole`.
constexpr std::string_view kJavaSteps = R"x({"steps":[{"select":{
  "any":"try(parseTime(formatTime(far, pattern, zone), pattern, zone), null)",
  "read":"try(formatTime(parseTime(text, pattern, zone)), null)",
  "written":"try(formatTime(time, whole, zone), null)",
  "back":"parseTime(formatTime(time, whole, zone), whole, zone)"}}]})x";
constexpr std::string_view kJodaSteps = R"x({"steps":[{"select":{
  "any":"try(compatParseTime(compatFormatTime(far, pattern, zone), pattern), null)",
  "read":"try(formatTime(compatParseTime(text, pattern)), null)",
  "written":"try(compatFormatTime(time, whole, zone), null)",
  "back":"compatParseTime(compatFormatTime(time, whole, zone), whole)"}}]})x";

/// The pattern's letters, kept apart so that no two can run together, and then all that settles a time.
std::string unambiguous(std::string_view pattern, bool joda) {
  std::string apart = "|";
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (!isAsciiLetter(pattern[at])) continue;
    apart += pattern[at];
    if (at + 1 == pattern.size() || pattern[at + 1] != pattern[at]) apart += '|';
  }
  return apart + (joda ? "yyyy-MM-dd HH:mm:ss.SSS ZZ" : "yyyy-MM-dd HH:mm:ss.SSS XXX");
}

}  // namespace

bool checkTimePattern(const Input& input) {
  const auto [pattern, text, choices] = input;
  if (findInvalidUtf8(concat({pattern, " ", text})) != std::string_view::npos) return false;
  std::uint64_t bits = 0;
  for (const char byte : choices.substr(0, 8)) bits = bits << 8 | static_cast<unsigned char>(byte);
  const bool joda = bits % 2 == 1;
  // From 2001 to 2039, where both dialects read a two-digit year back, in the tenths that one `S` can hold.
  const std::string time = std::to_string(1'000'000'000'000 + bits / 16 % 12'000'000'000 * 100);
  const std::string far = std::to_string(static_cast<std::int64_t>(bits) / 1024);
  const std::string record =
      concat({"{\"pattern\":", quoteJson(pattern), ",\"whole\":", quoteJson(unambiguous(pattern, joda)),
              ",\"text\":", quoteJson(text), ",\"time\":", time, ",\"far\":", far,
              ",\"zone\":", quoteJson(kZones[bits / 2 % std::size(kZones)]), "}"});

  static const Mapper mappers[] = {Mapper::compile(kJavaSteps), Mapper::compile(kJodaSteps)};
  const Transcript run = transcribe(mappers[joda ? 1 : 0], record);
  requireWellFormed(mappers[0], run);
  if (run.counts.written == 0) {
    require(run.remarks.find("the time pattern ") != std::string::npos,
            {"a pattern is refused, or reads what it writes: ", run.remarks});
    return false;
  }
  require(run.output.ends_with(concat({"\"back\":", time, "}\n"})),
          {"writing and then reading gives the same time\n", record, "\n", run.output});
  return true;
}

}  // namespace fieldwright::fuzzing
