#include "formats/formats.hpp"

namespace fieldwright {

// The first of each list is the default.

std::span<const InputSpec* const> inputSpecs() {
  static constexpr const InputSpec* kInputs[] = {&kJsonInput, &kNdjsonInput, &kXmlInput, &kCsvInput};
  return kInputs;
}

std::span<const OutputSpec* const> outputSpecs() {
  static constexpr const OutputSpec* kOutputs[] = {&kNdjsonOutput, &kJsonOutput, &kXmlOutput,
                                                   &kCsvOutput,    &kTextOutput, &kSourceOutput};
  return kOutputs;
}

}  // namespace fieldwright
