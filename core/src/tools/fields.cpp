#include "tools/fields.hpp"

#include <algorithm>
#include <cmath>

#include "base/key_index.hpp"
#include "json/json.hpp"
#include "number/number.hpp"
#include "record/operations.hpp"
#include "syntax/lexer.hpp"
#include "syntax/syntax.hpp"
#include "tools/survey.hpp"

namespace fieldwright::tools {
namespace {

constexpr std::size_t kMostFields = 1000;
constexpr std::size_t kMostRows = 2000;
constexpr int kDeepestField = 12;
/// No literal in an expression holds it, as control characters are escaped there.
constexpr std::string_view kMarkEdge = "\1";

std::size_t markNumber(std::string_view digits) {
  std::size_t number = 0;
  for (const char digit : digits) number = number * 10 + static_cast<std::size_t>(digit - '0');
  return number;
}

/// `line` for `lines`, unless that would hide a field.
std::string parameterFor(const Scope& outer, const Field& list) {
  std::string name = list.name.lastWord;
  if (name.ends_with("ies")) name.replace(name.size() - 3, 3, "y");
  if (name.ends_with("sses")) name.resize(name.size() - 2);
  if (name.ends_with('s') && !name.ends_with("ss")) name.pop_back();
  if (name.empty() || printName(name) != name || isKeyword(name)) name = "item";
  const auto hides = [&](const Field& field) {
    return field.expression.substr(0, field.expression.find_first_of(".[")) == name;
  };
  for (int attempt = 1; std::ranges::any_of(outer.fields, hides); ++attempt)
    name = attempt == 1 ? "each" : "item" + std::to_string(attempt);
  return name;
}

}  // namespace

Texts keysIn(Workbench& bench, const Values& values) {
  Texts keys;
  KeyIndex seen;
  for (const Value& value : values) {
    if (!value.isObject()) continue;
    for (const Member& member : value.members()) {
      if (keys.size() < kMostFields && seen.add(bench.context.arena, member.name()) == keys.size())
        keys.push_back(member.name());
    }
  }
  return keys;
}

Values membersNamed(const Values& values, std::string_view name) {
  Values members;
  members.reserve(values.size());
  std::size_t place = 0;
  for (const Value& value : values) {
    const std::span<const Member> all = value.isObject() ? value.members() : std::span<const Member>();
    if (place >= all.size() || all[place].name() != name) place = findMember(all, name);
    members.push_back(place < all.size() ? all[place].value : Value());
  }
  return members;
}

Values itemsIn(const Values& values) {
  Values items;
  for (const Value& value : values) {
    for (const Value& item : itemsOf(value)) items.push_back(item);
  }
  return items;
}

bool anyIs(const Values& values, Kind kind) {
  return std::ranges::any_of(values, [kind](const Value& value) { return value.kind() == kind; });
}

Values withLeavesAsText(Values values) {
  for (Value& value : values) {
    if (!value.isObject()) continue;
    const auto isElement = [](const Member& member) { return !hasAnyOf(member.name().substr(0, 1), "@#"); };
    if (std::ranges::none_of(value.members(), isElement) && value.field("#text").isText())
      value = value.field("#text");
  }
  return values;
}

Texts textsOf(Workbench& bench, const Values& values) {
  Texts texts;
  texts.reserve(values.size());
  for (const Value& value : values) texts.push_back(bench.textOfScalar(value));
  return texts;
}

std::string pathBelow(std::string_view path, std::string_view name) {
  return concat({path, path.empty() ? "" : ".", printName(name)});
}

Scope::Scope(Workbench& workbench, const Values& records, bool xml)
    : bench(workbench), isXml(xml), rows(records.size()) {
  collect({.values = records}, 0);
  read();
}

Scope::Scope(const Scope& outer, const Field& list)
    : bench(outer.bench),
      isXml(outer.isXml),
      rows(0),
      parameter(parameterFor(outer, list)),
      customs(outer.customs) {
  Values items = itemsIn(list.values);
  items.resize(rows = std::min(items.size(), kMostRows));
  collect({parameter, list.path + "[*]", list.name, std::move(items)}, 1);
  read();
  for (const Field& around : outer.fields) {
    if (around.remote) continue;
    Field& field =
        fields.emplace_back(Field{around.expression, around.path, around.name, {}, {}, around.reading, true});
    for (std::size_t row = 0; row < outer.rows && field.values.size() < rows; ++row) {
      const std::size_t count = std::min(itemsOf(list.values[row]).size(), rows - field.values.size());
      field.values.insert(field.values.end(), count, around.values[row]);
      field.texts.insert(field.texts.end(), count, around.texts[row]);
    }
  }
}

void Scope::collect(Field field, int depth) {
  constexpr std::size_t kMostItems = 3;
  if (depth > kDeepestField || fields.size() + lists.size() >= kMostFields) return;
  const Values values = field.values;
  const std::string base = field.expression;
  if (base.empty()) field.expression = field.path = "$";
  if (anyIs(values, Kind::List)) {
    if (!field.remote) {
      lists.push_back(field);
      addTotals(field);
    }
    for (std::size_t at = 0; at < (field.remote ? 1 : depth == 0 ? kMostFields : kMostItems); ++at) {
      const std::string index = concat({"[", std::to_string(at), "]"});
      Field item{field.expression + index, field.path + index, field.name, {}, {}, {}, true};
      for (const Value& value : values)
        item.values.push_back(at < itemsOf(value).size() ? itemsOf(value)[at] : Value());
      if (std::ranges::all_of(item.values, &Value::isMissing)) break;
      collect(std::move(item), depth + 1);
    }
    return;
  }
  if (isXml) field.values = withLeavesAsText(values);
  const bool hasObjects = anyIs(field.values, Kind::Object);
  if (isXml && depth > 0 && !field.remote && base != parameter)
    lists.push_back({field.expression, field.path, field.name, values});
  if (!hasObjects && rows > 0) fields.push_back(field);
  for (const std::string_view key : keysIn(bench, values)) {
    if (isXml && key == "#text" && !hasObjects) continue;
    collect({pathBelow(base, key),
             pathBelow(base.empty() ? "" : field.path, key),
             Name(bench, key, &field.name),
             membersNamed(values, key),
             {},
             {},
             field.remote},
            depth + 1);
  }
}

void Scope::addTotals(const Field& list) {
  const std::string items = list.expression + "[*]";
  Field count{concat({"count(", items, ")"}), list.path + "[*]", list.name, {}, {}, {}, true, true};
  for (const Value& value : list.values) count.values.push_back(Value::integer(std::ssize(itemsOf(value))));
  fields.push_back(std::move(count));
  const Values all = itemsIn(list.values);
  for (const std::string_view key : keysIn(bench, all)) {
    const Values members = membersNamed(all, key);
    const bool isText = anyIs(members, Kind::Text);
    const auto numberOf = [&](const Value& value) {
      return value.isText() ? parseNumber(bench.context, value.asText()) : value;
    };
    const auto isSummable = [&](const Value& value) {
      return numberOf(value).isNumber() && std::abs(toDouble(numberOf(value))) < 1e30 &&
             bench.textOfScalar(value).find_first_of("eE") == std::string_view::npos;
    };
    if (fields.size() >= kMostFields || !std::ranges::all_of(members, isSummable)) continue;
    const std::string each = pathBelow(items, key);
    Field sum{concat({"sum(", isText ? concat({"map(", each, ", n => number(n))"}) : each, ")"}),
              pathBelow(list.path + "[*]", key),
              Name(bench, key, &list.name),
              {},
              {},
              {},
              true,
              true};
    for (const Value& value : list.values) {
      sum.values.push_back(Value::integer(0));
      for (const Value& item : itemsOf(value))
        sum.values.back() = add(bench.context, sum.values.back(), numberOf(item.field(key)));
    }
    fields.push_back(std::move(sum));
  }
}

void Scope::read() {
  for (Field& field : fields) {
    field.texts = textsOf(bench, field.values);
    field.reading = readingOf(bench, field.texts);
    if (anyIs(field.values, Kind::Text)) field.reading.tell(customs);
  }
  for (Field& field : fields) field.reading.follow(customs);
}

std::string Scope::mark(std::size_t field) {
  return concat({kMarkEdge, std::to_string(field), kMarkEdge});
}

std::vector<std::size_t> Scope::marksIn(std::string_view marked) {
  std::vector<std::size_t> marks;
  while (takeUntil(marked, kMarkEdge), !marked.empty()) {
    const std::size_t field = markNumber(takeUntil(marked, kMarkEdge));
    if (std::ranges::find(marks, field) == marks.end()) marks.push_back(field);
  }
  return marks;
}

std::string Scope::spell(std::string_view marked) const {
  std::string text;
  while (text += takeUntil(marked, kMarkEdge), !marked.empty())
    text += fields[markNumber(takeUntil(marked, kMarkEdge))].expression;
  return text;
}

Scope::Outcome Scope::evaluate(std::string_view marked, std::size_t count) const {
  count = std::min(count, rows);
  const std::vector<std::size_t> marks = marksIn(marked);
  if (marks.size() == 1 && marked == mark(marks[0]))
    return {{fields[marks[0]].values.begin(),
             fields[marks[0]].values.begin() + static_cast<std::ptrdiff_t>(count)},
            {}};
  // Each row is a record of just those fields, named by their marks.
  std::string lines;
  for (std::size_t row = 0; row < count; ++row) {
    lines += "{\"\":0";
    for (const std::size_t field : marks) {
      const Value& value = fields[field].values[row];
      if (!value.isMissing()) lines += concat({",\"", std::to_string(field), "\":", toJson(value)});
    }
    lines += "}\n";
  }
  std::string expression(marked);
  std::ranges::replace(expression, kMarkEdge[0], '`');
  Outcome outcome{Values(count), {}};
  try {
    const Value step = bench.object({{"select", bench.object({{"v", bench.text(expression)}})}});
    const Values results =
        resultsByRecord(readStart(bench, {lines, true}, bench.object({{"format", bench.text("ndjson")}}),
                                  Value::list(&step, 1), count),
                        count);
    outcome.values = membersNamed(results, "v");
    for (std::size_t row = 0; row < count; ++row) {
      if (results[row].isMissing()) outcome.failures.push_back(row);
    }
  } catch (const Error&) {
    for (std::size_t row = 0; row < count; ++row) outcome.failures.push_back(row);
  }
  return outcome;
}

}  // namespace fieldwright::tools
