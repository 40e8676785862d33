#pragma once

#include <cstdint>
#include <string_view>

#include "base/arena.hpp"

namespace fieldwright {

/// Seeds the hash, so that keys cannot be chosen to collide. Call it before anything is compiled.
void seedKeyHash(std::uint64_t seed);

/// Numbers distinct keys from 0 in the order they are first added. Its table lives in an arena; the keys
/// are not copied, so they must live as long.
class KeyIndex {
 public:
  static constexpr std::uint32_t kAbsent = UINT32_MAX;

  [[nodiscard]] std::uint32_t find(std::string_view key) const;
  /// The key's number; it is `size() - 1` afterwards if the key is new.
  std::uint32_t add(Arena& arena, std::string_view key);
  /// Makes room for that many keys at once.
  void reserve(Arena& arena, std::size_t count);
  [[nodiscard]] std::uint32_t size() const { return size_; }

 private:
  /// Small, as a large table's slots are read at random.
  struct Slot {
    std::uint32_t hash;
    std::uint32_t number;
  };
  [[nodiscard]] Slot* slotFor(std::string_view key, std::uint32_t hash) const;
  [[nodiscard]] static std::uint32_t roomIn(std::uint32_t capacity) { return capacity / 4 * 3; }

  Slot* slots_ = nullptr;
  /// By number.
  std::string_view* keys_ = nullptr;
  std::uint32_t capacity_ = 0;
  std::uint32_t size_ = 0;
};

}  // namespace fieldwright
