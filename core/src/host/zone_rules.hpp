// Time-zone rules from the system's TZif files (RFC 8536).
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "host/posix_rule.hpp"

namespace fieldwright {

class ZoneRules {
 public:
  /// Finds the zone's file, in any case, under TZDIR or /usr/share/zoneinfo.
  static std::optional<ZoneRules> load(std::string_view name);
  static std::optional<ZoneRules> parse(std::string_view tzif);

  [[nodiscard]] std::int32_t offsetAt(std::int64_t epochSeconds) const;

 private:
  std::vector<std::int64_t> transitions_;
  /// The offset before the first transition, then the one after each.
  std::vector<std::int32_t> offsets_;
  /// For the time after the last transition.
  std::optional<PosixRule> rule_;
};

}  // namespace fieldwright
