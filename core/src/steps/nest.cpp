#include "steps/steps.hpp"

namespace fieldwright {

const StepSpec kNestStep{.verb = "nest"};

}  // namespace fieldwright
