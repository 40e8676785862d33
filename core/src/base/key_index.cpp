#include "base/key_index.hpp"

#include <algorithm>
#include <span>

#include "base/bytes.hpp"

namespace fieldwright {

namespace {

constexpr std::uint64_t kMultiplier = 0x9E3779B97F4A7C15;
std::uint64_t hashSeed = 0;

std::uint64_t mix(std::uint64_t state, std::uint64_t secret) {
  state *= kMultiplier;
  state = (state ^ (state >> 32) ^ secret) * kMultiplier;
  return state ^ (state >> 29);
}

std::uint32_t hashKey(std::string_view key) {
  // Natively the seed's own address differs from one process to the next.
  const std::uint64_t secret = hashSeed ^ reinterpret_cast<std::uintptr_t>(&hashSeed);
  const char* at = key.data();
  std::size_t left = key.size();
  std::uint64_t state = (secret + left) * kMultiplier;
  for (; left > 8; at += 8, left -= 8) state = mix(state ^ loadBytes<std::uint64_t>(at), secret);
  std::uint64_t tail = 0;
  if (left >= 4) {
    tail = std::uint64_t{loadBytes<std::uint32_t>(at)} << 32 | loadBytes<std::uint32_t>(at + left - 4);
  } else {
    for (; left > 0; --left) tail = tail << 8 | static_cast<unsigned char>(*at++);
  }
  return static_cast<std::uint32_t>(mix(state ^ tail, secret) >> 16);
}

}  // namespace

void seedKeyHash(std::uint64_t seed) {
  hashSeed = seed;
}

KeyIndex::Slot* KeyIndex::slotFor(std::string_view key, std::uint32_t hash) const {
  for (std::uint32_t at = hash;; ++at) {
    Slot& slot = slots_[at & (capacity_ - 1)];
    if (slot.number == kAbsent || (slot.hash == hash && sameText(keys_[slot.number], key))) return &slot;
  }
}

std::uint32_t KeyIndex::find(std::string_view key) const {
  return size_ == 0 ? kAbsent : slotFor(key, hashKey(key))->number;
}

std::uint32_t KeyIndex::add(Arena& arena, std::string_view key) {
  if (size_ == roomIn(capacity_)) reserve(arena, size_ + 1);
  const std::uint32_t hash = hashKey(key);
  Slot& slot = *slotFor(key, hash);
  if (slot.number == kAbsent) {
    keys_[size_] = key;
    slot = {hash, size_++};
  }
  return slot.number;
}

[[gnu::noinline]] void KeyIndex::reserve(Arena& arena, std::size_t count) {
  std::uint32_t capacity = std::max(capacity_, 4U);
  while (roomIn(capacity) < count) capacity *= 2;
  if (capacity == capacity_) return;
  Slot* const slots = arena.allocate<Slot>(capacity);
  keys_ = copyItems<std::string_view>(arena.allocate<std::string_view>(roomIn(capacity)), {keys_, size_});
  std::fill_n(slots, capacity, Slot{kAbsent, kAbsent});
  for (const Slot& slot : std::span(slots_, capacity_)) {
    if (slot.number == kAbsent) continue;
    std::uint32_t at = slot.hash;
    while (slots[at & (capacity - 1)].number != kAbsent) ++at;
    slots[at & (capacity - 1)] = slot;
  }
  slots_ = slots;
  capacity_ = capacity;
}

}  // namespace fieldwright
