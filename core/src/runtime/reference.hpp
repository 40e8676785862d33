#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "base/arena_list.hpp"
#include "runtime/node.hpp"

namespace fieldwright {

/// The memory of one of the mapping's `references`. Its records are fully decoded, so that threads can share
/// them.
struct ReferenceRecords {
  explicit ReferenceRecords(std::uint64_t allowed) : held(allowed), arena(held) {}
  Quota held;
  Arena arena;
};

/// A reference's records by the key of one `join`.
struct ReferenceIndex {
  /// Holds the memory of all the rest.
  std::shared_ptr<ReferenceRecords> reference;
  KeyIndex keys;
  /// By a key's number.
  ArenaList<ArenaList<Value>> matches;
  /// For each part of the key, a bit for each Kind that it had.
  std::vector<std::uint8_t> kinds;
};

/// Appends the identity of one part of a join's key; false if such a part matches nothing.
inline bool appendJoinKey(Context& context, const Value& part, Buffer& identity) {
  if (part.isAbsent() || (part.isText() && part.asText().empty())) return false;
  appendIdentity(context, part, identity);
  return true;
}

}  // namespace fieldwright
