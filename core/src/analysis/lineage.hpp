#pragma once

#include <string>

#include "tree/tree.hpp"

namespace fieldwright {

/// Which input fields each output field comes from, as JSON.
std::string lineageOf(const Tree& tree);

}  // namespace fieldwright
