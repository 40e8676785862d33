#include "json/layouts.hpp"

#include <algorithm>

#include "base/json_tokens.hpp"
#include "base/utf8.hpp"
#include "json/json.hpp"
#include "value/verbatim.hpp"

namespace fieldwright {

namespace {

constexpr std::ptrdiff_t kTwoBlocks = 2 * kBlockSize;

// Keys that come from data, such as ids, never recur. These bound what is spent on them.
constexpr std::uint64_t kMostLearntBytes = 512 * kKiB;
constexpr int kMostAlternatives = 64;
constexpr int kMostKeys = 1024;
/// The parser indexes an object that has more.
constexpr int kMostKeptKeys = 128;

/// Past this many bytes beyond ASCII in one string, simdjson checks them sooner.
constexpr std::size_t kMostWideBytes = 96;

/// A bit for each of 32 bytes that passes `test`.
template <typename Test>
[[gnu::always_inline]] inline std::uint32_t bitsOfTwoBlocks(const char* at, Test test) {
  return bitsOf(test(loadBytes<Block>(at))) | bitsOf(test(loadBytes<Block>(at + kBlockSize))) << kBlockSize;
}

/// Null unless it is ASCII without escapes. `at` follows the opening quote.
[[gnu::always_inline]] inline const char* endOfUsualString(const char* at, const char* end) {
  using SignedBlock = std::int8_t __attribute__((vector_size(16)));
  const auto stops = [](Block block) {
    return (block == '"') | (block == '\\') | (std::bit_cast<SignedBlock>(block) < ' ');
  };
  for (; at < end; at += kTwoBlocks) {
    if (const std::uint32_t bits = bitsOfTwoBlocks(at, stops)) {
      at += std::countr_zero(bits);
      return *at == '"' ? at + 1 : nullptr;
    }
  }
  return nullptr;
}

/// Null unless it is digits, with at most one point inside them.
[[gnu::always_inline]] inline const char* endOfUsualNumber(const char* at) {
  if (*at == '-') ++at;
  const std::uint32_t others =
      bitsOfTwoBlocks(at, [](Block block) { return static_cast<Block>(block - '0') > 9; });
  const int whole = std::countr_zero(others);
  const int size = at[whole] == '.' ? std::countr_zero(others & (others - 1)) : whole;
  const bool isGood = whole > 0 && (whole == 1 || *at != '0') && size != whole + 1 && size < kTwoBlocks;
  return isGood && (at[size] | 0x20) != 'e' ? at + size : nullptr;
}

/// It may lie past `end`, which the caller finds out from what must follow.
[[gnu::always_inline]] inline const char* endOfUsualScalar(const char* at, const char* end) {
  if (*at == '"') return endOfUsualString(at + 1, end);
  if (*at <= '9') return endOfUsualNumber(at);
  const auto startsWith = [](const char* text, const char* word) {
    return loadBytes<std::uint32_t>(text) == loadBytes<std::uint32_t>(word);
  };
  if (startsWith(at, "null") || startsWith(at, "true")) return at + 4;
  return *at == 'f' && startsWith(at + 1, "alse") ? at + 5 : nullptr;
}

[[gnu::always_inline]] inline Value usualScalar(const char* at, const char* end) {
  if (*at == '"') return Value::plainText(between(at + 1, end - 1));
  if (*at <= '9') return Value::digits(between(at, end));
  return *at == 'n' ? Value::null() : Value::boolean(*at == 't');
}

[[gnu::noinline]] const char* afterSpaces(const char* at, const char* end) {
  while (at < end && isSpace(*at)) ++at;
  return at;
}

}  // namespace

/// The text between two values of an object, such as `,"name":`, or between a value and its brace. The gaps
/// of a layout form a tree, in which each way from the start spells the keys of an object that was seen.
struct JsonLayouts::Gap {
  /// The first of those that have come after this one, and the next of those that have come in its place.
  Gap* next = nullptr;
  Gap* other = nullptr;
  const Gap* previous = nullptr;
  /// Of the value that follows, if that is a container.
  Layout* inside = nullptr;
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

