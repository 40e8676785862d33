#include "functions/families.hpp"

namespace fieldwright {

std::span<const FunctionSpec> listFunctions() {
  return {};
}

}  // namespace fieldwright
