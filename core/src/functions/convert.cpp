#include "functions/families.hpp"

namespace fieldwright {

std::span<const FunctionSpec> convertFunctions() {
  return {};
}

}  // namespace fieldwright
