#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "record/path.hpp"
#include "runtime/json_selection.hpp"
#include "runtime/node.hpp"

namespace fieldwright {

/// Many edits along paths that a mapping spells, made in one walk that copies each container on the way once.
/// `RecordEditor` is for paths that only the data tells.
class Edits {
 public:
  /// How a written value is found.
  struct Source {
    const Node* node = nullptr;
    /// Without a node: its place among the values given to `apply`.
    std::uint32_t given = 0;
    /// XML elements that go back under their own name stay whole.
    bool keepsElements = false;
  };

  // These add an edit. Paths must last as long as the plan; `probes` counts those that are in use.

  /// An existing field keeps its place, a new one goes last, and absent parents are created. An index may be
  /// one past the end. A missing value writes nothing.
  void write(Arena& arena, std::uint32_t& probes, PathView path, const Site& site, Source source);
  /// Takes out what is at `path`, which may hold `[*]`, and leaves it at that place among the given values
  /// unless one is there. With `backAs`, that value goes back in the same spot, under this last step.
  void take(Arena& arena, std::uint32_t& probes, PathView path, const Site& site, std::uint32_t given,
            Value backAs);

  /// `record` with the edits made.
  Value apply(Context& context, const Value& record, Value* given = nullptr) const {
    const Edited edited = edit(context, root_, record, given);
    return edited.changed && edited.value.isMissing() ? Value::object(nullptr, 0) : edited.value;
  }
  /// A new object of just what is written.
  [[gnu::always_inline]] Value build(Context& context) const {
    const Value built = create(context, root_, nullptr);
    return built.isMissing() ? Value::object(nullptr, 0) : built;
  }

  /// Makes `selection` write what `build` gives. False if that has nested targets, or keys that need escapes.
  bool spellAsJson(Arena& arena, JsonSelection& selection) const;

  /// Write only where there is no value, or null.
  bool onlyAbsent = false;
  /// Also take out the parents that are left empty.
  bool prune = false;
  /// If not empty, the given value is moved from there, and must not land on another.
  PathView movedFrom;

 private:
  enum class Action : std::uint8_t { None, Write, Take };
  /// Paths with a common parent share a branch.
  struct Branch {
    Value step;
    Action action = Action::None;
    bool hasKeys = false;
    bool hasIndexes = false;
    /// It, or one below it, writes.
    bool writes = false;
    Source source;
    Value backAs;
    /// This one and the next remember where `step` and `backAs` were.
    std::uint32_t probe = 0;
    std::vector<Branch> children;
    /// For errors: the path that leads here, and the first edit that goes through it.
    PathView path;
    Site site;
    /// Finds children while compiling.
    KeyIndex index;
  };
  /// A value after editing: unchanged, changed, or gone.
  struct Edited {
    Value value;
    bool changed = false;
  };

  Branch& branchAt(Arena& arena, std::uint32_t& probes, PathView path, const Site& site, bool writes);
  Edited edit(Context& context, const Branch& branch, const Value& current, Value* given) const;
  Value written(Context& context, const Branch& branch, const Value& current, const Value* given) const;
  Value create(Context& context, const Branch& branch, Value* given) const;
  Edited editFields(Context& context, const Branch& branch, const Value& parent, Value* given) const;
  std::size_t settleNames(Context& context, const Branch& branch, std::span<const Member> before,
                          Member* members) const;
  Edited editItems(Context& context, const Branch& branch, const Value& parent, Value* given) const;

  Branch root_;
};

/// An expression that gives `edits.build()`.
std::unique_ptr<Node> makeBuilding(Edits edits);

}  // namespace fieldwright
