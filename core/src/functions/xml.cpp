#include "functions/families.hpp"

namespace fieldwright {

std::span<const FunctionSpec> xmlFunctions() {
  return {};
}

}  // namespace fieldwright
