#include "formats/json/extent.hpp"

#include <algorithm>

#include "base/bytes.hpp"

namespace fieldwright {

std::size_t JsonExtent::measure(std::string_view text) {
  const char* end = endOf(text);
  const char* at = text.data() + scanned_;
  const auto found = [&](const char* valueEnd) {
    *this = {};
    return static_cast<std::size_t>(valueEnd - text.data());
  };
  if (text[0] != '"' && text[0] != '[' && text[0] != '{') {
    at = findFirst(std::max(at, text.data() + 1), end, [](auto byte) {
      return (byte <= ' ') | (byte == ',') | (byte == '"') | ((byte | 0x20) == '{') | ((byte | 0x20) == '}');
    });
    if (at != end) return found(at);
  }
  while (at < end) {
    if (inString_) {
      at = findFirst(at, end, [](auto byte) { return (byte == '"') | (byte == '\\') | (byte == '\n'); });
      if (at == end || (*at == '\\' && at + 1 == end)) break;
      // No string spans lines, so a lost quote is found here and not at the end of the document.
      if (*at == '\n') return found(at + 1);
      inString_ = *at == '\\';
      at += inString_ ? 2 : 1;
    } else {
      at = findFirst(
          at, end, [](auto byte) { return (byte == '"') | ((byte | 0x20) == '{') | ((byte | 0x20) == '}'); });
      if (at == end) break;
      inString_ = *at == '"';
      if (!inString_) (*at | 0x20) == '{' ? ++depth_ : --depth_;
      ++at;
    }
    if (depth_ == 0 && !inString_) return found(at);
  }
  scanned_ = static_cast<std::size_t>(at - text.data());
  return 0;
}

}  // namespace fieldwright
