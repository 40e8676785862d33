#include "steps/steps.hpp"

namespace fieldwright {

const StepSpec kGroupStep{.verb = "group"};

}  // namespace fieldwright
