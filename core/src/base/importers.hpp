// The npm package ships the code under imports/ and functions/compat/ as a second wasm module, which is
// loaded when a mapping first needs it. Whatever leads into that code calls `requireImporters` at compile
// time.
#pragma once

namespace fieldwright {

/// Only the wasm bindings ever clear this.
inline bool importersLinked = true;

struct ImportersNeeded {};

inline void requireImporters() {
  if (!importersLinked) throw ImportersNeeded{};
}

}  // namespace fieldwright
