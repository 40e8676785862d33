#include "api/registry.hpp"

#include "formats/formats.hpp"
#include "functions/families.hpp"
#include "imports/import.hpp"
#include "steps/steps.hpp"

namespace fieldwright {

const Registry& fullRegistry() {
  static constexpr const StepSpec* kSteps[] = {
      &kSelectStep,  &kSetStep,      &kDefaultStep, &kRenameStep,    &kRemoveStep, &kFilterStep,
      &kRequireStep, &kExplodeStep,  &kFlattenStep, &kUnflattenStep, &kLookupStep, &kConformStep,
      &kEachStep,    &kLetStep,      &kLogStep,     &kStatusStep,    &kGroupStep,  &kNestStep,
      &kLimitStep,   &kDistinctStep, &kJoinStep,    &kSwitchStep,    &kForkStep,   &kWriteStep,
  };
  static const FunctionFamily kFamilies[] = {
      {"presence", presenceFunctions()},
      {"convert", convertFunctions()},
      {"text", textFunctions()},
      {"regex", regexFunctions()},
      {"number", numberFunctions()},
      {"time", timeFunctions()},
      {"list", listFunctions()},
      {"object", objectFunctions()},
      {"other", otherFunctions()},
      {"xml", xmlFunctions()},
      {"compat", compatWizzieFunctions(), true},
      {"compat", compatStreamSetsFunctions(), true},
      {"compat", compatGeoEventFunctions(), true},
  };
  static constexpr Synonym kSynonyms[] = {
      {"toUpperCase", "upper"}, {"uppercase", "upper"},   {"toLowerCase", "lower"},
      {"lowercase", "lower"},   {"string", "text"},       {"toString", "text"},
      {"toNumber", "number"},   {"parseFloat", "number"}, {"parseInt", "integer"},
      {"len", "length"},        {"size", "count"},        {"includes", "contains"},
      {"unique", "distinct"},   {"average", "avg"},       {"log", "ln"},
      {"concat", "join"},
  };
  static constexpr const InputSpec* kInputs[] = {&kJsonInput, &kNdjsonInput, &kXmlInput, &kCsvInput};
  static constexpr const OutputSpec* kOutputs[] = {&kNdjsonOutput, &kJsonOutput, &kXmlOutput,
                                                   &kCsvOutput,    &kTextOutput, &kSourceOutput};
  static const Registry kRegistry{kSteps, kFamilies, kSynonyms, kInputs, kOutputs, importConfiguration};
  return kRegistry;
}

}  // namespace fieldwright
