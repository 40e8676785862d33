#include <algorithm>

#include "base/importers.hpp"
#include "base/spelling.hpp"
#include "expression/expression_compiler.hpp"
#include "mapping/plan.hpp"

namespace fieldwright {

namespace {

using Type = Syntax::Type;

// Names that other languages use, which spelling alone would not lead from.
std::string hintForFunction(std::string_view name) {
  static constexpr std::pair<const char*, const char*> kSynonyms[] = {
      {"toUpperCase", "upper"}, {"uppercase", "upper"},   {"toLowerCase", "lower"},
      {"lowercase", "lower"},   {"string", "text"},       {"toString", "text"},
      {"toNumber", "number"},   {"parseFloat", "number"}, {"parseInt", "integer"},
      {"len", "length"},        {"size", "count"},        {"includes", "contains"},
      {"unique", "distinct"},   {"average", "avg"},       {"log", "ln"},
      {"concat", "join"},
  };
  Speller speller(name);
  for (const auto& [foreign, own] : kSynonyms) {
    if (name == foreign) return concat({"Did you mean '", own, "'?"});
  }
  for (const FunctionFamily& family : functionFamilies()) {
    for (const FunctionSpec& function : family.functions) speller.consider(functionName(function));
  }
  return speller.hint();
}

}  // namespace

const FunctionSpec* ExpressionCompiler::resolveFunction(const Syntax& syntax,
                                                        std::vector<Parameter>& parameters) {
  const FunctionSpec* function = findFunction(syntax.text);
  if (function == nullptr) {
    const Syntax name{
        Type::Name, {}, {}, syntax.start, syntax.start + static_cast<std::uint32_t>(syntax.text.size())};
    mistake(name, "unknown_function", {"there is no function '", syntax.text, "'"},
            {hintForFunction(syntax.text)});
    return nullptr;
  }
  if (syntax.text.starts_with("compat")) requireImporters();
  parameters = parseSignature(function->signature);
  const std::size_t given = syntax.children.size();
  if (given < parameters.size() && !parameters[given].optional) {
    mistake(syntax, "argument_count", {syntax.text, "() lacks its argument '", parameters[given].name, "'"},
            {"It is ", function->signature, "."});
    return nullptr;
  }
  if (given > parameters.size() && (parameters.empty() || !parameters.back().repeats)) {
    mistake(syntax.children[parameters.size()], "argument_count", {syntax.text, "() has too many arguments"},
            {"It is ", function->signature, "."});
    return nullptr;
  }
  return function;
}

FW_COLD const Node* ExpressionCompiler::buildCall(const Syntax& syntax, Use use) {
  std::vector<Parameter> parameters;
  const FunctionSpec* function = resolveFunction(syntax, parameters);
  if (function != nullptr && function->call == nullptr) return buildLazyCall(syntax, use);

  const bool asksPresence = syntax.text == "exists" || syntax.text == "isEmpty" || syntax.text == "type";
  const Use argumentUse{.inspected = syntax.text != "exists",
                        .optional = asksPresence || use.optional,
                        .existence = asksPresence,
                        .tried = use.tried};
  std::vector<Argument> arguments;
  Operands operands;
  for (const Syntax& child : syntax.children) {
    // The arguments of a call that is itself wrong may hold more mistakes.
    const Parameter anything{.kinds = UINT8_MAX, .lambda = true};
    const Parameter& parameter =
        function == nullptr ? anything : parameters[std::min(arguments.size(), parameters.size() - 1)];
    operands.push_back(arguments.emplace_back(buildArgument(child, parameter, argumentUse)).node);
  }
  if (function == nullptr) return add(makeRecord(), syntax);

  const bool hasLambda = std::any_of(arguments.begin(), arguments.end(),
                                     [](const Argument& argument) { return argument.isLambda; });
  auto call = std::make_unique<CallNode>(*function, std::move(arguments));
  call->site = siteOf(syntax);
  const bool foldable = checkConstants(*call, use) && function->pure && !hasLambda;
  return foldable ? addFolded(std::move(call), syntax, operands, use) : add(std::move(call), syntax);
}

Argument ExpressionCompiler::buildArgument(const Syntax& syntax, const Parameter& parameter, Use use) {
  Argument argument{.parameter = parameter};
  if (syntax.type == Type::Lambda && parameter.lambda) {
    buildLambda(syntax, use, argument);
  } else if (parameter.lambda && parameter.kinds == 0) {
    argument.node =
        mistake(syntax, "bad_argument", {"'", parameter.name, "' must be ", parameter.describe()});
  } else {
    argument.node = build(syntax, use);
  }
  return argument;
}

void ExpressionCompiler::buildLambda(const Syntax& syntax, Use use, Argument& argument) {
  Plan& plan = compiler_.plan;
  const std::size_t count = syntax.children.size() - 1;
  if (count > 2)
    mistake(syntax.children[2], "bad_argument", {"a lambda gets an item and its position, and no more"});
  argument.isLambda = true;
  argument.slot = plan.slotCount;
  plan.slotCount += 2;
  for (std::uint32_t index = 0; index < count; ++index)
    lambdaParameters_.push_back({syntax.children[index].text, argument.slot + index});
  const std::size_t nodesBefore = plan.nodes.size();
  argument.node = build(syntax.children.back(), {.inspected = true, .tried = use.tried});
  argument.cost = static_cast<std::uint32_t>(plan.nodes.size() - nodesBefore);
  lambdaParameters_.resize(lambdaParameters_.size() - count);
}

bool ExpressionCompiler::checkConstants(CallNode& call, Use use) {
  Context& context = compiler_.constants_;
  bool good = true;
  // One turn for each argument, and a last for all together.
  for (std::size_t index = 0; index <= call.arguments.size(); ++index) {
    try {
      if (index == call.arguments.size()) {
        if (good) call.checkConstants(context);
      } else if (!call.arguments[index].isLambda && call.arguments[index].node->constant() != nullptr) {
        call.takeConstant(context, index);
      }
    } catch (Failure& failure) {
      good = false;
      const bool excused =
          failure.reach != Reach::Expression || (use.tried && failure.diagnostic.code == "type_mismatch");
      if (!excused) report(std::move(failure.diagnostic), *context.site);
    }
  }
  return good;
}

const Node* ExpressionCompiler::buildLazyCall(const Syntax& syntax, Use use) {
  const std::string_view name = syntax.text;
  Operands arguments;
  for (const Syntax& child : syntax.children) {
    const bool isFirst = arguments.empty();
    arguments.push_back(build(child, {.inspected = use.inspected && (!isFirst || name == "try"),
                                      .optional = use.optional,
                                      .tried = use.tried || (isFirst && name == "try")}));
  }
  if (name == "if") return addFolded(makeIf(arguments), syntax, arguments, use);
  if (name == "try") return add(makeTry(std::move(arguments)), syntax);
  if (name == "case") return add(makeCase(std::move(arguments)), syntax);

  const Value* tableName = arguments[0]->constant();
  if (tableName == nullptr || !tableName->isText()) {
    return mistake(syntax.children[0], "bad_argument", {"the table's name must be text in quotes"},
                   {"Write lookup('name', key)."});
  }
  const Table* table = compiler_.table(tableName->asText(), arguments[0]->site);
  return add(table == nullptr ? makeRecord() : makeLookup(*table, arguments[1]), syntax);
}

}  // namespace fieldwright
