#include <algorithm>

#include "formats/decoder.hpp"
#include "mapping/compile_sections.hpp"
#include "mapping/plan.hpp"
#include "mapping/sections.hpp"

namespace fieldwright {

namespace {

struct FormatKeys {
  std::string_view format;
  std::span<const OptionSpec> options;
};

bool describes(std::span<const OptionSpec> options, std::string_view key) {
  return std::any_of(options.begin(), options.end(),
                     [key](const OptionSpec& option) { return optionName(option) == key; });
}

template <typename Spec>
std::vector<FormatKeys> keysOf(std::span<const Spec* const> specs) {
  std::vector<FormatKeys> formats;
  for (const Spec* spec : specs) formats.push_back({spec->name, spec->options});
  return formats;
}

// Merges the caller's options over a section and checks the result. Returns the index of its format, or
// nothing if that is unknown.
std::optional<std::size_t> settleSection(Compiler& compiler, Setting& section, const Value& overrides,
                                         std::span<const OptionSpec> commonKeys,
                                         std::span<const FormatKeys> formats) {
  const Setting options{overrides, section.pointer, {}};
  const Setting format = options["format"].present() ? options["format"] : section["format"];
  if (!compiler.report.check(format, commonKeys[0].type)) return {};
  const std::string_view name = format.text(formats[0].format);
  const auto chosen = std::find_if(formats.begin(), formats.end(),
                                   [name](const FormatKeys& keys) { return keys.format == name; });
  const bool formatChanged =
      options["format"].present() && section["format"].present() && section["format"].text() != name;

  Workspace workspace(compiler.arena(), Limits());
  ObjectBuilder merged(workspace);
  for (const Setting* source : {static_cast<const Setting*>(&section), &options}) {
    if (!source->value.isObject()) continue;
    for (const Setting& entry : source->children()) {
      const auto owner = std::find_if(formats.begin(), formats.end(), [&](const FormatKeys& keys) {
        return describes(keys.options, entry.key);
      });
      if (owner == formats.end() || describes(chosen->options, entry.key)) {
        merged.set(Value::text(entry.key), entry.value);
      } else if (!formatChanged || source == &options) {
        compiler.report.error(entry, "unknown_key",
                              {"'", entry.key, "' is not an option of the ", name, " format"},
                              {"It belongs with 'format: ", owner->format, "'."});
      }
    }
  }
  section.value = merged.finish();
  std::vector<OptionSpec> allowed(commonKeys.begin(), commonKeys.end());
  for (const OptionSpec& option : chosen->options) allowed.push_back(option);
  compiler.report.check(section, "options", allowed);
  return chosen - formats.begin();
}

void compileInput(Compiler& compiler, Setting section, const Value& overrides, PlannedInput input) {
  const std::optional<std::size_t> format =
      settleSection(compiler, section, overrides, inputOptions(), keysOf(inputSpecs()));
  if (!format) return;
  input.pointer = compiler.siteOf(section).pointer;
  input.encoding = section["encoding"].text();
  if (section["encoding"].value.isText() && !isKnownEncoding(compiler.host(), input.encoding)) {
    compiler.report.error(section["encoding"], "bad_option",
                          {"the encoding '", input.encoding, "' is not known here"},
                          {"Common ones are utf-8, utf-16le, iso-8859-1, windows-1252 and shift_jis."});
  }
  if (section["ifEmpty"].text() == "once") input.ifEmpty = IfEmpty::Once;
  if (section["ifEmpty"].text() == "error") input.ifEmpty = IfEmpty::Error;
  input.format = inputSpecs()[*format]->compile(compiler, section, input.projection);
  compiler.plan.inputs.push_back(std::move(input));
}

Projection projectionOfInput(const Projection& record, std::string_view name) {
  const Projection* own = record.find(name);
  Projection projection = own == nullptr ? Projection() : *own;
  projection.copied = record.copied && !projection.kept;
  projection.kept = projection.kept || record.kept;
  projection.whole = projection.whole || record.whole;
  return projection;
}

}  // namespace

void compileOutput(Compiler& compiler, const Value& overrides) {
  Plan& plan = compiler.plan;
  Setting section = compiler.mapping["output"];
  const std::optional<std::size_t> format =
      settleSection(compiler, section, overrides, outputOptions(), keysOf(outputSpecs()));
  if (!format) return;
  const OutputSpec& spec = *outputSpecs()[*format];
  // After a nest, only an explode can make more records again.
  bool folded = false;
  for (const PlannedStep& step : plan.steps)
    folded = step.role == StepRole::CollectsIntoOne || (folded && step.role != StepRole::Emits);
  plan.outputName = spec.name;
  plan.output = spec.compile(compiler, section, folded);
  const bool keptForSteps = plan.projection.kept;
  compiler.readsPath({}, plan.outputName == "xml" || plan.outputName == "csv");
  plan.projection.copied = plan.output->writesCompactJson && plan.projection.kept && !keptForSteps;
}

void compileInputs(Compiler& compiler, const Value& overrides) {
  const Projection& projection = compiler.plan.projection;
  const Setting named = compiler.mapping["inputs"];
  if (!named.value.isObject())
    return compileInput(compiler, compiler.mapping["input"], overrides, {.projection = projection});
  if (compiler.mapping["input"].present())
    compiler.report.error(named, "bad_option", {"a mapping has 'input' or 'inputs', not both"});
  if (named.value.members().empty()) compiler.report.error(named, "bad_option", {"'inputs' names no input"});
  for (const Setting& section : named.children()) {
    if (!compiler.report.check(section, "object")) continue;
    compileInput(
        compiler, section, overrides,
        {.name = classifiedText(section.key), .projection = projectionOfInput(projection, section.key)});
  }
}

}  // namespace fieldwright
