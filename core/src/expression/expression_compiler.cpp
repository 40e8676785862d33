#include "expression/expression_compiler.hpp"

#include <algorithm>

#include "base/spelling.hpp"
#include "mapping/plan.hpp"

namespace fieldwright {

namespace {

using Type = Syntax::Type;

// What a mistake compiles to: not a constant, so that nothing more is reported about it.
class MistakeNode final : public Node {
 public:
  Value evaluate(Context& /*context*/) const override { return {}; }
};

}  // namespace

Expression ExpressionCompiler::compile(const Syntax& syntax) {
  expression_.node = build(syntax, {});
  expression_.isField =
      !expression_.fields.empty() && expression_.fields.back().site.text() == expression_.node->site.text();
  return std::move(expression_);
}

const Node* ExpressionCompiler::build(const Syntax& syntax, Use use) {
  switch (syntax.type) {
    case Type::Literal:
    case Type::String:
      return buildLiteral(syntax);
    case Type::Group:
      return build(syntax.children[0], use);
    case Type::Call:
      return buildCall(syntax, use);
    case Type::Unary:
    case Type::Binary:
      return buildOperator(syntax, use);
    case Type::List: {
      const Operands items = buildAll(syntax.children, {.inspected = use.inspected, .tried = use.tried});
      return addFolded(makeList(items), syntax, items, use);
    }
    case Type::Object:
      return buildObject(syntax, use);
    case Type::Lambda:
      return mistake(syntax, "bad_argument", {"a lambda can only be an argument of a list function"},
                     {"To compare, write >= rather than =>."});
    default:
      return buildPath(syntax, use);
  }
}

const Node* ExpressionCompiler::buildLiteral(const Syntax& syntax) {
  const std::string_view text = compiler_.arena().copy(syntax.text);
  if (syntax.type == Type::String) return add(makeConstant(classifiedText(text)), syntax);
  if (isDigit(text[0])) return add(makeConstant(Value::digits(text)), syntax);
  return add(makeConstant(text == "null" ? Value::null() : Value::boolean(text == "true")), syntax);
}

FW_COLD const Node* ExpressionCompiler::buildVariable(const Syntax& syntax) {
  Plan& plan = compiler_.plan;
  if (const Compiler::Variable* variable = compiler_.findVariable(syntax.text)) {
    expression_.variables.push_back(variable->slot);
    if (variable->setBeforeHolding &&
        std::find(plan.heldSlots.begin(), plan.heldSlots.end(), variable->slot) == plan.heldSlots.end()) {
      plan.heldSlots.push_back(variable->slot);
    }
    return add(makeSlot(variable->slot), syntax);
  }
  if (syntax.text == "recordNo") return add(makeRecordNo(), syntax);
  if (syntax.text == "recordCount") {
    plan.needsRecordCount = true;
    return add(makeRecordCount(), syntax);
  }
  Speller speller(syntax.text);
  for (const Compiler::Variable& variable : compiler_.variables_) speller.consider(variable.name);
  for (const char* builtIn : {"recordNo", "recordCount", "parent"}) speller.consider(builtIn);
  return mistake(
      syntax, "unknown_variable", {"there is no variable $", syntax.text},
      {speller.nearest().empty() ? "Declare it under 'variables', or set it in an earlier 'let' step."
                                 : concat({"Did you mean $", speller.nearest(), "?"})});
}

FW_COLD const Node* ExpressionCompiler::buildOperator(const Syntax& syntax, Use use) {
  const std::string_view symbol = syntax.text;
  const Use plain{.tried = use.tried};
  Operands operands;
  if (symbol == "&") {
    gatherJoined(syntax, plain, operands);
    return addFolded(makeJoin(operands), syntax, operands, use);
  }
  if (symbol == "??") {
    operands.push_back(
        build(syntax.children[0], {.inspected = use.inspected, .optional = true, .tried = use.tried}));
    operands.push_back(build(syntax.children[1], use));
  } else {
    const bool comparesWithNull =
        syntax.children.back().type == Type::Literal && syntax.children.back().text == "null";
    operands = buildAll(syntax.children,
                        {.inspected = symbol == "in", .optional = comparesWithNull, .tried = use.tried});
  }
  if (syntax.type == Type::Unary) return addFolded(makeUnary(symbol, operands[0]), syntax, operands, use);
  if (symbol != "==" && symbol != "!=")
    return addFolded(makeBinary(symbol, operands[0], operands[1]), syntax, operands, use);
  const std::uint32_t probe = compiler_.plan.probeCount++;
  compiler_.plan.watches.push_back({Watch::Type::Equality, probe, siteOf(syntax), {}});
  return add(makeEquality(symbol == "!=", operands[0], operands[1], probe), syntax);
}

void ExpressionCompiler::gatherJoined(const Syntax& syntax, Use use, Operands& parts) {
  if (syntax.type != Type::Binary || syntax.text != "&") return parts.push_back(build(syntax, use));
  for (const Syntax& side : syntax.children) gatherJoined(side, use, parts);
}

FW_COLD const Node* ExpressionCompiler::buildObject(const Syntax& syntax, Use use) {
  std::vector<Value> keys;
  Operands values;
  KeyIndex seen;
  for (std::size_t index = 0; index < syntax.children.size(); index += 2) {
    const Syntax& key = syntax.children[index];
    const std::string_view name = compiler_.arena().copy(key.text);
    if (seen.add(compiler_.arena(), name) < keys.size())
      return mistake(key, "repeated_key", {"the key '", name, "' is given twice"});
    keys.push_back(classifiedText(name));
    values.push_back(build(syntax.children[index + 1], {.inspected = use.inspected, .tried = use.tried}));
  }
  return addFolded(makeObject(std::move(keys), values), syntax, values, use);
}

Operands ExpressionCompiler::buildAll(const std::vector<Syntax>& syntaxes, Use use) {
  Operands nodes;
  nodes.reserve(syntaxes.size());
  for (const Syntax& syntax : syntaxes) nodes.push_back(build(syntax, use));
  return nodes;
}

const Node* ExpressionCompiler::add(NodePointer node, const Syntax& syntax) {
  return compiler_.add(std::move(node), siteOf(syntax));
}

const Node* ExpressionCompiler::addFolded(NodePointer node, const Syntax& syntax, const Operands& operands,
                                          Use use) {
  const Node* added = add(std::move(node), syntax);
  if (std::any_of(operands.begin(), operands.end(),
                  [](const Node* operand) { return operand->constant() == nullptr; }))
    return added;
  Context& context = compiler_.constants_;
  try {
    context.site = &added->site;
    return add(makeConstant(added->evaluate(context)), syntax);
  } catch (Failure& failure) {
    // It fails only if it is reached, and past a limit it is left for the run to judge.
    if (failure.reach == Reach::Expression && !use.tried) {
      failure.diagnostic.severity = Severity::Warning;
      failure.diagnostic.message += "; this rejects every record that reaches it";
      report(std::move(failure.diagnostic), *context.site);
    }
    return added;
  }
}

const Node* ExpressionCompiler::mistake(const Syntax& syntax, const char* code, Parts message, Parts hint) {
  report(makeDiagnostic(code, message, hint), siteOf(syntax));
  return add(std::make_unique<MistakeNode>(), syntax);
}

void ExpressionCompiler::report(Diagnostic diagnostic, const Site& site) {
  site.locate(diagnostic);
  compiler_.report.diagnostics.push_back(std::move(diagnostic));
}

Site ExpressionCompiler::siteOf(const Syntax& syntax) const {
  return {whole_.pointer, whole_.expression, syntax.start, syntax.end};
}

const ExpressionCompiler::LambdaParameter* ExpressionCompiler::findLambdaParameter(
    std::string_view name) const {
  for (auto parameter = lambdaParameters_.rbegin(); parameter != lambdaParameters_.rend(); ++parameter) {
    if (parameter->name == name) return &*parameter;
  }
  return nullptr;
}

}  // namespace fieldwright
