#include "steps/steps.hpp"

namespace fieldwright {

std::span<const StepSpec* const> stepSpecs() {
  static constexpr const StepSpec* kSteps[] = {
      &kSelectStep,  &kSetStep,     &kDefaultStep, &kRenameStep, &kRemoveStep,  &kFilterStep,
      &kRequireStep, &kExplodeStep, &kFlattenStep, &kLookupStep, &kConformStep, &kEachStep,
      &kLetStep,     &kLogStep,     &kStatusStep,  &kGroupStep,  &kNestStep,
  };
  return kSteps;
}

}  // namespace fieldwright
