#include "functions/families.hpp"

namespace fieldwright {

std::span<const FunctionSpec> numberFunctions() {
  return {};
}

}  // namespace fieldwright
