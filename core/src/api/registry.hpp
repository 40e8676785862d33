#pragma once

#include "tree/registry.hpp"

namespace fieldwright {

/// Every step, function, format and importer.
const Registry& fullRegistry();

}  // namespace fieldwright
