#pragma once

#include "value/workspace.hpp"

namespace fieldwright {

/// Reads text, a number or a boolean as `boolean()` does; missing where that fails.
Value booleanOf(Workspace& workspace, const Value& value);

}  // namespace fieldwright
