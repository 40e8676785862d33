#include "functions/families.hpp"

namespace fieldwright {

std::span<const FunctionSpec> regexFunctions() {
  return {};
}

}  // namespace fieldwright
