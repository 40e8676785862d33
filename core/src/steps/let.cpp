#include "mapping/compile_sections.hpp"
#include "steps/steps.hpp"

namespace fieldwright {

namespace {

class LetStep final : public Step {
 public:
  struct Assignment {
    const Node* value;
    std::uint32_t slot;
  };

  Flow apply(Context& context, Downstream& /*downstream*/) const override {
    auto* values = context.arena.allocate<Value>(assignments.size());
    for (std::size_t index = 0; index < assignments.size(); ++index)
      values[index] = assignments[index].value->evaluate(context);
    for (std::size_t index = 0; index < assignments.size(); ++index)
      context.slots[assignments[index].slot] = values[index];
    return Flow::Next;
  }

  std::vector<Assignment> assignments;
};

std::unique_ptr<Step> compileLet(Compiler& compiler, const Setting& setting) {
  auto step = std::make_unique<LetStep>();
  const std::vector<Setting> variables = setting.children();
  // Every expression sees the variables as they were before this step.
  std::vector<Expression> values;
  values.reserve(variables.size());
  for (const Setting& variable : variables) values.push_back(compiler.targetValue(variable));
  for (std::size_t index = 0; index < variables.size(); ++index) {
    checkVariableName(compiler.report, variables[index]);
    const std::uint32_t slot = compiler.assign(variables[index].key);
    step->assignments.push_back({values[index].node, slot});
    compiler.lineage.assign(slot, values[index]);
  }
  return step;
}

}  // namespace

const StepSpec kLetStep{
    .verb = "let",
    .type = "targets",
    .compile = compileLet,
    .doc = FW_DOC(
        "Sets `$name` for the later steps, given as `{ name: expression }`. Only names declared in "
        "`variables` "
        "carry over to the next record; a rejected record's writes are undone.",
        Example{
            R"({"variables":{"total":0},"steps":[{"let":{"total":"$total + n"}},{"set":{"sum":"$total"}}]})",
            "{\"n\":2,\"sum\":2}\n{\"n\":3,\"sum\":5}", "{\"n\":2}\n{\"n\":3}"}),
};

}  // namespace fieldwright
