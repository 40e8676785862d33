#include "formats/input_buffer.hpp"

#include "base/utf8.hpp"

namespace fieldwright {

Position positionAfter(Position start, std::string_view text) {
  const std::size_t breaks = countBytes(text.data(), endOf(text), [](auto byte) { return byte == '\n'; });
  if (breaks == 0) return {start.line, start.column + countCodePoints(text)};
  return {start.line + breaks, 1 + countCodePoints(text.substr(text.rfind('\n') + 1))};
}

Position InputBuffer::positionOf(const char* at) {
  const auto offset = static_cast<std::size_t>(at - bytes_.data());
  if (offset < cursor_) {
    // A record's start is often asked for after a fault inside it: count back rather than start again.
    const std::string_view skipped = bytes_.view().substr(offset, cursor_ - offset);
    const std::uint64_t line = atCursor_.line - (positionAfter({0, 0}, skipped).line);
    if (line == atCursor_.line) return {line, atCursor_.column - countCodePoints(skipped)};
    const std::string_view before = bytes_.view().substr(0, offset);
    const std::size_t lineStart = before.rfind('\n') + 1;
    return {line, (lineStart == 0 ? start_.column : 1) + countCodePoints(before.substr(lineStart))};
  }
  atCursor_ = positionAfter(atCursor_, bytes_.view().substr(cursor_, offset - cursor_));
  cursor_ = offset;
  return atCursor_;
}

char* InputBuffer::reserve(std::size_t size) {
  if (consumed_ > 0) {
    start_ = atCursor_ = positionOf(bytes_.data() + consumed_);
    bytes_.dropFront(consumed_);
    cursor_ = consumed_ = 0;
  }
  return bytes_.reserve(size + kPadding);
}

void InputBuffer::end() {
  std::memset(bytes_.reserve(kPadding), 0, kPadding);
  ended_ = true;
}

void InputBuffer::restart() {
  bytes_.clear();
  cursor_ = consumed_ = 0;
  start_ = atCursor_ = {1, 1};
  ended_ = false;
}

}  // namespace fieldwright
