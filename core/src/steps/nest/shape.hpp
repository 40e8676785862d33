// What `nest` takes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/node.hpp"
#include "tree/describer.hpp"

namespace fieldwright {

/// What stands under one key of a shape.
struct ShapeNode {
  enum class Type : std::uint8_t { Leaf, Object, Repeat };
  Type type = Type::Object;
  Value key;
  /// For a Leaf, its place among the shape's leaves; for a Repeat, its place among its level's `repeats`.
  std::uint32_t index = 0;
  std::vector<ShapeNode> children;
};

/// The root, or one repeating key, with all below it that does not repeat.
struct ShapeLevel {
  /// An Object or a Leaf.
  ShapeNode content;
  /// The leaves that identify one of its nodes, `#key` included.
  std::vector<std::uint32_t> leaves;
  /// The levels directly inside it; they come later in `Shape::levels`.
  std::vector<std::uint32_t> repeats;
  /// No two records can have the same `#key`, so its nodes need not be found again.
  bool alwaysNew = false;
};

struct ShapeLeaf {
  const Expr* source;
  /// False for `#key`.
  bool written;
  /// Null until it is planned.
  const Node* expression = nullptr;
};

struct Shape final : Prepared {
  static constexpr std::uint32_t kRoot = 0;

  std::vector<ShapeLevel> levels;
  std::vector<ShapeLeaf> leaves;
  std::string_view pointer;
};

/// Leaves a Shape as the step's details.
void describeShape(Describer& describer, StepTree& step);

}  // namespace fieldwright
