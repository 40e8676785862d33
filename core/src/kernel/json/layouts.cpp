#include "json/layouts.hpp"

#include <algorithm>

#include "base/json_tokens.hpp"
#include "base/utf8.hpp"

namespace fieldwright {

namespace {

// Keys that come from data, such as ids, never recur. These bound what is spent on them.
constexpr std::uint64_t kMostLearntBytes = 512 * kKiB;
constexpr int kMostAlternatives = 64;
constexpr int kMostKeys = 1024;
/// The parser indexes an object that has more.
constexpr int kMostKeptKeys = 128;

/// Whether a key that is kept can come after that gap: it must be new, and not one of too many.
bool mayFollow(const JsonGap* gap, std::string_view key) {
  for (int keys = 1, kept = 1; gap->previous != nullptr; gap = gap->previous, ++keys) {
    if (keys == kMostKeys) return false;
    if ((gap->actions & JsonGap::kKeeps) == 0) continue;
    if (kept++ == kMostKeptKeys || gap->keyAt(gap->text()) == key) return false;
  }
  return true;
}

}  // namespace

const char* afterJsonSpaces(const char* at, const char* end) {
  if (at >= end || *at > ' ') return at;
  return findFirst(
      at, end, [](auto byte) { return (byte != ' ') & (byte != '\n') & (byte != '\r') & (byte != '\t'); });
}

FW_COLD JsonLayouts::JsonLayouts(const Projection& projection)
    : copies_(projection.copied), ofRecords_(arena_.make(JsonLayout(&projection, false))) {}

// Containers under the same key mostly look alike, wherever they stand, so they share what is learnt.
FW_COLD JsonLayout* JsonLayouts::inside(const JsonLayout& outer, std::string_view key) {
  const Projection* const projection = outer.projectionOf(key);
  const std::size_t size = sizeof(std::uintptr_t) + key.size();
  char* const identity = arena_.allocateBytes(size);
  storeBytes(identity, reinterpret_cast<std::uintptr_t>(projection));
  copyBytes(identity + sizeof(std::uintptr_t), key.data(), key.size());
  const std::uint32_t number = numbers_.add(arena_, {identity, size});
  if (number == layouts_.size()) layouts_.push(arena_, arena_.make(JsonLayout(projection, outer.readsAll)));
  return layouts_[number];
}

// The one that is found is tried first next time.
JsonGap* JsonLayouts::findGap(const char* at, const char* end, JsonGap& previous, const JsonLayout& layout) {
  int tried = 0;
  for (JsonGap** link = &previous.next; *link != nullptr; link = &(*link)->other, ++tried) {
    JsonGap* const gap = *link;
    if (end - at < gap->size || !sameText({gap->text(), gap->size}, {at, gap->size})) continue;
    *link = gap->other;
    gap->other = previous.next;
    return previous.next = gap;
  }
  const bool hasRoom = tried < kMostAlternatives && arena_.reserved() < kMostLearntBytes;
  return hasRoom ? learnGap(at, end, previous, layout) : nullptr;
}

JsonGap* JsonLayouts::learnGap(const char* at, const char* end, JsonGap& previous, const JsonLayout& layout) {
  const char* const start = at;
  std::size_t sizeOfTokens = 0;
  const auto take = [&](char token) {
    const char* next = afterJsonSpaces(at, end);
    if (next >= end || *next != token) return false;
    at = next + 1;
    ++sizeOfTokens;
    return true;
  };
  const bool isFirst = &previous == &layout.start;
  if (isFirst && !take('{')) return nullptr;
  const bool closes = take('}');
  std::string_view key = between(start, start);
  if (!closes) {
    if ((!isFirst && !take(',')) || !take('"')) return nullptr;
    key = between(at, findJsonStringEnd(at, end));
    at = endOf(key);
    if (at == end || *at != '"' || findInvalidUtf8(key) != std::string_view::npos) return nullptr;
    if (!take('"') || !take(':')) return nullptr;
    at = afterJsonSpaces(at, end);
    if (at == end) return nullptr;
  }
  const std::size_t size = between(start, at).size();
  const bool isRead = layout.projection != nullptr && !closes;
  const bool keeps = isRead && (layout.readsAll || layout.projectionOf(key) != nullptr);
  if (size > UINT8_MAX || (keeps && !mayFollow(&previous, key))) return nullptr;

  const bool inStretch = isRead && !keeps && copies_;
  const int stretching = inStretch == previous.inStretch ? 0
                         : inStretch                     ? JsonGap::kStartsStretch
                                                         : JsonGap::kEndsStretch;
  char* const memory = arena_.allocateBytes(sizeof(JsonGap) + std::max<std::size_t>(size, 2 * kBlockSize));
  copyBytes(memory + sizeof(JsonGap), start, size);
  auto* const gap = new (memory) JsonGap{
      .other = previous.next,
      .previous = &previous,
      .size = static_cast<std::uint8_t>(size),
      .keyStart = static_cast<std::uint8_t>(key.data() - start),
      .keySize = static_cast<std::uint8_t>(key.size()),
      .actions = static_cast<std::uint8_t>((keeps ? JsonGap::kKeeps : 0) | (closes ? JsonGap::kCloses : 0) |
                                           stretching),
      .hasSpaces = previous.hasSpaces || size != sizeOfTokens + key.size(),
      .inStretch = inStretch,
  };
  return previous.next = gap;
}

}  // namespace fieldwright
