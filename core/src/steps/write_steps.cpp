// select, set and default.
#include "steps/paths.hpp"
#include "steps/steps.hpp"
#include "steps/targets.hpp"

namespace fieldwright {

namespace {

class SelectStep final : public Step {
 public:
  explicit SelectStep(Targets targets) : targets_(std::move(targets)) {}

  Flow apply(Context& context, Downstream& /*downstream*/) const override {
    context.record = targets_.build(context);
    return Flow::Next;
  }

 private:
  Targets targets_;
};

class SelectObjectStep final : public Step {
 public:
  explicit SelectObjectStep(const Node* object) : object_(*object) {}

  Flow apply(Context& context, Downstream& /*downstream*/) const override {
    const Value object = object_.result(context);
    if (!object.isObject()) {
      object_.failType(context, object, "select needs an object",
                       "To keep one field, write select: { name: expression }.");
    }
    context.record = object;
    return Flow::Next;
  }

 private:
  const Node& object_;
};

class SetStep final : public Step {
 public:
  SetStep(Targets targets, bool onlyAbsent) : targets_(std::move(targets)), onlyAbsent_(onlyAbsent) {}

  Flow apply(Context& context, Downstream& /*downstream*/) const override {
    context.record = targets_.writeInto(context, onlyAbsent_);
    return Flow::Next;
  }

 private:
  Targets targets_;
  bool onlyAbsent_;
};

std::unique_ptr<Step> compileSelect(Compiler& compiler, const Setting& setting) {
  if (setting.value.isObject()) {
    Targets targets = Targets::compile(compiler, setting);
    compiler.lineage.change(
        {.writes = targets.describe(), .replaces = true, .conditional = compiler.conditional});
    if (compiler.conditional) {
      for (const Targets::Leaf& leaf : targets.leaves()) addColumn(compiler, leaf.path);
    } else {
      compiler.columns = targets.names();
    }
    compiler.replacesRecord();
    return std::make_unique<SelectStep>(std::move(targets));
  }
  const Expression object = compiler.expression(setting);
  const Value* constant = object->constant();
  if (constant != nullptr && !constant->isMissing() && !constant->isObject()) {
    compiler.report.error(setting, "type_mismatch",
                          {"select needs targets, or an expression that gives an object"});
  }
  compiler.lineage.change(
      {.writes = {Lineage::computed({}, object)}, .replaces = true, .conditional = compiler.conditional});
  compiler.columns.reset();
  compiler.replacesRecord();
  return std::make_unique<SelectObjectStep>(object.node);
}

std::unique_ptr<Step> compileWrites(Compiler& compiler, const Setting& setting, bool onlyAbsent) {
  Targets targets = Targets::compile(compiler, setting);
  for (const Targets::Leaf& leaf : targets.leaves()) {
    compiler.entersPath(leaf.path);
    addColumn(compiler, leaf.path);
  }
  compiler.lineage.change({.writes = targets.describe(), .conditional = compiler.conditional || onlyAbsent});
  return std::make_unique<SetStep>(std::move(targets), onlyAbsent);
}

}  // namespace

const StepSpec kSelectStep{
    .verb = "select",
    .type = "targets|expression",
    .compile = compileSelect,
    .doc = FW_DOC(
        "Makes a new record of just these fields, in this order; or of the object that one expression gives.",
        Example{R"x({"select":{"name":"upper(user.name)","place.city":"city"}})x",
                R"({"name":"ADA","place":{"city":"Oslo"}})",
                R"({"user":{"name":"Ada"},"city":"Oslo","age":36})"},
        Example{R"({"select":"user"})", R"({"name":"Ada"})", R"({"user":{"name":"Ada"},"age":36})"}),
};

const StepSpec kSetStep{
    .verb = "set",
    .type = "targets",
    .compile = [](Compiler& compiler,
                  const Setting& setting) { return compileWrites(compiler, setting, false); },
    .doc = FW_DOC(
        "Writes these fields. An existing one keeps its place and a new one goes last. A parent that is "
        "missing or null is created; any other that is no object rejects the record.",
        Example{R"({"set":{"total":"price * qty","meta.seen":true}})",
                R"({"price":19.99,"qty":3,"total":59.97,"meta":{"seen":true}})",
                R"({"price":19.99,"qty":3})"}),
};

const StepSpec kDefaultStep{
    .verb = "default",
    .type = "targets",
    .compile = [](Compiler& compiler,
                  const Setting& setting) { return compileWrites(compiler, setting, true); },
    .doc = FW_DOC("As `set`, but only where the field is missing or null.",
                  Example{R"({"default":{"qty":1,"unit":"'each'"}})", R"({"qty":0,"unit":"each"})",
                          R"({"qty":0,"unit":null})"}),
};

}  // namespace fieldwright
