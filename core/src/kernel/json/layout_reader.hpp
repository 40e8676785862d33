#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "json/layouts.hpp"
#include "value/value.hpp"

namespace fieldwright {

/// Reads JSON records by the layouts of earlier ones: in one pass, without finding their tokens first. Every
/// value is validated.
class JsonLayoutReader {
 public:
  /// The projection must not change any more.
  explicit JsonLayoutReader(const Projection& projection) : layouts_(projection) {}

  /// The end of the object or list that starts `text`, which must be followed by InputBuffer's padding. Null
  /// if it has a fault, is incomplete or is merely unusual; `JsonParser` then gives the verdict.
  const char* read(std::string_view text, Arena& arena, std::uint64_t depthLimit, Value& value);

 private:
  /// What a container's text is like.
  struct Shape {
    std::uint32_t height = 0;
    bool hasSpaces = false;
  };

  // These return the end of the value at `at`, or null. They leave it at `to`, unless that is null, and may
  // use the room from there on.
  const char* readContainer(const char* at, JsonLayout& layout, std::uint32_t depthLeft, Value* to);
  [[gnu::noinline]] const char* readObject(const char* at, JsonLayout& layout, std::uint32_t depthLeft,
                                           Value* to);
  [[gnu::noinline]] const char* readList(const char* at, JsonLayout& layout, std::uint32_t depthLeft,
                                         Value* to);
  [[gnu::noinline]] const char* readUnusualScalar(const char* at, Value* to);
  /// Replaces the children from `first` on by their container.
  void finish(const JsonLayout& layout, std::string_view json, Value* first, const Value* last);

  JsonLayouts layouts_;

  // Of the record being read.
  Arena* arena_ = nullptr;
  const char* start_ = nullptr;
  const char* end_ = nullptr;
  std::size_t bytesBeyondAscii_ = 0;
  /// Of the container just read.
  Shape shape_;
  /// The children of the containers that are still open.
  std::array<Value, 2048> open_;
};

}  // namespace fieldwright
