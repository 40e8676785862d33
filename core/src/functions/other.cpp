#include "functions/families.hpp"

namespace fieldwright {

std::span<const FunctionSpec> otherFunctions() {
  return {};
}

}  // namespace fieldwright
