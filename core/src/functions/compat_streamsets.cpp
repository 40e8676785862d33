#include "functions/families.hpp"

namespace fieldwright {

std::span<const FunctionSpec> compatStreamSetsFunctions() {
  return {};
}

}  // namespace fieldwright
