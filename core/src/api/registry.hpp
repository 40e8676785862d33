#pragma once

#include "tree/registry.hpp"

namespace fieldwright {

/// Every step, function, format and importer.
const Registry& fullRegistry();
/// What `fieldwright/slim` has. A program that uses only this one links far less code.
const Registry& slimRegistry();

}  // namespace fieldwright
