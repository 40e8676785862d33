#include "api/registry.hpp"

#include "formats/formats.hpp"
#include "functions/families.hpp"
#include "imports/import.hpp"
#include "schema/schema.hpp"
#include "steps/steps.hpp"

namespace fieldwright {

namespace {

constexpr const StepSpec* kSteps[] = {
    &kSelectStep,  &kSetStep,          &kDefaultStep,  &kRenameStep,    &kRemoveStep, &kFilterStep,
    &kRequireStep, &kExplodeStep,      &kFlattenStep,  &kUnflattenStep, &kLookupStep, &kConformStep,
    &kEachStep,    &kLetStep,          &kLogStep,      &kStatusStep,    &kGroupStep,  &kNestStep,
    &kSortStep,    &kLimitStep,        &kDistinctStep, &kJoinStep,      &kSwitchStep, &kForkStep,
    &kWriteStep,   &kCompatRecordStep,
};
constexpr Synonym kSynonyms[] = {
    {"toUpperCase", "upper"}, {"uppercase", "upper"},   {"toLowerCase", "lower"},
    {"lowercase", "lower"},   {"string", "text"},       {"toString", "text"},
    {"toNumber", "number"},   {"parseFloat", "number"}, {"parseInt", "integer"},
    {"len", "length"},        {"size", "count"},        {"includes", "contains"},
    {"unique", "distinct"},   {"average", "avg"},       {"log", "ln"},
    {"concat", "join"},
};

// A direct call keeps the code that recognises a configuration out of the second module.
std::optional<Imported> recogniseAndImport(const ImportRequest& request) {
  return importConfiguration(request);
}

}  // namespace

const Registry& fullRegistry() {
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
  static constexpr const InputSpec* kInputs[] = {&kJsonInput, &kNdjsonInput, &kXmlInput,
                                                 &kCsvInput,  &kTextInput,   &kXlsxInput};
  static constexpr const OutputSpec* kOutputs[] = {&kNdjsonOutput, &kJsonOutput, &kXmlOutput,
                                                   &kCsvOutput,    &kTextOutput, &kSourceOutput};
  static const Registry kRegistry{kSteps,   kFamilies,          kSynonyms, kInputs,
                                  kOutputs, recogniseAndImport, nullptr,   compileSchema};
  return kRegistry;
}

const Registry& slimRegistry() {
  static const FunctionFamily kFamilies[] = {
      {"presence", presenceFunctions()}, {"convert", convertFunctions()}, {"text", textFunctions()},
      {"number", numberFunctions()},     {"time", timeFunctions()},       {"list", listFunctions()},
      {"object", objectFunctions()},     {"other", otherFunctions()},
  };
  static constexpr const InputSpec* kInputs[] = {&kJsonInput, &kNdjsonInput, &kCsvInput, &kTextInput};
  static constexpr const OutputSpec* kOutputs[] = {&kNdjsonOutput, &kJsonOutput, &kCsvOutput, &kTextOutput,
                                                   &kSourceOutput};
  static const Registry kRegistry{.steps = kSteps,
                                  .functions = kFamilies,
                                  .synonyms = kSynonyms,
                                  .inputs = kInputs,
                                  .outputs = kOutputs,
                                  .hintOnLacking =
                                      "fieldwright/slim has no regexes, XML, xlsx, schemas or importers: "
                                      "import from \"fieldwright\" for those."};
  return kRegistry;
}

}  // namespace fieldwright
