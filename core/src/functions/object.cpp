#include "functions/families.hpp"

namespace fieldwright {

std::span<const FunctionSpec> objectFunctions() {
  return {};
}

}  // namespace fieldwright
