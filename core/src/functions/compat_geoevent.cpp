#include "functions/families.hpp"

namespace fieldwright {

std::span<const FunctionSpec> compatGeoEventFunctions() {
  return {};
}

}  // namespace fieldwright
