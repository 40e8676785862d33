#include "functions/java.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/utf8.hpp"
#include "number/number.hpp"
#include "value/operations.hpp"

namespace fieldwright {
namespace {

/// d.ddd × 10^exponent, with zeros after the last digit.
struct Scientific {
  std::array<char, 40> digits{};
  int size = 0;
  int exponent = -1;
};

/// Reads the text of a positive double, in plain or exponent notation.
Scientific readScientific(std::string_view text) {
  Scientific number;
  number.digits.fill('0');
  const std::size_t mark = std::min(text.find_first_of("eE"), text.size());
  bool whole = true;
  for (const char character : text.substr(0, mark)) {
    if (character == '.') {
      whole = false;
    } else if (character == '0' && number.size == 0) {
      number.exponent -= whole ? 0 : 1;
    } else {
      number.digits[static_cast<std::size_t>(number.size++)] = character;
      number.exponent += whole ? 1 : 0;
    }
  }
  while (number.digits[static_cast<std::size_t>(number.size - 1)] == '0') --number.size;
  int power = 0;
  for (const char character : text.substr(mark)) {
    if (isDigit(character)) power = power * 10 + (character - '0');
  }
  number.exponent += text.find('-') == std::string_view::npos ? power : -power;
  return number;
}

}  // namespace

bool isJavaDouble(const Value& number) {
  if (number.form() == Form::Digits) return number.asDigits().find_first_of(".eE") != std::string_view::npos;
  return number.form() == Form::Double || number.exponent() < 0;
}

void writeJavaDouble(double real, Buffer& out) {
  if (std::signbit(real)) out.push('-');
  if (real == 0) {
    out.append("0.0");
    return;
  }
  const std::size_t start = out.size();
  writeNumber(Value::real(std::fabs(real)), out);
  const Scientific number = readScientific(out.view().substr(start));
  out.truncate(start);

  const bool plain = number.exponent >= -3 && number.exponent < 7;
  const int point = plain ? number.exponent + 1 : 1;
  for (int place = std::min(0, point - 1); place < std::max(number.size, point + 1); ++place) {
    if (place == point) out.push('.');
    out.push(place < 0 ? '0' : number.digits[static_cast<std::size_t>(place)]);
  }
  if (plain) return;
  out.push('E');
  writeNumber(Value::integer(number.exponent), out);
}

std::string_view javaText(Workspace& workspace, const Value& value) {
  if (!value.isNumber() || !isJavaDouble(value)) return textOf(workspace, value);
  const double real = toDouble(value);
  if (!std::isfinite(real)) return textOf(workspace, value);
  workspace.scratch.clear();
  writeJavaDouble(real, workspace.scratch);
  return workspace.copyText(workspace.scratch.view()).asText();
}

double javaRound(double real) {
  // Adding a half first would round 0.49999999999999994 up.
  const double below = std::floor(real);
  return real - below >= 0.5 ? below + 1 : below + 0.0;
}

std::string_view javaTrim(std::string_view text) {
  while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

std::size_t utf16Offset(std::string_view text, std::uint64_t units) {
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    if (isContinuationByte(text[offset])) continue;
    const std::uint64_t width = static_cast<unsigned char>(text[offset]) >= 0xF0 ? 2 : 1;
    if (units < width) return offset;
    units -= width;
  }
  return text.size();
}

}  // namespace fieldwright
