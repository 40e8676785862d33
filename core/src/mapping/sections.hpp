// The keys of a mapping that belong to no one step or format.
#pragma once

#include <span>

#include "mapping/setting.hpp"

namespace fieldwright {

std::span<const OptionSpec> mappingOptions();
/// Beside the verb.
std::span<const OptionSpec> stepOptions();
/// Beside those of the format.
std::span<const OptionSpec> inputOptions();
std::span<const OptionSpec> outputOptions();
std::span<const OptionSpec> limitOptions();

}  // namespace fieldwright
