#include "steps/steps.hpp"

namespace fieldwright {

const StepSpec kEachStep{.verb = "each"};

}  // namespace fieldwright
