// The parts of compiling a mapping.
#pragma once

#include "mapping/compiler.hpp"

namespace fieldwright {

/// Reports a key that `$key` could not refer to.
void checkVariableName(Report& report, const Setting& variable);

void compileSteps(Compiler& compiler);

/// `overrides` is the compile option of the same name.
void compileOutput(Compiler& compiler, const Value& overrides);
/// Last, as a reader may depend on what the steps and the output read.
void compileInputs(Compiler& compiler, const Value& overrides);

}  // namespace fieldwright
