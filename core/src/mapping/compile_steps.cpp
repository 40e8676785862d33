#include <algorithm>

#include "base/spelling.hpp"
#include "mapping/compile_sections.hpp"
#include "mapping/plan.hpp"
#include "mapping/sections.hpp"
#include "steps/definitions.hpp"

namespace fieldwright {

namespace {

const StepSpec* findVerb(std::string_view verb) {
  for (const StepSpec* spec : stepSpecs()) {
    if (verb == spec->verb) return spec;
  }
  return nullptr;
}

FW_COLD void reportUnknownKey(Report& report, const Setting& entry, const StepSpec* verb) {
  Speller speller(entry.key);
  if (verb == nullptr) {
    for (const StepSpec* spec : stepSpecs()) speller.consider(spec->verb);
  }
  for (const OptionSpec& key : stepOptions()) speller.consider(key.name);
  if (verb == nullptr)
    return report.error(entry, "unknown_step", {"there is no step '", entry.key, "'"}, {speller.hint()});
  report.error(entry, "unknown_key", {"unknown key '", entry.key, "' beside '", verb->verb, "'"},
               {speller.nearest().empty() ? concat({"If it belongs to '", verb->verb, "', put it inside."})
                                          : speller.hint()});
}

// Checks the step's keys, and returns its verbs: one, unless that is the mistake.
std::vector<const StepSpec*> verbsOf(Report& report, const Setting& step) {
  std::vector<const StepSpec*> verbs;
  std::vector<Setting> unknown;
  for (const Setting& entry : step.children()) {
    const std::span<const OptionSpec> keys = stepOptions();
    const auto key = std::find_if(keys.begin(), keys.end(),
                                  [&](const OptionSpec& spec) { return entry.key == spec.name; });
    if (key != keys.end()) {
      report.check(entry, key->type);
    } else if (const StepSpec* verb = findVerb(entry.key)) {
      if (!verbs.empty()) {
        report.error(entry, "bad_step",
                     {"a step has one verb, but this has '", verbs[0]->verb, "' and '", entry.key, "'"},
                     {"Make each a step of its own."});
      }
      verbs.push_back(verb);
    } else {
      unknown.push_back(entry);
    }
  }
  for (const Setting& entry : unknown) reportUnknownKey(report, entry, verbs.empty() ? nullptr : verbs[0]);
  if (verbs.empty() && unknown.empty())
    report.error(step, "bad_step", {"this step has no verb"}, {"Add one, such as select, set or filter."});
  return verbs;
}

void compileStep(Compiler& compiler, const Setting& step) {
  Plan& plan = compiler.plan;
  const std::vector<const StepSpec*> verbs = verbsOf(compiler.report, step);
  const std::size_t nodesBefore = plan.nodes.size();
  PlannedStep planned{.site = compiler.siteOf(step), .name = step["name"].text()};
  compiler.conditional = step["when"].present();
  if (compiler.conditional) {
    const Expression when = compiler.expression(step["when"]);
    compiler.lineage.consult(when);
    planned.when = when.node;
  }
  for (const StepSpec* verb : verbs) {
    const Setting setting = step[verb->verb];
    if (!compiler.report.check(setting, verb->type, verb->options)) continue;
    planned.step = verb->compile(compiler, setting);
    planned.role = verb->role;
    if (verb->role >= StepRole::Collects) compiler.holdsRecords();
  }
  compiler.conditional = false;
  planned.cost += static_cast<std::uint32_t>(plan.nodes.size() - nodesBefore);
  plan.steps.push_back(std::move(planned));
}

}  // namespace

void compileSteps(Compiler& compiler) {
  checkDefinitions(compiler);
  const Setting steps = compiler.mapping["steps"];
  if (!steps.value.isList()) return;
  std::uint64_t emitters = 0;
  for (const Setting& step : steps.children()) {
    if (!compiler.report.check(step, "object")) continue;
    compileStep(compiler, step);
    // Each runs the steps after it from inside its own call.
    if (compiler.plan.steps.back().role == StepRole::Emits && ++emitters == compiler.limits().depth + 1) {
      compiler.report.add(
          step, limitDiagnostic(Limit::Depth, compiler.limits().depth, "this chain of explode steps"));
    }
  }
}

}  // namespace fieldwright
