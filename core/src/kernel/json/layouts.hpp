// The layouts of the JSON objects that were read so far: their keys, in order, with the punctuation and white
// space around them. That text is checked when it is first seen, and only compared afterwards.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/arena_list.hpp"
#include "base/bytes.hpp"
#include "base/key_index.hpp"
#include "value/projection.hpp"

namespace fieldwright {

struct JsonLayout;

/// The text between two values of an object, such as `,"name":`, or between a value and its brace. The gaps
/// of a layout form a tree, in which each way from the start spells the keys of an object that was seen.
struct JsonGap {
  /// The first of those that have come after this one, and the next of those that have come in its place.
  JsonGap* next = nullptr;
  JsonGap* other = nullptr;
  const JsonGap* previous = nullptr;
  /// Of the value that follows, if that is a container.
  JsonLayout* inside = nullptr;
  std::uint8_t size = 0;
  std::uint8_t keyStart = 0;
  std::uint8_t keySize = 0;
  /// What the reader does here: the bits below, or nothing.
  std::uint8_t actions = 0;
  /// This one, or one before it, has white space.
  bool hasSpaces = false;
  /// The value that follows is part of a verbatim stretch.
  bool inStretch = false;

  static constexpr std::uint8_t kKeeps = 1;
  static constexpr std::uint8_t kCloses = 2;
  static constexpr std::uint8_t kStartsStretch = 4;
  static constexpr std::uint8_t kEndsStretch = 8;

  /// It follows the gap in memory, and has room for two blocks.
  [[nodiscard]] const char* text() const { return reinterpret_cast<const char*>(this + 1); }
  [[nodiscard]] std::string_view keyAt(const char* at) const { return {at + keyStart, keySize}; }

  /// Never true of a gap that is longer than two blocks.
  [[nodiscard, gnu::always_inline]] bool isSurelyAt(const char* at, const char* end) const {
    if (end - at < size) return false;
    const auto differing = [&](std::ptrdiff_t offset) {
      return bitsOf(loadBytes<Block>(at + offset) != loadBytes<Block>(text() + offset)) << offset;
    };
    return std::countr_zero(differing(0) | differing(kBlockSize)) >= size;
  }
};

/// What is known of the containers under one key. The items of a list share its layout.
struct JsonLayout {
  JsonLayout(const Projection* wanted, bool outerReadsAll)
      : projection(wanted != nullptr && (wanted->entered || wanted->whole) ? wanted : nullptr),
        readsAll(projection != nullptr &&
                 (outerReadsAll || wanted->whole || (wanted->kept && !wanted->copied))) {}

  [[nodiscard]] const Projection* projectionOf(std::string_view key) const {
    return projection == nullptr || projection->whole ? projection : projection->find(key);
  }

  /// Null if their insides are only validated.
  const Projection* projection;
  /// Members that the projection lacks are read too.
  bool readsAll;
  /// It has no text, and stands before the brace.
  JsonGap start;
};

class JsonLayouts {
 public:
  /// The projection must not change any more.
  explicit JsonLayouts(const Projection& projection);

  [[nodiscard]] JsonLayout& ofRecords() const { return *ofRecords_; }
  JsonLayout* inside(const JsonLayout& outer, std::string_view key);
  /// The gap that starts at `at` and follows `previous`, which is learnt if it is new. Null if there is no
  /// valid one before `end`, or if it is not worth learning.
  [[gnu::noinline]] JsonGap* findGap(const char* at, const char* end, JsonGap& previous,
                                     const JsonLayout& layout);

 private:
  [[gnu::noinline]] JsonGap* learnGap(const char* at, const char* end, JsonGap& previous,
                                      const JsonLayout& layout);

  const bool copies_;
  Arena arena_;
  KeyIndex numbers_;
  ArenaList<JsonLayout*> layouts_;
  JsonLayout* ofRecords_;
};

/// The first byte from `at` on that is no white space, or `end`.
const char* afterJsonSpaces(const char* at, const char* end);

}  // namespace fieldwright
