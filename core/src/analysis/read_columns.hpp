// Which top-level fields of an input a mapping reads, for formats that have a header.
#pragma once

#include <string_view>
#include <vector>

#include "tree/tree.hpp"

namespace fieldwright {

struct ReadColumn {
  std::string_view name;
  /// Somewhere the mapping does not allow for its absence.
  bool needed = false;
};

struct ReadColumns {
  /// Each name once, in the order of the mapping.
  std::vector<ReadColumn> columns;
  /// The paths that read them.
  Expressions paths;
};

/// `section` is that of one of the tree's inputs or references.
ReadColumns readColumnsOf(const Tree& tree, const Setting& section);

}  // namespace fieldwright
