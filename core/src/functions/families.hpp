// Every family of functions. Each is defined in the file of its name, here or in compat/.
#pragma once

#include <span>

#include "runtime/function.hpp"

namespace fieldwright {

std::span<const FunctionSpec> presenceFunctions();
std::span<const FunctionSpec> convertFunctions();
std::span<const FunctionSpec> textFunctions();
std::span<const FunctionSpec> regexFunctions();
std::span<const FunctionSpec> numberFunctions();
std::span<const FunctionSpec> timeFunctions();
std::span<const FunctionSpec> listFunctions();
std::span<const FunctionSpec> objectFunctions();
std::span<const FunctionSpec> otherFunctions();
std::span<const FunctionSpec> xmlFunctions();
std::span<const FunctionSpec> compatWizzieFunctions();
std::span<const FunctionSpec> compatStreamSetsFunctions();
std::span<const FunctionSpec> compatGeoEventFunctions();

}  // namespace fieldwright
