// Finds the cheapest ways to join terms and constants into the wanted texts.
#pragma once

#include "tools/terms.hpp"

namespace fieldwright::tools {

struct Program {
  /// With its scope's marks.
  std::string expression;
  int cost = 0;
  /// A part of it could well fit by chance.
  bool weak = false;
};

/// The cheapest first. With `asNumber`, the texts are those of numbers, which the programs give.
std::vector<Program> joinPieces(Workbench& bench, std::vector<Term> pieces, const Texts& wanted,
                                const std::vector<std::size_t>& rows, bool asNumber);

}  // namespace fieldwright::tools
