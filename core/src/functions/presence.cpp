#include "functions/families.hpp"

namespace fieldwright {

std::span<const FunctionSpec> presenceFunctions() {
  return {};
}

}  // namespace fieldwright
