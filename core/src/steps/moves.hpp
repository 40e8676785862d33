// Takes many fields out of a record at once, and puts values back under other names.
#pragma once

#include <cstdint>
#include <vector>

#include "mapping/compiler.hpp"

namespace fieldwright {

class Moves {
 public:
  /// An empty `to` only removes; a source may hold `[*]` then. Returns the move's number.
  std::size_t add(Compiler& compiler, const Setting& where, Path from, Path to);
  /// Call after the last `add`.
  void finish();
  [[nodiscard]] std::size_t size() const { return moves_.size(); }

  /// Edits `context.record`. `values` has a place for each move. One that comes in missing gets the value
  /// that was taken, if there was one; any other is written in place of that value.
  void apply(Context& context, Value* values) const;

  /// Also remove the parents that are left empty.
  bool prune = false;
  /// Warn when a move lands on a field that stays.
  bool warnsOfOverwriting = false;

 private:
  static constexpr std::uint32_t kNoMove = UINT32_MAX;
  struct Move {
    Path from;
    Path to;
    Site site;
    std::uint32_t probe;
    /// It only changes its key, so it keeps its place.
    bool inPlace = false;
  };
  struct Branch {
    Value step;
    std::uint32_t move = kNoMove;
    std::uint32_t probe = 0;
    std::vector<Branch> children;
    KeyIndex index;
  };
  /// A value after editing: unchanged, changed, or gone.
  struct Edited {
    Value value;
    bool changed = false;
  };

  void markInPlace(const Branch& branch, bool parentMoves);
  Edited take(Context& context, const Branch& branch, const Value& value, Value* values) const;
  Edited editMembers(Context& context, const Branch& branch, const Value& parent, Value* values) const;
  Edited editItems(Context& context, const Branch& branch, const Value& parent, Value* values) const;
  void noteOverwriting(Context& context, const Move& move) const;

  std::vector<Move> moves_;
  Branch root_;
  KeyIndex targets_;
};

}  // namespace fieldwright
