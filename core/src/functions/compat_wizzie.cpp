#include "functions/families.hpp"

namespace fieldwright {

std::span<const FunctionSpec> compatWizzieFunctions() {
  return {};
}

}  // namespace fieldwright