  /// Whether a key that is kept can come after this gap: it must be new, and not one of too many.
  [[nodiscard]] bool mayLeadTo(std::string_view key) const {
    int keys = 0;
    int kept = 0;
    for (const Gap* gap = this; gap->previous != nullptr; gap = gap->previous) {
      if (++keys == kMostKeys) return false;
      if ((gap->actions & kKeeps) != 0 && (++kept == kMostKeptKeys || gap->keyAt(gap->text()) == key))
        return false;
    }
    return true;
  }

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
struct JsonLayouts::Layout {
  Layout(const Projection* wanted, bool outerReadsAll)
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
  Gap start;
};

FW_COLD JsonLayouts::JsonLayouts(const Projection& projection)
    : copies_(projection.copied), root_(learnt_.make(Layout(&projection, false))) {}

const char* JsonLayouts::read(std::string_view text, Arena& arena, std::uint64_t depthLimit, Value& value) {
  arena_ = &arena;
  end_ = endOf(text);
  const Arena::Mark before = arena.mark();
  const char* end = readContainer(text.data(), *root_, static_cast<std::uint32_t>(depthLimit), open_.data());
  if (end == nullptr) {
    arena.rewind(before);
  } else {
    value = open_[0];
  }
  return end;
}

// These return the end of the value at `at`, or null. They leave it at `to`, unless that is null, and may use
// the room from there on.

[[gnu::always_inline]] inline const char* JsonLayouts::readContainer(const char* at, Layout& layout,
                                                                     std::uint32_t depthLeft, Value* to) {
  if (depthLeft == 0) return nullptr;
  return *at == '{' ? readObject(at, layout, depthLeft - 1, to) : readList(at, layout, depthLeft - 1, to);
}

[[gnu::always_inline]] inline void JsonLayouts::finish(const Layout& layout, std::string_view json,
                                                       Value* first, const Value* last) {
  if (first == nullptr) return;
  const auto count = static_cast<std::uint32_t>(last - first);
  auto* container = reinterpret_cast<SourceContainer*>(
      arena_->allocateBytes(sizeof(SourceContainer) + count * sizeof(Value)));
  auto* children = reinterpret_cast<Value*>(container + 1);
  for (std::uint32_t index = 0; index < count; ++index) children[index] = first[index];
  const bool isList = json[0] == '[';
  const bool isRead = layout.projection != nullptr;
  *container = {json,
                arena_,
                children,
                isList ? count : count / 2,
                static_cast<std::uint16_t>(shape_.height),
                !shape_.hasSpaces,
                false,
                isRead ? nullptr : expandJson};
  *first = Value::source(isList ? Kind::List : Kind::Object, container);
}

const char* JsonLayouts::readObject(const char* at, Layout& layout, std::uint32_t depthLeft, Value* to) {
  const char* const start = at;
  const char* const end = end_;
  Value* const first = to;
  const char* stretch = nullptr;
  Shape shape;
  for (Gap* gap = &layout.start;;) {
    Gap* const previous = gap;
    gap = previous->next;
    if (gap == nullptr || !gap->isSurelyAt(at, end)) [[unlikely]] {
      gap = findGap(at, *previous, layout);
      if (gap == nullptr) return nullptr;
    }
    Value* kept = nullptr;
    if (gap->actions != 0) {
      if (layout.projection != nullptr && open_.data() + open_.size() - to < 5) return nullptr;
      if ((gap->actions & Gap::kStartsStretch) != 0) stretch = at + gap->keyStart - 1;
      if ((gap->actions & Gap::kEndsStretch) != 0) {
        const Member verbatim = verbatimMembers(between(stretch, at), !(shape.hasSpaces || gap->hasSpaces));
        *to++ = verbatim.key;
        *to++ = verbatim.value;
      }
      if ((gap->actions & Gap::kCloses) != 0) {
        at += gap->size;
        shape_ = {shape.height + 1, shape.hasSpaces || gap->hasSpaces};
        finish(layout, between(start, at), first, to);
        return at;
      }
      if ((gap->actions & Gap::kKeeps) != 0) {
        *to++ = Value::plainText(gap->keyAt(at));
        kept = to++;
      }
    }
    at += gap->size;
    if (const char* after = endOfUsualScalar(at, end)) {
      if (kept != nullptr) *kept = usualScalar(at, after);
      at = after;
      continue;
    }
    if ((*at | 0x20) == '{') {
      if (gap->inside == nullptr) gap->inside = layoutInside(layout, gap->keyAt(gap->text()));
      at = readContainer(at, *gap->inside, depthLeft, kept);
      shape = {std::max(shape.height, shape_.height), shape.hasSpaces || shape_.hasSpaces};
    } else {
      at = readUnusualScalar(at, kept);
    }
    if (at == nullptr) return nullptr;
  }
}

const char* JsonLayouts::readList(const char* at, Layout& layout, std::uint32_t depthLeft, Value* to) {
  const char* const start = at;
  const char* const end = end_;
  Value* const first = to;
  Shape shape;
  // Steps to what follows the bracket, comma or value before `next`. False at the end of the text.
  const auto moveTo = [&](const char* next) {
    at = next;
    if (at < end && *at <= ' ') [[unlikely]] {
      shape.hasSpaces = true;
      at = afterSpaces(at, end);
    }
    return at < end;
  };
  if (!moveTo(at + 1)) return nullptr;
  for (bool goesOn = *at != ']'; goesOn;) {
    Value* const kept = layout.projection != nullptr ? to++ : nullptr;
    if (kept == open_.data() + open_.size()) return nullptr;
    const char* after = endOfUsualScalar(at, end);
    if (after != nullptr) {
      if (kept != nullptr) *kept = usualScalar(at, after);
    } else if ((*at | 0x20) == '{') {
      after = readContainer(at, layout, depthLeft, kept);
      shape = {std::max(shape.height, shape_.height), shape.hasSpaces || shape_.hasSpaces};
    } else {
      after = readUnusualScalar(at, kept);
    }
    if (after == nullptr || !moveTo(after)) return nullptr;
    goesOn = *at == ',';
    if (goesOn ? !moveTo(at + 1) : *at != ']') return nullptr;
  }
  shape_ = {shape.height + 1, shape.hasSpaces};
  finish(layout, between(start, at + 1), first, to);
  return at + 1;
}

const char* JsonLayouts::readUnusualScalar(const char* at, Value* to) {
  if (at >= end_) return nullptr;
  const char* const start = at;
  if (*at != '"') {
    at = endOfJsonAtom(at, end_);
    if (at != nullptr && to != nullptr) *to = usualScalar(start, at);
    return at;
  }
  bool hasEscapes = false;
  for (++at;;) {
    at = findFirst(at, end_, [](auto byte) { return (byte == '"') | (byte == '\\') | (byte < ' '); });
    if (at == end_ || *at != '\\') break;
    hasEscapes = true;
    at = endOfJsonEscape(at, end_);
    if (at == nullptr) return nullptr;
  }
  if (at == end_ || *at != '"') return nullptr;
  const std::string_view inside = between(start + 1, at);
  if (!isAscii(inside)) {
    const bool isWide = inside.size() > kMostWideBytes &&
                        countBytes(start, at, [](auto byte) { return byte >= 0x80; }) > kMostWideBytes;
    if (isWide || findInvalidUtf8(inside) != std::string_view::npos) return nullptr;
  }
  if (to != nullptr)
    *to = hasEscapes ? Value::escapedText(arena_->make(EscapedText{inside, arena_, {}}))
                     : Value::plainText(inside);
  return at + 1;
}

// The one that is found is tried first next time.
JsonLayouts::Gap* JsonLayouts::findGap(const char* at, Gap& previous, const Layout& layout) {
  int tried = 0;
  for (Gap** link = &previous.next; *link != nullptr; link = &(*link)->other, ++tried) {
    Gap* const gap = *link;
    if (end_ - at < gap->size || !sameText({gap->text(), gap->size}, {at, gap->size})) continue;
    *link = gap->other;
    gap->other = previous.next;
    return previous.next = gap;
  }
  return tried < kMostAlternatives && learnt_.reserved() < kMostLearntBytes ? learnGap(at, previous, layout)
                                                                            : nullptr;
}

JsonLayouts::Gap* JsonLayouts::learnGap(const char* at, Gap& previous, const Layout& layout) {
  const char* const start = at;
  // Steps over that token and the white space around it, if it comes next.
  const auto take = [&](char token) {
    const char* next = afterSpaces(at, end_);
    const bool isNext = next < end_ && *next == token;
    if (isNext) at = token == '}' ? next + 1 : afterSpaces(next + 1, end_);
    return isNext;
  };
  const bool isFirst = &previous == &layout.start;
  if (isFirst) take('{');
  const bool closes = take('}');
  std::string_view key = between(start, start);
  if (!closes) {
    if ((!isFirst && !take(',')) || at >= end_ || *at != '"') return nullptr;
    Value read;
    at = readUnusualScalar(at, &read);
    if (at == nullptr || read.form() != Form::Plain || !take(':') || at == end_) return nullptr;
    key = read.bytes();
  }
  const std::ptrdiff_t size = at - start;
  if (size > UINT8_MAX) return nullptr;
  const bool isRead = layout.projection != nullptr && !closes;
  const bool keeps = isRead && (layout.readsAll || layout.projectionOf(key) != nullptr);
  if (keeps && !previous.mayLeadTo(key)) return nullptr;
  const bool inStretch = isRead && !keeps && copies_;
  const std::ptrdiff_t sizeOfTokens =
      (closes ? 1 : static_cast<std::ptrdiff_t>(key.size()) + 3) + (isFirst || !closes ? 1 : 0);
  char* const memory =
      learnt_.allocateBytes(sizeof(Gap) + static_cast<std::size_t>(std::max(size, kTwoBlocks)));
  copyBytes(memory + sizeof(Gap), start, static_cast<std::size_t>(size));
  return previous.next = new (memory) Gap{
             .other = previous.next,
             .previous = &previous,
             .size = static_cast<std::uint8_t>(size),
             .keyStart = static_cast<std::uint8_t>(key.data() - start),
             .keySize = static_cast<std::uint8_t>(key.size()),
             .actions =
                 static_cast<std::uint8_t>((keeps ? Gap::kKeeps : 0) | (closes ? Gap::kCloses : 0) |
                                           (inStretch && !previous.inStretch ? Gap::kStartsStretch : 0) |
                                           (!inStretch && previous.inStretch ? Gap::kEndsStretch : 0)),
             .hasSpaces = previous.hasSpaces || size != sizeOfTokens,
             .inStretch = inStretch,
         };
}

// Containers under the same key mostly look alike, wherever they stand, so they share what is learnt.
FW_COLD JsonLayouts::Layout* JsonLayouts::layoutInside(const Layout& outer, std::string_view key) {
  const Projection* const projection = outer.projectionOf(key);
  const std::size_t size = sizeof(std::uintptr_t) + key.size();
  char* const identity = learnt_.allocateBytes(size);
  storeBytes(identity, reinterpret_cast<std::uintptr_t>(projection));
  copyBytes(identity + sizeof(std::uintptr_t), key.data(), key.size());
  const std::uint32_t number = layoutNumbers_.add(learnt_, {identity, size});
  if (number == layouts_.size()) layouts_.push(learnt_, learnt_.make(Layout(projection, outer.readsAll)));
  return layouts_[number];
}

}  // namespace fieldwright
