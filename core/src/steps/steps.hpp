// Every step. Each is defined in the file of its name, or beside its twin.
#pragma once

#include "steps/step.hpp"

namespace fieldwright {

extern const StepSpec kSelectStep;
extern const StepSpec kSetStep;
extern const StepSpec kDefaultStep;
extern const StepSpec kRenameStep;
extern const StepSpec kRemoveStep;
extern const StepSpec kFilterStep;
extern const StepSpec kRequireStep;
extern const StepSpec kExplodeStep;
extern const StepSpec kFlattenStep;
extern const StepSpec kLookupStep;
extern const StepSpec kConformStep;
extern const StepSpec kEachStep;
extern const StepSpec kLetStep;
extern const StepSpec kLogStep;
extern const StepSpec kStatusStep;
extern const StepSpec kGroupStep;
extern const StepSpec kNestStep;

}  // namespace fieldwright
