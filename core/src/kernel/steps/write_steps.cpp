// select, set and default.
#include "runtime/json_selection.hpp"
#include "steps/guards.hpp"
#include "steps/lookalikes.hpp"
#include "steps/misspellings.hpp"
#include "steps/steps.hpp"

namespace fieldwright {

namespace {

class SelectStep final : public Step {
 public:
  SelectStep(Planner& planner, const StepTree& step)
      : targets_(planner.edits(step.effect.writes, planner.outputsKeepElements())) {
    if (targets_.spellAsJson(planner.arena(), asJson_)) jsonSelection = &asJson_;
  }

  Flow apply(Context& context, Downstream& /*downstream*/) const override {
    context.record = targets_.build(context);
    return Flow::Next;
  }

 private:
  Edits targets_;
  JsonSelection asJson_;
};

class SelectObjectStep final : public Step {
 public:
  explicit SelectObjectStep(const Node* object) : object_(*object) {}

  Flow apply(Context& context, Downstream& /*downstream*/) const override {
    const Value object = object_.result(context);
    if (!object.isObject()) {
      object_.failType(context, object, "select needs an object",
                       object.isAbsent()
                           ? "To pass over such records, filter them first; to keep them, add ?? {}."
                           : "To keep one field, write select: { name: expression }.");
    }
    context.record = object;
    return Flow::Next;
  }

 private:
  const Node& object_;
};

class SetStep final : public Step {
 public:
  SetStep(Planner& planner, const StepTree& step)
      : targets_(planner.edits(step.effect.writes, planner.outputsKeepElements(), guardOwnField)),
        lookalikes_(step.effect.lookalikes),
        misspellings_(planner, step.effect) {}

  Flow apply(Context& context, Downstream& /*downstream*/) const override {
    for (const Lookalike& lookalike : lookalikes_) checkLookalike(context, lookalike);
    if (!misspellings_.empty()) misspellings_.check(context);
    context.record = targets_.apply(context, context.record);
    return Flow::Next;
  }

 private:
  Edits targets_;
  std::span<const Lookalike> lookalikes_;
  Misspellings misspellings_;
};

void describeSelect(Describer& describer, StepTree& step) {
  step.effect.record = Effect::Record::Replaced;
  if (step.setting.value.isObject()) {
    step.effect.writes = describer.targets(step.setting);
  } else {
    step.effect.writes.push_back(
        {{}, &describer.expression(step.setting, {.written = true}), describer.siteOf(step.setting)});
  }
}

std::unique_ptr<Step> planSelect(Planner& planner, const StepTree& step) {
  if (step.setting.value.isObject()) return planAs<SelectStep>(planner, step);
  const Node* object = planner.node(*step.effect.writes[0].value);
  const Value* constant = object->constant();
  if (constant != nullptr && !constant->isMissing() && !constant->isObject())
    planner.report.error(step.setting, Code::TypeMismatch,
                         {"select needs targets, or an expression that gives an object"});
  return std::make_unique<SelectObjectStep>(object);
}

void describeSet(Describer& describer, StepTree& step) {
  step.effect.record = Effect::Record::Edited;
  step.effect.writes = describer.targets(step.setting);
  for (const Write& write : step.effect.writes) {
    if (mayMask(write)) noteHidden(describer, step.effect, write.site.pointer, {write.target, write.site});
    // Only a target that one key spells, without backticks, can be read in two ways.
    const std::string text =
        write.target.size() == 1 ? std::string(write.target[0].asText()) : pathText(write.target);
    const PathView other = otherReading(describer, text, write.target);
    if (other.empty() || !step.setting[text].present()) continue;
    // A field with dots in its name is read here to be nested.
    if (other.size() == 1 && readsField(*write.value, other)) continue;
    step.effect.lookalikes.push_back({write.target.first(1), other, write.site});
  }
}

void describeDefault(Describer& describer, StepTree& step) {
  step.effect.record = Effect::Record::Edited;
  step.effect.writes = describer.targets(step.setting);
  for (Write& write : step.effect.writes) write.ifAbsent = true;
}

}  // namespace

const StepSpec kSelectStep{
    .verb = "select",
    .type = "targets|expression",
    .describe = describeSelect,
    .plan = planSelect,
    .doc = FW_DOC(
        "Makes a new record of just these fields, in this order; or of the object that one expression gives.",
        Example{R"x({"select":{"name":"upper(user.name)","place.city":"city"}})x",
                R"({"name":"ADA","place":{"city":"Oslo"}})",
                R"({"user":{"name":"Ada"},"city":"Oslo","age":36})"},
        Example{R"({"select":"user"})", R"({"name":"Ada"})", R"({"user":{"name":"Ada"},"age":36})"}),
    .keeps = Keeps::Nothing,
};

const StepSpec kSetStep{
    .verb = "set",
    .type = "targets",
    .describe = describeSet,
    .plan = planAs<SetStep>,
    .doc = FW_DOC(
        "Writes these fields. An existing one keeps its place and a new one goes last. A parent that is "
        "missing or null is created; any other that is no object rejects the record. So does a result that "
        "is computed from its own field and is missing, unless that field is blank.",
        Example{R"({"set":{"total":"price * qty","meta.seen":true}})",
                R"({"price":19.99,"qty":3,"total":59.97,"meta":{"seen":true}})",
                R"({"price":19.99,"qty":3})"}),
    .keeps = Keeps::Nothing,
};

const StepSpec kDefaultStep{
    .verb = "default",
    .type = "targets",
    .describe = describeDefault,
    .plan = planAs<SetStep>,
    .doc = FW_DOC("As `set`, but only where the field is missing, null or a blank cell.",
                  Example{R"({"default":{"qty":1,"unit":"'each'"}})", R"({"qty":0,"unit":"each"})",
                          R"({"qty":0,"unit":null})"}),
    .keeps = Keeps::Nothing,
};

}  // namespace fieldwright
