// JSON's strings, numbers and literals.
#pragma once

#include <string_view>

#include "base/bytes.hpp"

namespace fieldwright {

/// The first byte that cannot be written into a JSON string unexamined; 0xED may start a lone surrogate.
inline const char* findJsonEscape(const char* at, const char* end) {
  return findFirst(at, end,
                   [](auto byte) { return (byte == '"') | (byte == '\\') | (byte < 0x20) | (byte == 0xED); });
}

/// From inside a string: its closing quote, unless an escape, a control character or `end` comes first.
inline const char* findJsonStringEnd(const char* at, const char* end) {
  return findFirst(at, end, [](auto byte) { return (byte == '"') | (byte == '\\') | (byte < 0x20); });
}

/// The end of the escape whose backslash is at `at`; null if it is invalid.
const char* endOfJsonEscape(const char* at, const char* end);

/// Decodes the valid inside of a string, which never grows. Returns the end of what it wrote.
char* unescapeJson(std::string_view json, char* to);

/// The end of the number, `true`, `false` or `null` that starts at `at`; null if there is none.
const char* endOfJsonAtom(const char* at, const char* end);

}  // namespace fieldwright
