// Targets: paths, each with the expression that gives its value.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "mapping/compiler.hpp"

namespace fieldwright {

class Targets {
 public:
  struct Leaf {
    Path path;
    Expression expression;
  };

  static Targets compile(Compiler& compiler, const Setting& setting);

  /// A new object of just these fields.
  Value build(Context& context) const;
  /// `context.record` with these fields written; with `onlyAbsent`, only where it has no value or null.
  Value writeInto(Context& context, bool onlyAbsent) const;

  [[nodiscard]] std::span<const Leaf> leaves() const { return leaves_; }
  /// The top-level names, in order.
  [[nodiscard]] std::vector<std::string_view> names() const;
  [[nodiscard]] std::vector<Lineage::Write> describe() const;

 private:
  /// Targets with a common parent share a branch, so that the parent is copied once.
  struct Branch {
    Value step;
    const Node* value = nullptr;
    std::vector<Branch> children;
    /// For errors: the path that leads here, and the first target that goes through it.
    Path path;
    Site site;
    std::uint32_t probe = 0;
    bool hasIndexes = false;
    /// Finds children while compiling.
    KeyIndex index;
  };

  void addAll(Compiler& compiler, const Setting& setting, const Path& prefix);
  void add(Compiler& compiler, const Setting& setting, Path path);
  // These return missing if nothing was written.
  static Value write(Context& context, const Branch& branch, const Value& current, bool onlyAbsent);
  static Value writeNew(Context& context, const Branch& branch);
  static Value writeMembers(Context& context, const Branch& branch, const Value& current, bool onlyAbsent);
  static Value writeOneByOne(Context& context, const Branch& branch, const Value& current, bool onlyAbsent);

  Branch root_;
  std::vector<Leaf> leaves_;
};

/// An expression that builds the targets' object.
std::unique_ptr<Node> makeTargetsNode(Targets targets);

}  // namespace fieldwright
