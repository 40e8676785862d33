#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/arena_list.hpp"
#include "value/projection.hpp"
#include "value/value.hpp"

namespace fieldwright {

/// Reads JSON records by the layouts of earlier ones: their keys, in order, with the punctuation and white
/// space around them. That text is checked when it is first seen and only compared afterwards, so a record is
/// read in one pass, without finding its tokens. Every value is validated.
class JsonLayouts {
 public:
  /// The projection must not change any more.
  explicit JsonLayouts(const Projection& projection);

  /// The end of the object or list that starts `text`, which must be followed by InputBuffer's padding. Null
  /// if it has a fault, is incomplete or is merely unusual; `JsonParser` then gives the verdict.
  const char* read(std::string_view text, Arena& arena, std::uint64_t depthLimit, Value& value);

 private:
  struct Gap;
  struct Layout;
  /// What a container's text is like.
  struct Shape {
    std::uint32_t height = 0;
    bool hasSpaces = false;
  };

  const char* readContainer(const char* at, Layout& layout, std::uint32_t depthLeft, Value* to);
  [[gnu::noinline]] const char* readObject(const char* at, Layout& layout, std::uint32_t depthLeft,
                                           Value* to);
  [[gnu::noinline]] const char* readList(const char* at, Layout& layout, std::uint32_t depthLeft, Value* to);
  [[gnu::noinline]] const char* readUnusualScalar(const char* at, Value* to);
  void finish(const Layout& layout, std::string_view json, Value* first, const Value* last);
  [[gnu::noinline]] Gap* findGap(const char* at, Gap& previous, const Layout& layout);
  [[gnu::noinline]] Gap* learnGap(const char* at, Gap& previous, const Layout& layout);
  Layout* layoutInside(const Layout& outer, std::string_view key);

  const bool copies_;
  Arena learnt_;
  KeyIndex layoutNumbers_;
  ArenaList<Layout*> layouts_;
  Layout* root_;

  // Of the record being read.
  Arena* arena_ = nullptr;
  const char* end_ = nullptr;
  /// Of the value just read.
  Shape shape_;
  /// The children of the containers that are still open.
  std::array<Value, 2048> open_;
};

}  // namespace fieldwright
