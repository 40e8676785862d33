#include "steps/steps.hpp"

namespace fieldwright {

const StepSpec kConformStep{.verb = "conform"};

}  // namespace fieldwright
