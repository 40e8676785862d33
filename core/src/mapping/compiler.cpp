#include "mapping/compiler.hpp"

#include <algorithm>

#include "base/spelling.hpp"
#include "expression/expression_compiler.hpp"
#include "expression/lexer.hpp"
#include "mapping/plan.hpp"
#include "number/number.hpp"
#include "steps/targets.hpp"

namespace fieldwright {

namespace {

// Constants stay in the plan, so a mapping may compute only so much of them; the rest is left to the run.
Limits limitsForConstants(const Plan& plan) {
  constexpr std::uint64_t kMostWork = 1'000'000;
  Limits limits = plan.streamLimits;
  limits.work = std::min(limits.work, kMostWork);
  return limits;
}

// Reads `[3]`, `[-1]` or `[*]` after its opening bracket.
std::optional<Value> readIndex(std::string_view source, Token& token) {
  token = readToken(source, token.end);
  const bool negative = token.is("-");
  if (negative) token = readToken(source, token.end);
  std::optional<Value> step;
  if (token.is("*") && !negative) {
    step = Value::null();
  } else if (token.type == Token::Type::Number) {
    if (const std::optional<std::int64_t> index = toInteger(Value::digits(token.text)))
      step = Value::integer(negative ? -*index : *index);
  }
  token = readToken(source, token.end);
  return token.is("]") ? step : std::nullopt;
}

// Empty unless all of the text is a path, without spaces between its parts.
Path parsePath(Arena& arena, std::string_view source) {
  Path path;
  for (Token token; token.end < source.size();) {
    if (source[token.end] == '[' && !path.empty()) {
      ++token.end;
      const std::optional<Value> index = readIndex(source, token);
      if (!index) return {};
      path.push_back(*index);
      continue;
    }
    if (!path.empty() && source[token.end++] != '.') return {};
    if (!source.substr(token.end).starts_with('`') && nameSize(source.substr(token.end)) == 0) return {};
    token = readToken(source, token.end);
    path.push_back(classifiedText(arena.copy(token.text)));
  }
  return path;
}

}  // namespace

Compiler::Compiler(Plan& target, Report& mistakes, Setting root)
    : plan(target),
      report(mistakes),
      mapping(root),
      lineage(target.lineage),
      constants_(target.arena, limitsForConstants(target), target.host) {
  for (const DeclaredVariable& variable : plan.variables) bind(variable.name);
}

Arena& Compiler::arena() const {
  return plan.arena;
}

const Limits& Compiler::limits() const {
  return plan.limits;
}

Host& Compiler::host() const {
  return plan.host;
}

Expression Compiler::expression(const Setting& setting) {
  const Site site = siteOf(setting);
  if (setting.value.isText()) {
    const std::string_view source = setting.text();
    try {
      const Syntax syntax = parseExpression(source, limits().depth);
      return ExpressionCompiler(*this, {site.pointer, source}).compile(syntax);
    } catch (Failure& failure) {
      report.add(setting, std::move(failure.diagnostic));
    }
  }
  const bool isConstant = setting.value.kind() < Kind::Text;
  return {add(makeConstant(isConstant ? setting.value : Value()), site)};
}

Expression Compiler::targetValue(const Setting& setting) {
  return setting.value.isList() || setting.value.isObject() ? composite(setting) : expression(setting);
}

Expression Compiler::composite(const Setting& setting) {
  Expression whole;
  const auto absorb = [&whole](const Expression& part) {
    for (const FieldRead& field : part.fields) whole.fields.push_back(field);
    for (const std::uint32_t slot : part.variables) whole.variables.push_back(slot);
    for (const std::string_view read : part.parentReads) whole.parentReads.push_back(read);
  };
  if (setting.value.isObject()) {
    Targets targets = Targets::compile(*this, setting);
    for (const Targets::Leaf& leaf : targets.leaves()) absorb(leaf.expression);
    whole.node = add(makeTargetsNode(std::move(targets)), siteOf(setting));
    return whole;
  }
  Operands items;
  for (const Setting& child : setting.children()) {
    const Expression item = targetValue(child);
    absorb(item);
    items.push_back(item.node);
  }
  whole.node = add(makeList(std::move(items)), siteOf(setting));
  return whole;
}

Path Compiler::path(std::string_view text) {
  return parseTargetPath(arena(), text);
}

Path parseTargetPath(Arena& arena, std::string_view text) {
  Path parsed;
  try {
    parsed = parsePath(arena, text);
  } catch (const Failure&) {
    parsed.clear();
  }
  if (parsed.empty()) parsed.push_back(classifiedText(arena.copy(text)));
  return parsed;
}

const Table* Compiler::table(std::string_view name, const Site& site) {
  Speller speller(name);
  for (const Table& table : plan.tables) {
    if (table.name == name) return &table;
  }
  for (const Table& table : plan.tables) speller.consider(table.name);
  Diagnostic unknown = makeDiagnostic(
      "unknown_table", {"there is no table '", name, "'"},
      {speller.nearest().empty() ? "Add it under 'tables', or pass it in the option of that name (--table)."
                                 : speller.hint()});
  site.locate(unknown);
  report.diagnostics.push_back(std::move(unknown));
  return nullptr;
}

Site Compiler::siteOf(const Setting& setting) {
  return {arena().copy(setting.pointer.text())};
}

std::uint32_t Compiler::bind(std::string_view name) {
  return variables_.emplace_back(Variable{name, plan.slotCount++}).slot;
}

void Compiler::unbind(std::uint32_t slot) {
  std::erase_if(variables_, [slot](const Variable& variable) { return variable.slot == slot; });
}

std::uint32_t Compiler::assign(std::string_view name) {
  if (const Variable* variable = findVariable(name)) return variable->slot;
  return plan.localSlots.emplace_back(bind(name));
}

void Compiler::entersPath(PathView path) {
  project(path);
}

void Compiler::readsPath(PathView path, bool inspected) {
  if (Projection* node = project(path)) {
    node->kept = true;
    node->whole = node->whole || inspected;
  }
}

void Compiler::replacesRecord() {
  if (!conditional) readingInput_ = false;
}

void Compiler::holdsRecords() {
  plan.collects = true;
  for (Variable& variable : variables_) variable.setBeforeHolding = variable.slot >= plan.variables.size();
}

const Compiler::Variable* Compiler::findVariable(std::string_view name) const {
  for (auto variable = variables_.rbegin(); variable != variables_.rend(); ++variable) {
    if (variable->name == name) return &*variable;
  }
  return nullptr;
}

Projection* Compiler::project(PathView path) {
  if (!readingInput_) return nullptr;
  Projection* node = &plan.projection;
  for (const Value& step : path.first(std::min<std::size_t>(path.size(), limits().depth + 1))) {
    node->entered = true;
    if (step.isText()) {
      node = &node->enter(step.asText());
    } else if (!step.isNumber() || step.coefficient() != 0) {
      node->indexed = true;
    }
  }
  return node;
}

const Node* Compiler::add(std::unique_ptr<Node> node, const Site& site) {
  node->site = site;
  return plan.nodes.emplace_back(std::move(node)).get();
}

}  // namespace fieldwright
