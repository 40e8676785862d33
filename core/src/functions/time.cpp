#include "functions/families.hpp"

namespace fieldwright {

std::span<const FunctionSpec> timeFunctions() {
  return {};
}

}  // namespace fieldwright
