#include <doctest/doctest.h>

#include <string>

#include "packs/time/format.hpp"

namespace fieldwright {
namespace {

/// Its one zone moves an hour east at `kChange`, and another an hour later.
struct CountingHost final : Host {
  static constexpr std::int64_t kChange = 1'000'000'123;
  int calls = 0;

  std::int64_t now() override { return 1'709'625'600'000; }
  void fillRandom(std::span<std::byte> /*bytes*/) override {}
  std::unique_ptr<Transcoder> transcoder(std::string_view /*encoding*/) override { return nullptr; }
  std::optional<std::int32_t> zoneOffset(std::string_view /*zone*/, std::int64_t time) override {
    ++calls;
    return (time >= kChange ? 3600 : 0) + (time >= kChange + kMsPerHour ? 3600 : 0);
  }
};

struct TimeFixture {
  Arena arena;
  CountingHost host;
  Context context{arena, {}, host};

  std::string show(const ParsedTime& parsed) {
    return std::string(parsed.ok() ? formatIsoTime(context, parsed.time).asText() : "none");
  }
  std::string joda(std::string_view pattern, std::string_view text) {
    return show(TimePattern(pattern, TimeDialect::Joda).parse(context, text));
  }
  std::string jodaIso(std::string_view text) {
    return show(parseIsoTime(context, text, Zone::utc(), TimeDialect::Joda));
  }
};

TEST_CASE_FIXTURE(TimeFixture, "time: a pattern of fixed widths reads as it does when it is walked") {
  const Zone zone = Zone::find(context, "+05:30").value();
  int read = 0;
  for (const auto& [pattern, sample] : {std::pair{"yyyy/MM/dd HH:mm", "2024/02/29 23:59"},
                                        {"dd.MM.yyyy", "30.11.0001"},
                                        {"yyyyMMddHHmmss", "19991231200059"},
                                        {"HH'h'mm MM-dd-uuuu", "14h00 10-20-2023"},
                                        {"yyyy年MM月dd", "2023年02月28"},
                                        {"yyyy-MM-dd ss", "2023-02-28 07"}}) {
    const TimePattern fixed(pattern);
    // An optional section gives the pattern no fixed width.
    const TimePattern walked(concat({pattern, "['!']"}));
    for (std::size_t at = 0; at < std::string_view(sample).size(); ++at) {
      for (const char byte : std::string_view("0123456789 +-/:.a")) {
        std::string text = sample;
        text[at] = byte;
        const ParsedTime parsed = fixed.parse(context, text, zone);
        const ParsedTime expected = walked.parse(context, text, zone);
        CHECK_MESSAGE((parsed.status == expected.status && show(parsed) == show(expected)), pattern, " ",
                      text);
        read += parsed.ok() ? 1 : 0;
      }
    }
  }
  CHECK(read > 300);
}

TEST_CASE_FIXTURE(TimeFixture, "time: nearby instants do not ask the host again") {
  const Zone zone = Zone::find(context, "Test/Zone").value();
  for (std::int64_t time = 0; time < kMsPerDay; time += kMsPerHour) CHECK(zone.offsetAt(context, time) == 0);
  CHECK(host.calls == 3);
}

TEST_CASE_FIXTURE(TimeFixture, "time: two changes close together are both seen") {
  const Zone zone = Zone::find(context, "Test/Zone").value();
  CHECK(zone.offsetAt(context, CountingHost::kChange + kMsPerHour) == 7200);
  CHECK(zone.offsetAt(context, CountingHost::kChange) == 3600);
  CHECK(zone.offsetAt(context, CountingHost::kChange - 1) == 0);
}

TEST_CASE_FIXTURE(TimeFixture, "time: Joda's patterns read leniently") {
  CHECK(joda("YYYY-MM-dd hh:mm:ss.SSS", "2024-3-5 8:1:2.5") == "2024-03-05T08:01:02.500Z");
  CHECK(joda("yyyyMMddHH", "2024030508") == "2024-03-05T08:00:00.000Z");
  CHECK(joda("MMM d", "february 29") == "2000-02-29T00:00:00.000Z");
  CHECK(joda("yy", "43") == "2043-01-01T00:00:00.000Z");
  CHECK(joda("yy", "44") == "1944-01-01T00:00:00.000Z");
  CHECK(joda("yy", "1844") == "1844-01-01T00:00:00.000Z");
  CHECK(joda("[xxxx'W'ww e]", "[2025w01 1]") == "2024-12-30T00:00:00.000Z");
  CHECK(joda("EEE yyyy-MM-dd", "Mon 2024-03-05") == "2024-03-04T00:00:00.000Z");
  CHECK(joda("HH:mm Z", "05:30 +05:30") == "1970-01-01T00:00:00.000Z");
  CHECK(joda("yyyy-MM-dd", "2023-02-29") == "none");
  CHECK_THROWS_AS(TimePattern("uuuu", TimeDialect::Joda), Failure);
}

TEST_CASE_FIXTURE(TimeFixture, "time: Joda's ISO may stop early") {
  CHECK(jodaIso("2024") == "2024-01-01T00:00:00.000Z");
  CHECK(jodaIso("2024-3") == "2024-03-01T00:00:00.000Z");
  CHECK(jodaIso("2024-W10") == "2024-03-04T00:00:00.000Z");
  CHECK(jodaIso("2024-03-05T08,5+02") == "2024-03-05T06:30:00.000Z");
  CHECK(jodaIso("T08:15") == "1970-01-01T08:15:00.000Z");
  CHECK(jodaIso("2024-") == "none");
}

}  // namespace
}  // namespace fieldwright
