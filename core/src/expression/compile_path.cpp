#include <algorithm>

#include "expression/expression_compiler.hpp"
#include "mapping/plan.hpp"
#include "number/number.hpp"

namespace fieldwright {

namespace {

using Type = Syntax::Type;

bool isStep(const Syntax& syntax) {
  return syntax.type == Type::Field || syntax.type == Type::Index || syntax.type == Type::Wildcard;
}

}  // namespace

const Node* ExpressionCompiler::buildPath(const Syntax& syntax, Use use) {
  std::vector<const Syntax*> written;
  const Syntax* root = &syntax;
  for (; isStep(*root); root = root->children.data()) written.insert(written.begin(), root);
  std::uint32_t parentLevel = 0;
  for (; root->type == Type::Parent; root = root->children.data()) ++parentLevel;

  const bool fromParent =
      root->type == Type::Variable && root->text == "parent" && compiler_.findVariable("parent") == nullptr;
  if (parentLevel > 0 && !fromParent)
    return mistake(syntax, "syntax", {"'.$parent' can only follow $parent"});
  const LambdaParameter* parameter = root->type == Type::Name ? findLambdaParameter(root->text) : nullptr;
  const bool fromRecord = root->type == Type::Record || (root->type == Type::Name && parameter == nullptr);
  const bool watched = fromRecord || fromParent || parameter != nullptr || root->type == Type::Variable;
  if (fromRecord && root->type == Type::Name) written.insert(written.begin(), root);

  const Node* base = nullptr;
  if (parameter != nullptr) {
    base = add(makeSlot(parameter->slot), *root);
  } else if (root->type == Type::Variable && !fromParent) {
    base = buildVariable(*root);
  } else if (!fromRecord && !fromParent) {
    base = build(*root, {.inspected = true, .tried = use.tried});
  }

  std::vector<PathStep> steps;
  for (const Syntax* step : written) {
    steps.push_back(buildPathStep(*step, use));
    if (!watched || steps.back().type != PathStep::Type::Key) continue;
    compiler_.plan.watches.push_back({use.optional ? Watch::Type::OptionalPath : Watch::Type::Path,
                                      steps.back().probe, siteOf(syntax),
                                      whole_.expression.substr(syntax.start, step->end - syntax.start)});
  }
  if (fromParent) base = buildParent(syntax, parentLevel, steps);
  if (fromRecord) noteFieldRead(syntax, steps, use);
  if (steps.empty()) return fromRecord ? add(makeRecord(), syntax) : base;
  return add(std::make_unique<PathNode>(base, std::move(steps), use.existence), syntax);
}

PathStep ExpressionCompiler::buildPathStep(const Syntax& syntax, Use use) {
  PathStep step{PathStep::Type::Key, {}, nullptr, 0, syntax.end};
  if (syntax.type == Type::Wildcard) {
    step.type = PathStep::Type::Wildcard;
  } else if (syntax.type != Type::Index) {
    step.fixed = classifiedText(compiler_.arena().copy(syntax.text));
  } else {
    step.computed = build(syntax.children[1], {.tried = use.tried});
    const Value* index = step.computed->constant();
    const std::optional<std::int64_t> whole =
        index != nullptr && index->isNumber() ? toInteger(*index) : std::nullopt;
    if (whole) {
      step.type = PathStep::Type::Index;
      step.fixed = Value::integer(*whole);
    } else if (index != nullptr && index->isText()) {
      step.fixed = classifiedText(index->asText());
    } else {
      step.type = PathStep::Type::Computed;
      if (index != nullptr && !index->isAbsent())
        mistake(syntax.children[1], "type_mismatch", {"an index must be a whole number or a key"});
    }
  }
  if (step.type == PathStep::Type::Key) step.probe = compiler_.plan.probeCount++;
  return step;
}

FW_COLD const Node* ExpressionCompiler::buildParent(const Syntax& syntax, std::uint32_t level,
                                                    std::span<const PathStep> steps) {
  if (compiler_.mapping["inputs"].present()) {
    return mistake(syntax, "unknown_variable", {"records read side by side under 'inputs' have no $parent"});
  }
  const bool whole = steps.empty() || steps[0].type != PathStep::Type::Key;
  // The first item of a field is known as soon as the field is; any other may yet come.
  const bool readsLaterItems = steps.size() > 1 && steps[1].type != PathStep::Type::Key &&
                               (steps[1].type != PathStep::Type::Index || steps[1].fixed.coefficient() != 0);
  compiler_.plan.parentNeeds.needs.push_back(
      {level, whole ? "" : steps[0].fixed.asText(), whole, whole || readsLaterItems});
  expression_.parentReads.push_back(siteOf(syntax).text());
  return add(makeParent(level), syntax);
}

void ExpressionCompiler::noteFieldRead(const Syntax& syntax, std::span<const PathStep> steps, Use use) {
  Path path;
  bool computed = false;
  for (const PathStep& step : steps) {
    // A computed index may be any key, so everything below is in reach.
    if (step.type == PathStep::Type::Computed && !computed) compiler_.readsPath(path, true);
    computed = computed || step.type == PathStep::Type::Computed;
    path.push_back(step.fixed.isMissing() ? Value::null() : step.fixed);
  }
  if (!computed) compiler_.readsPath(path, use.inspected);
  expression_.fields.push_back({std::move(path), siteOf(syntax)});
}

}  // namespace fieldwright
