// The npm package ships what few mappings need as a second wasm module, which is loaded on first use.
// Whatever leads into that code calls `requireSecondModule` at compile time.
#pragma once

namespace fieldwright {

/// Only the wasm bindings ever clear this.
inline bool secondModuleLinked = true;

struct SecondModuleNeeded {};

inline void requireSecondModule() {
  if (!secondModuleLinked) throw SecondModuleNeeded{};
}

}  // namespace fieldwright
