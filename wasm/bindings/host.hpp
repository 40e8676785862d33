#pragma once

#include "fieldwright/fieldwright.hpp"

namespace fieldwright {

/// The clock, entropy, zones and character sets of the JavaScript runtime; see wasm/src/host.ts.
Host& javaScriptHost();

}  // namespace fieldwright
