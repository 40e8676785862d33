#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "packs/time/fields.hpp"

namespace fieldwright {

/// Where the parts stand in a pattern such as `dd.MM.yyyy HH:mm`, whose every text is equally long. Most
/// patterns are like that, and such a text is read without walking the pattern.
class FixedTimeLayout {
 public:
  /// Nothing unless the items are a date, and perhaps a time of day, in numerals of a fixed width.
  static std::optional<FixedTimeLayout> of(std::span<const PatternItem> items);

  /// Gives the wall-clock time in milliseconds. False for all else than an ordinary time in just this layout.
  bool read(std::string_view text, std::int64_t& local) const;

 private:
  static constexpr std::uint8_t kAbsent = UINT8_MAX;
  struct Literal {
    std::uint8_t at;
    char byte;
  };

  /// From the year to the second.
  std::array<std::uint8_t, 6> places_{kAbsent, kAbsent, kAbsent, kAbsent, kAbsent, kAbsent};
  std::array<Literal, 8> literals_{};
  std::uint8_t literalCount_ = 0;
  std::uint8_t size_ = 0;
};

}  // namespace fieldwright
