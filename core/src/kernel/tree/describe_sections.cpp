// The mapping's tables, variables and functions.
#include <algorithm>

#include "record/operations.hpp"
#include "syntax/lexer.hpp"
#include "syntax/syntax.hpp"
#include "tree/describer.hpp"
#include "tree/sections.hpp"

namespace fieldwright {

namespace {

bool isPlainName(std::string_view name) {
  return !name.empty() && name[0] != '@' && name[0] != '#' && nameSize(name, false) == name.size();
}

/// A call whose arguments are distinct plain names; nothing after reporting that the key is something else.
std::optional<Syntax> parseHead(Report& report, const Setting& function) {
  try {
    Syntax head = parseExpression(function.key, 2);
    Arena arena;
    KeyIndex names;
    for (const Syntax& parameter : head.children) {
      if (parameter.type == Syntax::Type::Name && isPlainName(parameter.text))
        names.add(arena, parameter.text);
    }
    if (head.type == Syntax::Type::Call && isPlainName(head.text) && names.size() == head.children.size())
      return head;
  } catch (const Failure&) {
    // The one message below says what is wanted.
  }
  report.error(function, Code::BadOption, {"'", function.key, "' is not a function's signature"},
               {"Write its name and then its parameters, each once, as in total(price, qty). Inside { }, put "
                "that in quotes."});
  return {};
}

}  // namespace

void Describer::describe(const Setting& options) {
  const Setting& mapping = tree_.mapping;
  report.check(mapping, "options", mappingOptions());
  if (mapping["version"].count(1) != 1) {
    report.error(mapping["version"], Code::UnsupportedVersion,
                 {"version ", previewValue(mapping["version"].value), " of the mapping format is not known"},
                 {"This release reads version 1."});
  }
  addTables(options["tables"]);
  addTables(mapping["tables"]);
  declareVariables(mapping["variables"]);
  describeInputs(options["input"].value);
  declareOutputs(options["output"].value);
  // Their place is no part of the mapping, so their pointers must not look as if it were.
  const Setting given{options["functions"].value, mapping.pointer.child("options").child("functions"),
                      "functions"};
  describeFunctions(given, mapping["functions"]);
  for (const SectionSpec* section : registry.sections) {
    const Setting setting = mapping[section->key];
    if (setting.present() && gate.admits(section, {"'", section->key, "'"}, setting.pointer.text()))
      section->check(*this);
  }
  describeSteps(mapping["steps"], {}, tree_.steps);
  if (!tree_.references.empty()) gate.admits(registry.references, {"'references'"}, "/references");
  describeOutputs();
  for (const Setting& test : mapping["tests"].children()) {
    if (test.value.isObject()) report.check(test, "options", testOptions());
  }
  gate.throwIfAnyMissing();
}

// Of two tables with one name, the first counts.
void Describer::addTables(const Setting& tables) {
  if (!tables.value.isObject()) return;
  for (const Setting& setting : tables.children()) {
    const bool isObject = report.check(setting, "object");
    if (tree_.tableIndex.add(arena(), setting.key) < tree_.tables.size()) continue;
    Table& table = tree_.tables.emplace_back(Table{setting.key, {}, {}});
    if (!isObject) continue;
    table.rows = setting.value.members();
    // A small table gets a sparse index of its own, so that a search seldom tries a second slot.
    constexpr std::size_t kSmall = 16384;
    const bool isSmall = table.rows.size() <= kSmall;
    if (const KeyIndex* index = setting.value.index(); index != nullptr && !isSmall) {
      table.index = *index;
      continue;
    }
    table.index.reserve(arena(), table.rows.size() * (isSmall ? 3 : 1));
    for (const Member& row : table.rows) table.index.add(arena(), row.name());
  }
}

void Describer::declareVariables(const Setting& variables) {
  if (!variables.value.isObject()) return;
  for (const Setting& variable : variables.children()) {
    checkVariableName(variable);
    tree_.variables.push_back({variable.key, variable.value});
    bind(variable.key);
  }
}

void Describer::checkVariableName(const Setting& variable) {
  if (isPlainName(variable.key)) return;
  report.error(variable, Code::BadOption, {"'", variable.key, "' cannot name a variable"},
               {variable.key.starts_with('$') ? "Leave out the $ here."
                                              : "Use letters, digits and _, and do not start with a digit."});
}

// The caller's functions come first, as the first of a name counts. All are named before any body is read.
void Describer::describeFunctions(const Setting& given, const Setting& own) {
  std::vector<OwnFunction>& functions = tree_.functions;
  for (const Function& host : tree_.hostFunctions) {
    if (functionNames_.add(arena(), host.name) == functions.size())
      functions.push_back({.name = host.name, .host = &host});
  }
  struct Body {
    Setting setting;
    Syntax head;
  };
  std::vector<Body> bodies;
  for (const Setting* section : {&given, &own}) {
    if (!section->value.isObject()) continue;
    const std::size_t earlier = functions.size();
    for (const Setting& setting : section->children()) {
      std::optional<Syntax> head = parseHead(report, setting);
      if (!head) continue;
      const std::string_view name = arena().copy(head->text);
      if (const std::uint32_t number = functionNames_.add(arena(), name); number < functions.size()) {
        if (number >= earlier)
          report.error(setting, Code::RepeatedKey, {"there are two functions named '", name, "'"});
        continue;
      }
      functions.push_back(
          {name, setting.key, static_cast<std::uint32_t>(head->children.size()), setting.value});
      bodies.push_back({setting, std::move(*head)});
    }
  }
  visibility = {Visibility::Of::FunctionBody};
  OwnFunction* function = functions.data() + functions.size() - bodies.size();
  for (const Body& body : bodies) {
    expressions_ = &function->expressions;
    function->firstSlot = tree_.slotCount;
    for (const Syntax& parameter : body.head.children)
      parameters_.push_back({parameter.text, tree_.slotCount++});
    function->body = &value(body.setting, {.inspected = true, .written = true});
    function->slotCount = tree_.slotCount - function->firstSlot;
    parameters_.clear();
    ++function;
  }
  visibility = {};
}

}  // namespace fieldwright
