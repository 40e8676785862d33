#include "json/layout_reader.hpp"

#include <algorithm>

#include "base/json_tokens.hpp"
#include "base/utf8.hpp"
#include "json/json.hpp"
#include "value/verbatim.hpp"

namespace fieldwright {

namespace {

constexpr std::ptrdiff_t kTwoBlocks = 2 * kBlockSize;
/// A verbatim stretch, a member, and a child of that.
constexpr std::ptrdiff_t kMostValuesOfGap = 5;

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

}  // namespace

const char* JsonLayoutReader::read(std::string_view text, Arena& arena, std::uint64_t depthLimit,
                                   Value& value) {
  arena_ = &arena;
  start_ = text.data();
  end_ = endOf(text);
  bytesBeyondAscii_ = 0;
  const Arena::Mark before = arena.mark();
  const char* end =
      readContainer(text.data(), layouts_.ofRecords(), static_cast<std::uint32_t>(depthLimit), open_.data());
  if (end == nullptr) {
    arena.rewind(before);
  } else {
    value = open_[0];
  }
  return end;
}

[[gnu::always_inline]] inline const char* JsonLayoutReader::readContainer(const char* at, JsonLayout& layout,
                                                                          std::uint32_t depthLeft,
                                                                          Value* to) {
  if (depthLeft == 0) return nullptr;
  return *at == '{' ? readObject(at, layout, depthLeft - 1, to) : readList(at, layout, depthLeft - 1, to);
}

[[gnu::always_inline]] inline void JsonLayoutReader::finish(const JsonLayout& layout, std::string_view json,
                                                            Value* first, const Value* last) {
  if (first == nullptr) return;
  const auto count = static_cast<std::uint32_t>(last - first);
  auto* container = reinterpret_cast<SourceContainer*>(
      arena_->allocateBytes(sizeof(SourceContainer) + count * sizeof(Value)));
  static_assert(sizeof(SourceContainer) % alignof(Value) == 0);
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

const char* JsonLayoutReader::readObject(const char* at, JsonLayout& layout, std::uint32_t depthLeft,
                                         Value* to) {
  const char* const start = at;
  const char* const end = end_;
  Value* const first = to;
  const char* stretch = nullptr;
  Shape shape;
  for (JsonGap* gap = &layout.start;;) {
    JsonGap* const previous = gap;
    gap = previous->next;
    if (gap == nullptr || !gap->isSurelyAt(at, end)) [[unlikely]] {
      gap = layouts_.findGap(at, end, *previous, layout);
      if (gap == nullptr) return nullptr;
    }
    Value* kept = nullptr;
    if (gap->actions != 0) {
      if (layout.projection != nullptr && open_.data() + open_.size() - to < kMostValuesOfGap) return nullptr;
      if ((gap->actions & JsonGap::kStartsStretch) != 0) stretch = at + gap->keyStart - 1;
      if ((gap->actions & JsonGap::kEndsStretch) != 0) {
        const Member verbatim = verbatimMembers(between(stretch, at), !(shape.hasSpaces || gap->hasSpaces));
        *to++ = verbatim.key;
        *to++ = verbatim.value;
      }
      if ((gap->actions & JsonGap::kCloses) != 0) {
        at += gap->size;
        shape_ = {shape.height + 1, shape.hasSpaces || gap->hasSpaces};
        finish(layout, between(start, at), first, to);
        return at;
      }
      if ((gap->actions & JsonGap::kKeeps) != 0) {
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
      if (gap->inside == nullptr) gap->inside = layouts_.inside(layout, gap->keyAt(gap->text()));
      at = readContainer(at, *gap->inside, depthLeft, kept);
      shape = {std::max(shape.height, shape_.height), shape.hasSpaces || shape_.hasSpaces};
    } else {
      at = readUnusualScalar(at, kept);
    }
    if (at == nullptr) return nullptr;
  }
}

const char* JsonLayoutReader::readList(const char* at, JsonLayout& layout, std::uint32_t depthLeft,
                                       Value* to) {
  const char* const start = at;
  const char* const end = end_;
  Value* const first = to;
  Shape shape;
  // Steps to what follows the bracket, comma or value before `next`. False at the end of the text.
  const auto moveTo = [&](const char* next) {
    at = next;
    if (at < end && *at <= ' ') [[unlikely]] {
      shape.hasSpaces = true;
      at = afterJsonSpaces(at, end);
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

const char* JsonLayoutReader::readUnusualScalar(const char* at, Value* to) {
  if (at >= end_) return nullptr;
  const char* const start = at;
  if (*at != '"') {
    at = endOfJsonAtom(at, end_);
    if (at != nullptr && to != nullptr) *to = usualScalar(start, at);
    return at;
  }
  bool hasEscapes = false;
  for (++at;;) {
    at = findJsonStringEnd(at, end_);
    if (at == end_ || *at != '\\') break;
    hasEscapes = true;
    at = endOfJsonEscape(at, end_);
    if (at == nullptr) return nullptr;
  }
  if (at == end_ || *at != '"') return nullptr;
  const std::string_view inside = between(start + 1, at);
  if (!isAscii(inside)) {
    // Where more than an eighth of a record is like this, simdjson checks it sooner.
    constexpr std::size_t kAllowance = 24;
    bytesBeyondAscii_ += countBytes(start, at, [](auto byte) { return byte >= 0x80; });
    if (bytesBeyondAscii_ > kAllowance + between(start_, at).size() / 8) return nullptr;
    if (findInvalidUtf8(inside) != std::string_view::npos) return nullptr;
  }
  if (to != nullptr)
    *to = hasEscapes ? Value::escapedText(arena_->make(EscapedText{inside, arena_, {}}))
                     : Value::plainText(inside);
  return at + 1;
}

}  // namespace fieldwright
