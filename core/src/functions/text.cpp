#include "functions/families.hpp"

namespace fieldwright {

std::span<const FunctionSpec> textFunctions() {
  return {};
}

}  // namespace fieldwright
