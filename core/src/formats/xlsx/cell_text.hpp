// The text of a cell that holds a number or a date.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/arena.hpp"

namespace fieldwright {

/// What a number format says of the values that have it.
struct XlsxFormat {
  enum class Shows : std::uint8_t { Number, Date, Time, DateAndTime, Duration };
  Shows shows = Shows::Number;
  /// A number has at least this many digits before its decimal mark.
  std::uint8_t leastDigits = 1;

  static XlsxFormat builtIn(std::uint32_t id);
  /// From a code such as `dd.mm.yyyy` or `00000`.
  static XlsxFormat parse(std::string_view code);
};

struct XlsxNotation {
  char decimalMark = '.';
  /// Day 0 is 1904-01-01.
  bool from1904 = false;

  // Both give text in `arena`, or none if `stored` is not what its cell's type says.
  [[nodiscard]] std::string_view textOfNumber(Arena& arena, std::string_view stored, XlsxFormat format) const;
  /// For a cell that is stored in ISO 8601, as strict workbooks have them.
  [[nodiscard]] std::string_view textOfIsoTime(Arena& arena, std::string_view stored,
                                               XlsxFormat format) const;
};

}  // namespace fieldwright
