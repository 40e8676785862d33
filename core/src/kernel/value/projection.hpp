#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace fieldwright {

/// The parts of an input record that a mapping reads. Lists are transparent: their items share their node.
struct Projection {
  std::string_view name;
  /// They lie in an arena, so a copy is cheap.
  std::span<const Projection> children;
  /// The value's own fields or items are looked at.
  bool entered = false;
  /// Everything below may be looked at.
  bool whole = false;
  /// The value is used as it stands, so all of it must be there, though it need not be decoded. A reader may
  /// leave out a field that has no node only if nothing above it is `kept` or `whole`.
  bool kept = false;
  /// An item past its first is read, so it is not complete until no more can come.
  bool indexed = false;
  /// The record is `kept` only to be written as compact JSON, so a reader may leave JSON members verbatim.
  bool copied = false;
  /// With `copied`: those members are read all the same, which must not change what is written.
  bool unabridged = false;
  /// None of this changes any more, so a reader may remember what it says of the keys that come.
  bool settled = false;

  /// By a rough hash of its name, a child's position plus one; kSeveral if that does not tell.
  std::array<std::uint8_t, 64> places{};
  static constexpr std::uint8_t kSeveral = UINT8_MAX;

  [[gnu::always_inline]] static std::size_t roughHash(std::string_view key) {
    const auto byteAt = [key](std::size_t at) {
      return static_cast<std::size_t>(static_cast<std::uint8_t>(key[at]));
    };
    return key.empty() ? 0 : (key.size() * 11 + byteAt(0) * 5 + byteAt(key.size() - 1)) % 64;
  }
  [[nodiscard, gnu::always_inline]] const Projection* find(std::string_view key) const {
    const std::uint8_t place = places[roughHash(key)];
    return place == 0 ? nullptr : search(key, place);
  }
  [[nodiscard]] const Projection* search(std::string_view key, std::uint8_t place) const;
  /// Call once `children` is complete and sorted by name.
  void indexChildren();

  static const Projection& everything();
};

}  // namespace fieldwright
