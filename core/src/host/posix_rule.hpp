#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace fieldwright {

/// A zone's yearly rule, as a TZif file ends with it: `CET-1CEST,M3.5.0,M10.5.0/3`.
struct PosixRule {
  struct Change {
    /// 'M' for a weekday of a month, 'J' for a day from 1 that skips 29 February, 0 for a day from 0.
    char form = 0;
    std::int32_t month = 0;
    std::int32_t week = 0;
    std::int32_t day = 0;
    std::int32_t secondOfDay = 2 * 3600;
  };

  static std::optional<PosixRule> parse(std::string_view text);
  [[nodiscard]] std::int32_t offsetAt(std::int64_t epochSeconds) const;

  std::int32_t standardOffset = 0;
  std::int32_t summerOffset = 0;
  Change summerStart;
  Change summerEnd;
};

}  // namespace fieldwright
