// Two views of a number: one in 64 bits for the usual case, and one of any length for the rest.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"
#include "value/value.hpp"
#include "value/workspace.hpp"

namespace fieldwright {

/// The significant digits that arithmetic keeps.
inline constexpr int kPrecision = 34;
/// The significant digits of a quotient that does not end.
inline constexpr int kQuotientPrecision = 16;
/// The most digits that always fit a signed 64-bit integer.
inline constexpr int kShortDigits = 18;

inline constexpr std::array<std::uint64_t, 20> kPowersOfTen = [] {
  std::array<std::uint64_t, 20> powers{1};
  for (std::size_t at = 1; at < powers.size(); ++at) powers[at] = powers[at - 1] * 10;
  return powers;
}();

/// None for zero.
inline int countDigits(std::uint64_t whole) {
  const int estimate = static_cast<int>(std::bit_width(whole) * 1233) >> 12;  // 1233 / 4096 is log10(2).
  return estimate + (whole >= kPowersOfTen[estimate] ? 1 : 0);
}

inline std::uint64_t magnitudeOf(std::int64_t whole) {
  return whole < 0 ? 0 - static_cast<std::uint64_t>(whole) : static_cast<std::uint64_t>(whole);
}

/// coefficient × 10^exponent, both so small that the sum of two cannot overflow.
struct ShortDecimal {
  static constexpr std::uint64_t kCoefficientBound = std::uint64_t{1} << 62;
  static constexpr std::uint64_t kExponentBound = 1000;

  std::int64_t coefficient = 0;
  std::int32_t exponent = 0;
};

/// Reads `-12.50` or `007`; false for any other shape, and for too many digits.
bool readShort(const char* bytes, std::size_t size, ShortDecimal& result);

/// In wasm a view is passed through memory, which here costs as much as the reading.
[[gnu::always_inline]] inline bool readShort(std::string_view text, ShortDecimal& result) {
  return readShort(text.data(), text.size(), result);
}

/// False for a double, and for a decimal that is too long.
[[gnu::always_inline]] inline bool readShort(const Value& number, ShortDecimal& result) {
  if (number.form() == Form::Digits) return readShort(number.asDigits(), result);
  if (number.form() != Form::Scaled) return false;
  result = {number.coefficient(), number.exponent()};
  return magnitudeOf(result.coefficient) < ShortDecimal::kCoefficientBound &&
         magnitudeOf(result.exponent) < ShortDecimal::kExponentBound;
}

/// Multiplies by 10^places; false, with no change, if the result might not be short.
inline bool shiftLeft(std::int64_t& coefficient, std::int32_t places) {
  if (places > kShortDigits ||
      std::bit_width(magnitudeOf(coefficient)) + std::bit_width(kPowersOfTen[places]) > 62) {
    return false;
  }
  coefficient *= static_cast<std::int64_t>(kPowersOfTen[places]);
  return true;
}

/// Reads two numbers with one exponent, if they are short even so.
[[gnu::always_inline]] inline bool readAligned(const Value& a, const Value& b, ShortDecimal& first,
                                               ShortDecimal& second) {
  if (!readShort(a, first) || !readShort(b, second)) return false;
  const std::int32_t gap = first.exponent - second.exponent;
  if (gap == 0) return true;
  first.exponent = second.exponent = std::min(first.exponent, second.exponent);
  return gap > 0 ? shiftLeft(first.coefficient, gap) : shiftLeft(second.coefficient, -gap);
}

/// ±0.digits × 10^point. The digits are `head` and then `tail`, with no zero at either end; zero has none.
struct Decimal {
  /// What an exponent too long for 64 bits adds to `point`, or takes from it.
  static constexpr std::int64_t kFarPoint = std::int64_t{1} << 61;

  std::string_view head;
  std::string_view tail;
  std::int64_t point = 0;
  bool negative = false;
  /// It was written without an exponent, so it may be written so again however long it is.
  bool spelledOut = false;
  /// The digits of an exponent too long for 64 bits.
  std::string_view farExponent;

  [[nodiscard]] std::int64_t size() const { return static_cast<std::int64_t>(head.size() + tail.size()); }
  [[nodiscard]] bool isZero() const { return size() == 0; }
  /// The power of ten that the last digit stands for.
  [[nodiscard]] std::int64_t exponent() const { return point - size(); }
  /// Zero outside the digits.
  [[nodiscard]] int digit(std::int64_t position) const {
    if (position < 0 || position >= size()) return 0;
    const auto at = static_cast<std::size_t>(position);
    return (at < head.size() ? head[at] : tail[at - head.size()]) - '0';
  }
  /// The first `count` digits, at most 19, as a whole number.
  [[nodiscard]] std::uint64_t leading(std::int64_t count) const;
  /// Writes `count` digits from position `from`, and returns their end.
  char* copyDigits(char* to, std::int64_t from, std::int64_t count) const;
  /// Drops the zeros at both ends of the digits.
  void trim();
};

/// Holds the digits of a number that is not stored as text, for as long as its Decimal is used.
using DigitRoom = std::array<char, 20>;

/// A double is taken in its shortest form.
Decimal decimalOf(const Value& number, DigitRoom& room);

/// The number in Scaled form if it fits, otherwise as Digits in the arena.
Value numberOf(Workspace& workspace, const Decimal& decimal);

/// Compares two decimals without their signs: negative, zero or positive.
int compareMagnitudes(const Decimal& a, const Decimal& b);

// What `compareNumbers`, `toScaled` and `writeNumber` do with a number that is not short.
int compareInFull(const Value& a, const Value& b);
Value toScaledInFull(const Value& digits);
void writeInFull(const Value& number, Buffer& out);

/// Writes the last `count` digits of `whole` so that they stop at `end`; returns the digits before them.
inline std::uint64_t writeLastDigits(char* end, std::uint64_t whole, int count) {
  for (; count > 0; --count, whole /= 10) *--end = static_cast<char>('0' + whole % 10);
  return whole;
}

/// Spends the work of reading a value, if it is a number with many digits.
inline void spendOnDigits(Workspace& workspace, const Value& value) {
  if (value.form() == Form::Digits) workspace.spendBytes(value.asDigits().size());
}

}  // namespace fieldwright
