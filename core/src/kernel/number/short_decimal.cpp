// Reads, compares and writes the numbers that fit 64 bits, which nearly all do.
#include <algorithm>

#include "number/decimal.hpp"
#include "number/number.hpp"
#include "number/numeral.hpp"

namespace fieldwright {
namespace {

[[gnu::noinline]] bool readDigitByDigit(std::string_view text, ShortDecimal& result) {
  constexpr std::size_t kLongestText = 32;
  if (text.empty() || text.size() > kLongestText) return false;
  const char* const end = endOf(text);
  const bool negative = text[0] == '-';
  const char* const first = text.data() + (negative ? 1 : 0);
  const char* point = nullptr;
  std::uint64_t coefficient = 0;
  for (const char* at = first; at < end; ++at) {
    if (isDigit(*at) && coefficient < ShortDecimal::kCoefficientBound / 10) {
      coefficient = coefficient * 10 + static_cast<unsigned>(*at - '0');
    } else if (*at == '.' && point == nullptr && at > first) {
      point = at;
    } else {
      return false;
    }
  }
  result.coefficient = static_cast<std::int64_t>(negative ? 0 - coefficient : coefficient);
  result.exponent = point == nullptr ? 0 : static_cast<std::int32_t>(point + 1 - end);
  return first < end;
}

// These two write magnitude × 10^-places without trailing zeros, and return its end.

char* writeFromWord(char* to, std::uint32_t magnitude, int places) {
  constexpr int kLastDigit = kDigitsInWord - 1;
  const std::uint64_t digits = digitsOfValue(magnitude);
  const std::uint64_t text = digits | 0x3030303030303030;
  const int leading = std::min(std::countr_zero(digits) / 8, kLastDigit - places);
  const int fraction = places - std::countl_zero(digits) / 8;
  storeBytes(to, text >> 8 * leading);
  char* const point = to + kDigitsInWord - places - leading;
  if (fraction <= 0) return point;
  *point = '.';
  storeBytes(point + 1, text >> (64 - 8 * places));
  return point + 1 + fraction;
}

[[gnu::noinline]] char* writeDigitByDigit(char* to, std::uint64_t magnitude, int places) {
  for (; places > 0 && magnitude % 10 == 0; --places) magnitude /= 10;
  const int wholeDigits = std::max(countDigits(magnitude) - places, 1);
  char* const point = to + wholeDigits;
  char* end = point;
  if (places > 0) {
    *point = '.';
    end += places + 1;
    magnitude = writeLastDigits(end, magnitude, places);
  }
  writeLastDigits(point, magnitude, wholeDigits);
  return end;
}

}  // namespace

[[gnu::noinline]] bool readShort(const char* bytes, std::size_t size, ShortDecimal& result) {
  const std::string_view text(bytes, size);
  if (text.empty() || text.size() > kBlockSize) return readDigitByDigit(text, result);
  const ShortText readable(text);
  const Numeral numeral = Numeral::of(readable, text.size());
  // It is read as two words: around its point, or else the last eight digits and those before them.
  const bool isLongWhole = numeral.fraction == 0 && numeral.whole > kDigitsInWord;
  const std::uint32_t head = numeral.whole - (isLongWhole ? kDigitsInWord : 0);
  const std::uint32_t tail = isLongWhole ? kDigitsInWord : numeral.fraction;
  if (head == 0 || head > kDigitsInWord || tail > kDigitsInWord) return readDigitByDigit(text, result);
  std::uint64_t magnitude = valueOfDigits(numeral.digits, head);
  if (tail != 0)
    magnitude =
        magnitude * kPowersOfTen[tail] + valueOfDigits(numeral.digits + head + (isLongWhole ? 0 : 1), tail);
  result = {static_cast<std::int64_t>(numeral.negative ? 0 - magnitude : magnitude),
            -static_cast<std::int32_t>(numeral.fraction)};
  return true;
}

int compareNumbers(const Value& a, const Value& b) {
  ShortDecimal x;
  ShortDecimal y;
  if (!readAligned(a, b, x, y)) return compareInFull(a, b);
  return static_cast<int>(x.coefficient > y.coefficient) - static_cast<int>(x.coefficient < y.coefficient);
}

Value toScaled(const Value& number) {
  if (number.form() != Form::Digits) return number;
  ShortDecimal parts;
  return readShort(number.asDigits(), parts) ? Value::scaled(parts.coefficient, parts.exponent)
                                             : toScaledInFull(number);
}

void writeNumber(const Value& number, Buffer& out) {
  if (number.form() == Form::Digits) return out.append(number.asDigits());
  if (number.form() != Form::Scaled || number.exponent() > 0 || number.exponent() < -kShortDigits)
    return writeInFull(number, out);
  const int places = -number.exponent();
  const std::uint64_t magnitude = magnitudeOf(number.coefficient());
  char* to = out.reserve(sizeof(DigitRoom) + 3);
  *to = '-';
  to += number.coefficient() < 0 ? 1 : 0;
  const bool fitsWord = magnitude < kPowersOfTen[kDigitsInWord] && places < int{kDigitsInWord};
  out.advanceTo(fitsWord ? writeFromWord(to, static_cast<std::uint32_t>(magnitude), places)
                         : writeDigitByDigit(to, magnitude, places));
}

}  // namespace fieldwright
