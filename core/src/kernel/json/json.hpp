// JSON text to values and back.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/buffer.hpp"
#include "value/value.hpp"
#include "value/workspace.hpp"

namespace fieldwright {

/// Copies `text` into the arena and decodes all of it, so the value is safe to share between threads.
/// Fails with the line and column in `text`. Of a repeated key the last value counts, and `repeatedKey`
/// gets its name.
Value parseJson(Arena& arena, std::string_view text, std::uint64_t depthLimit, Value* repeatedKey = nullptr);

/// Decoding writes to a value, so it must be over before the value is shared.
void decodeAll(const Value& value);

/// The `expand` of a container whose text was validated when it was first read.
void expandJson(SourceContainer& container);

/// Appends a value that is not missing, within the workspace's limits. `indent` 0 is compact; `level` is how
/// far the value itself is indented already.
void writeJson(Workspace& workspace, const Value& value, Buffer& out, unsigned indent = 0,
               unsigned level = 0);

/// Appends text, a number, a boolean or null.
void writeJsonScalar(const Value& value, Buffer& out);

/// Whether a value's bytes are its JSON, but for the quotes of text.
[[gnu::always_inline]] inline bool isCopiedAsJson(const Value& value) {
  return value.form() == Form::Plain || value.form() == Form::Digits;
}

/// Writes such a value where there is a block to spare, and returns its end.
[[gnu::always_inline]] inline char* copyAsJson(char* to, const Value& value) {
  const std::size_t quotes = value.form() == Form::Plain ? 1 : 0;
  *to = '"';
  to = spillText(to + quotes, value.bytes());
  *to = '"';
  return to + quotes;
}

/// Appends quoted, escaped text.
void writeJsonString(std::string_view text, Buffer& out);

/// For cold paths: JSON with no limit on its size.
std::string toJson(const Value& value, unsigned indent = 0);
std::string quoteJson(std::string_view text);

}  // namespace fieldwright
