// Reading and writing times as text. A time is epoch milliseconds that pass `isTimeInRange`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "packs/time/calendar.hpp"
#include "packs/time/fields.hpp"
#include "packs/time/fixed_layout.hpp"
#include "packs/time/language.hpp"
#include "packs/time/zone.hpp"
#include "runtime/context.hpp"
#include "runtime/function.hpp"

namespace fieldwright {

/// Whose letters a pattern has. Joda also reads leniently: unpadded numbers, a date without a year in 2000,
/// and a two-digit year near the run's `now` (so a function that reads with it is not `pure`).
enum class TimeDialect : std::uint8_t { Java, Joda };

// No reader trims its text, or fails for text that it cannot read. `zone` is for text without an offset.

/// ISO 8601, with week and ordinal dates. Joda's may also stop after the year or month, or be a time alone.
ParsedTime parseIsoTime(Context& context, std::string_view text, const Zone& zone = Zone::utc(),
                        TimeDialect dialect = TimeDialect::Java);
ParsedTime parseRfc822Time(Context& context, std::string_view text, const Zone& zone = Zone::utc(),
                           Language language = kEnglish);
/// Of a date in numerals that ends in its year.
enum class DateOrder : std::uint8_t { Unknown, DayFirst, MonthFirst };
/// Every spelling that cannot be misread, given the order.
ParsedTime parseAnyTime(Context& context, std::string_view text, const Zone& zone, DateOrder order,
                        Language language);

/// `2024-03-05T08:00:00.000Z`, or with the zone's offset.
Value formatIsoTime(Context& context, std::int64_t time, const Zone& zone = Zone::utc());
/// `Tue, 05 Mar 2024 08:00:00 GMT`, or with the zone's offset.
Value formatRfc822Time(Context& context, std::int64_t time, const Zone& zone = Zone::utc());

class TimePattern final : public Prepared {
 public:
  /// Fails with bad_time.
  explicit TimePattern(std::string_view pattern, TimeDialect dialect = TimeDialect::Java);
  /// Fails with bad_time if what a Java pattern reads cannot settle a time.
  void checkReadable() const;

  [[nodiscard]] ParsedTime parse(Context& context, std::string_view text, const Zone& zone = Zone::utc(),
                                 Language language = kEnglish) const;
  [[nodiscard]] Value format(Context& context, std::int64_t time, const Zone& zone = Zone::utc()) const;

 private:
  std::string source_;
  std::vector<PatternItem> items_;
  std::optional<FixedTimeLayout> fixed_;
  /// The fields that it has, by `bitOf`.
  std::uint32_t fields_ = 0;
  TimeDialect dialect_;
  /// What it writes needs no JSON escape.
  bool plain_ = false;
};

}  // namespace fieldwright
