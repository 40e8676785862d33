#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fieldwright {

/// The parts of an input record that a mapping reads. Lists are transparent: their items share their node.
struct Projection {
  std::string name;
  std::vector<Projection> children;
  /// The value's own fields or items are looked at.
  bool entered = false;
  /// Everything below may be looked at.
  bool whole = false;
  /// The value is used as it stands, so all of it must be there, though it need not be decoded. A reader may
  /// leave out a field that has no node only if nothing above it is `kept` or `whole`.
  bool kept = false;
  /// An item past its first is read, so it is not complete until no more can come.
  bool indexed = false;

  /// Bit `size % 64` is set for each child's name, which rules out most other names at once.
  std::uint64_t nameSizes = 0;

  [[nodiscard]] const Projection* find(std::string_view key) const {
    return (nameSizes >> (key.size() % 64) & 1) == 0 ? nullptr : search(key);
  }
  [[nodiscard]] const Projection* search(std::string_view key) const;
  Projection& enter(std::string_view key);

  static const Projection& everything();
};

}  // namespace fieldwright
