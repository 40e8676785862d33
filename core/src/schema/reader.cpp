#include "schema/reader.hpp"

#include <algorithm>

#include "base/spelling.hpp"
#include "json/json.hpp"
#include "number/number.hpp"
#include "record/operations.hpp"
#include "schema/links.hpp"
#include "schema/patterns.hpp"

namespace fieldwright {

namespace {

constexpr std::string_view kKeywordsOfBoth =
    "$id $ref $schema $comment $defs definitions type enum const multipleOf maximum exclusiveMaximum minimum "
    "exclusiveMinimum maxLength minLength pattern format items additionalItems maxItems minItems uniqueItems "
    "contains maxProperties minProperties required properties patternProperties additionalProperties "
    "dependencies propertyNames if then else allOf anyOf oneOf not";
constexpr std::string_view kKeywordsOf2020 =
    "$anchor $dynamicAnchor $dynamicRef prefixItems maxContains minContains dependentRequired "
    "dependentSchemas "
    "unevaluatedItems unevaluatedProperties";

bool hasWord(std::string_view words, std::string_view word) {
  while (!words.empty()) {
    if (takeUntil(words, " ") == word) return true;
  }
  return false;
}

/// `multipleOf` is left out, as a validator that computes in doubles would refuse 0.07 for 0.01.
std::string facetsOf(const Value& schema) {
  constexpr std::string_view kFacets =
      "description minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength pattern format";
  std::string facets;
  for (const Member& member : schema.members()) {
    const std::string_view name = member.name();
    if (!hasWord(kFacets, name) || (name == "description" && !member.value.isText())) continue;
    if (name == "format" && (!member.value.isText() || findTextFormat(member.value.asText()) == nullptr))
      continue;
    facets += concat({facets.empty() ? "\"" : ",\"", name, "\":", toJson(member.value)});
  }
  return facets;
}

class SchemaReader {
 public:
  SchemaReader(Arena& arena, const Limits& limits, Report& report)
      : arena_(arena), workspace_(arena, limits), report_(report), links_(arena, report) {}

  CompiledSchema readAll(const Setting& schema) {
    if (!readDraft(schema["$schema"])) return {};
    compiled_.root = read(schema, links_.addResource("", schema));
    while (const std::optional<SchemaLinks::Target> target = links_.nextTarget())
      links_.link(*read(target->schema, target->resource));
    links_.refuseLoops(rules_);
    for (Rule* rule : rules_) settle(*rule);
    compiled_.ruleCount = rules_.size();
    return std::move(compiled_);
  }

 private:
  bool readDraft(const Setting& draft) {
    if (!report_.check(draft, "text")) return false;
    const auto names = [&draft](std::string_view part) {
      return draft.text().find(part) != std::string_view::npos;
    };
    // Draft 7 only adds to draft 6.
    draft7_ = names("json-schema.org/draft-07/") || names("json-schema.org/draft-06/");
    if (!draft.present() || draft7_ || names("json-schema.org/draft/2020-12/") ||
        names("json-schema.org/schema"))
      return true;
    report_.error(draft, Code::Unsupported, {"the $schema '", draft.text(), "' is not known"},
                  {"JSON Schema 2020-12 and draft 7 are. Without $schema, a schema is read as 2020-12."});
    return false;
  }

  /// Null for one that is absent. Each place is read once.
  Rule* read(const Setting& schema, SchemaResource* resource) {
    if (!schema.present()) return nullptr;
    const std::string pointer = schema.pointer.text();
    if (const std::uint32_t known = places_.find(pointer); known != KeyIndex::kAbsent) return rules_[known];
    Rule& rule =
        *rules_.emplace_back(arena_.make(Rule{.pointer = arena_.copy(pointer), .resource = resource}));
    rule.number = places_.add(arena_, rule.pointer);
    if (schema.value.isBoolean() && !schema.flag()) rule.kinds = 0;
    if (!report_.check(schema, "object|boolean") || !schema.value.isObject()) return &rule;

    // Before 2019, nothing beside `$ref` counts.
    const bool onlyRefers = draft7_ && schema["$ref"].present();
    if (!onlyRefers) links_.declare(rule, typed(schema, "$id", "text"), schema, draft7_);
    links_.declareAnchor(rule, typed(schema, "$anchor", "text"), false);
    links_.declareAnchor(rule, typed(schema, "$dynamicAnchor", "text"), true);
    links_.refer(rule, typed(schema, "$ref", "text"), false);
    links_.refer(rule, typed(schema, "$dynamicRef", "text"), true);
    for (const char* keyword : {"$defs", "definitions"}) {
      for (const Setting& definition : typed(schema, keyword, "object").children())
        read(definition, rule.resource);
    }
    if (onlyRefers) return &rule;
    warnOfStrangers(schema);
    readType(schema["type"], rule);
    readValues(schema, rule);
    readScalars(schema, rule);
    readList(schema, rule);
    readObject(schema, rule);
    readCombinations(schema, rule);
    rule.facets = arena_.copy(facetsOf(schema.value));
    return &rule;
  }

  /// Absent if this draft lacks the keyword, and after reporting that it is not of that type.
  Setting typed(const Setting& schema, std::string_view keyword, std::string_view type) {
    if (schema.value.field(keyword).isMissing() || (draft7_ && hasWord(kKeywordsOf2020, keyword))) return {};
    const Setting setting = schema[keyword];
    return report_.check(setting, type) ? setting : Setting();
  }

  const Rule* part(const Setting& schema, std::string_view keyword, const Rule& rule) {
    return read(typed(schema, keyword, "object|boolean"), rule.resource);
  }

  Rules parts(const Setting& list, const Rule& rule) {
    if (list.value.isList() && list.value.items().empty() && list.key != "items")
      report_.error(list, Code::BadOption, {"'", list.key, "' needs at least one schema"});
    ArenaList<const Rule*> rules;
    for (const Setting& item : list.children()) rules.push(arena_, read(item, rule.resource));
    return rules.view();
  }

  // An unknown keyword is legal and does nothing, so one that was meant as a rule would pass unnoticed.
  void warnOfStrangers(const Setting& schema) {
    constexpr std::size_t kShortestGuess = 6;
    for (const Setting& entry : schema.children()) {
      if (hasWord(kKeywordsOf2020, entry.key)) {
        if (draft7_)
          report_.warn(entry, Code::UnknownKey,
                       {"draft 7 has no keyword '", entry.key, "', so it is ignored"},
                       {"Leave out $schema to read the schema as 2020-12."});
        continue;
      }
      if (entry.key.size() < kShortestGuess || hasWord(kKeywordsOfBoth, entry.key)) continue;
      Speller speller(entry.key);
      for (std::string_view words : {kKeywordsOfBoth, kKeywordsOf2020}) {
        while (!words.empty()) speller.consider(takeUntil(words, " "));
      }
      if (!speller.nearest().empty() && speller.nearest()[0] == entry.key[0])
        report_.warn(entry, Code::UnknownKey, {"'", entry.key, "' is no keyword, so it is ignored"},
                     {speller.hint()});
    }
  }

  void readType(const Setting& type, Rule& rule) {
    if (!type.present()) return;
    rule.kinds = 0;
    rule.whole = true;
    for (const Setting& name : type.oneOrMany()) {
      if (name.value.isNull()) {
        report_.error(name, Code::BadOption, {"the name of a type must be text"},
                      {"In YAML, write \"null\" in quotes."});
      } else if (report_.check(name, "'null'|'boolean'|'integer'|'number'|'string'|'array'|'object'")) {
        if (name.text() == "number") rule.whole = false;
        for (const Kind kind :
             {Kind::Null, Kind::Boolean, Kind::Number, Kind::Text, Kind::List, Kind::Object}) {
          if (name.text() == (kind == Kind::List ? "array" : kindName(kind))) rule.kinds |= bitOf(kind);
        }
        if (name.text() == "integer") rule.kinds |= kinds::kNumber;
      }
    }
    rule.whole = rule.whole && (rule.kinds & kinds::kNumber) != 0;
  }

  void readValues(const Setting& schema, Rule& rule) {
    const Setting listed = typed(schema, "enum", "any[]");
    const Value constant = schema.value.field("const");
    rule.enumerates = listed.present() || !constant.isMissing();
    rule.valuesKeyword = constant.isMissing() ? "enum" : "const";
    if (listed.present()) rule.values = listed.value.items();
    if (!constant.isMissing()) {
      const bool agree =
          !listed.present() || std::any_of(rule.values.begin(), rule.values.end(), [&](const Value& value) {
            return equalValues(workspace_, value, constant);
          });
      rule.values = {arena_.make(constant), agree ? 1U : 0U};
    }
    for (const Value& value : rule.values) {
      if (value.isText()) rule.texts.add(arena_, value.asText());
    }
  }

  Value numberAt(const Setting& schema, const char* keyword) {
    const Value number = schema.value.field(keyword);
    if (number.isNumber()) return toScaled(number);
    if (!number.isMissing()) {
      report_.error(schema[keyword], Code::BadOption,
                    {"'", keyword, "' must be a number, not ", previewValue(number)},
                    {number.isBoolean() ? "That is draft 4's way; put the bound itself here." : ""});
    }
    return {};
  }

  void readRange(const Setting& schema, std::string_view noun, CountRange& range) {
    for (auto [prefix, end] : {std::pair{"min", &range.least}, std::pair{"max", &range.most}}) {
      const Setting count = typed(schema, concat({prefix, noun}), "count");
      if (count.present()) *end = static_cast<std::uint64_t>(count.count());
    }
  }

  SchemaPattern readPattern(const Setting& where, std::string_view source) {
    try {
      workspace_.restoreWork();
      return {
          source,
          compiled_.regexes.emplace_back(std::make_unique<Regex>(workspace_, fromEcmaScript(source))).get()};
    } catch (Failure& failure) {
      report_.add(where, std::move(failure.diagnostic));
      return {};
    }
  }

  void readScalars(const Setting& schema, Rule& rule) {
    static constexpr Rule::Bound kBounds[] = {{"minimum", {}, -1, false},
                                              {"maximum", {}, 1, false},
                                              {"exclusiveMinimum", {}, -1, true},
                                              {"exclusiveMaximum", {}, 1, true}};
    for (Rule::Bound bound : kBounds) {
      bound.limit = numberAt(schema, bound.keyword);
      if (!bound.limit.isMissing()) rule.bounds.push(arena_, bound);
    }
    rule.multipleOf = numberAt(schema, "multipleOf");
    if (rule.multipleOf.isNumber() && compareNumbers(rule.multipleOf, Value::integer(0)) <= 0)
      report_.error(schema["multipleOf"], Code::BadOption, {"'multipleOf' must be above 0"});
    readRange(schema, "Length", rule.length);
    if (const Setting pattern = typed(schema, "pattern", "text"); pattern.present())
      rule.pattern = readPattern(pattern, pattern.text());
    rule.format = findTextFormat(typed(schema, "format", "text").text());
  }

  void readList(const Setting& schema, Rule& rule) {
    if (!schema.value.field("items").isList()) {
      rule.prefixItems = parts(typed(schema, "prefixItems", "any[]"), rule);
      rule.items = part(schema, "items", rule);
    } else if (draft7_) {
      rule.prefixItems = parts(schema["items"], rule);
      rule.items = part(schema, "additionalItems", rule);
    } else {
      report_.error(schema["items"], Code::BadOption, {"in JSON Schema 2020-12, 'items' is one schema"},
                    {"Use 'prefixItems', or name draft 7 in $schema."});
    }
    rule.contains = part(schema, "contains", rule);
    rule.unevaluatedItems = part(schema, "unevaluatedItems", rule);
    readRange(schema, "Items", rule.itemCount);
    readRange(schema, "Contains", rule.containsCount);
    rule.uniqueItems = typed(schema, "uniqueItems", "boolean").flag();
  }

  Rule::Property& property(Rule& rule, std::string_view name) {
    const std::uint32_t position = rule.propertyIndex.add(arena_, name);
    if (position == rule.properties.size()) rule.properties.push(arena_, {name});
    return rule.properties[position];
  }

  void readObject(const Setting& schema, Rule& rule) {
    for (const Setting& entry : typed(schema, "properties", "object").children())
      property(rule, entry.key).rule = read(entry, rule.resource);
    for (const Setting& name : typed(schema, "required", "text[]").children()) {
      if (!std::exchange(property(rule, name.text()).required, true)) ++rule.requiredCount;
    }
    for (const Setting& entry : typed(schema, "patternProperties", "object").children()) {
      SchemaPattern pattern = readPattern(entry, entry.key);
      pattern.rule = read(entry, rule.resource);
      rule.patternProperties.push(arena_, pattern);
    }
    rule.additionalProperties = part(schema, "additionalProperties", rule);
    rule.unevaluatedProperties = part(schema, "unevaluatedProperties", rule);
    rule.propertyNames = part(schema, "propertyNames", rule);
    readRange(schema, "Properties", rule.propertyCount);
    for (const auto& [keyword, type] :
         {std::pair{"dependencies", "text[]|object|boolean"}, std::pair{"dependentRequired", "text[]"},
          std::pair{"dependentSchemas", "object|boolean"}}) {
      for (const Setting& entry : typed(schema, keyword, "object").children()) {
        if (!report_.check(entry, type)) continue;
        const bool lists = entry.value.isList();
        rule.dependencies.push(arena_, {entry.key, arena_.copy(entry.pointer.text()),
                                        lists ? entry.value.items() : std::span<const Value>(),
                                        lists ? nullptr : read(entry, rule.resource)});
      }
    }
  }

  void readCombinations(const Setting& schema, Rule& rule) {
    for (const Rule* each : parts(typed(schema, "allOf", "any[]"), rule)) rule.allOf.push(arena_, each);
    rule.anyOf = parts(typed(schema, "anyOf", "any[]"), rule);
    rule.oneOf = parts(typed(schema, "oneOf", "any[]"), rule);
    rule.negated = part(schema, "not", rule);
    rule.condition = part(schema, "if", rule);
    rule.then = part(schema, "then", rule);
    rule.otherwise = part(schema, "else", rule);
  }

  void settle(Rule& rule) const {
    rule.combines = links_.isDynamic() || rule.allOf.size() > 0 || !rule.anyOf.empty() ||
                    !rule.oneOf.empty() || rule.negated != nullptr || rule.condition != nullptr ||
                    rule.dependencies.size() > 0 || rule.unevaluatedItems != nullptr ||
                    rule.unevaluatedProperties != nullptr;
    if (rule.combines || rule.enumerates) return;
    int open = kinds::kList | kinds::kObject;
    if (rule.whole || rule.bounds.size() > 0 || rule.multipleOf.isNumber()) open |= kinds::kNumber;
    if (!rule.length.has(0) || !rule.length.has(UINT64_MAX) || rule.pattern.regex != nullptr ||
        rule.format != nullptr)
      open |= kinds::kText;
    rule.settled = static_cast<Kinds>(rule.kinds & ~open);
  }

  Arena& arena_;
  Workspace workspace_;
  Report& report_;
  SchemaLinks links_;
  CompiledSchema compiled_;
  bool draft7_ = false;
  std::vector<Rule*> rules_;
  /// The rules' pointers.
  KeyIndex places_;
};

}  // namespace

CompiledSchema readSchema(Arena& arena, const Limits& limits, Report& report, const Setting& schema) {
  return SchemaReader(arena, limits, report).readAll(schema);
}

}  // namespace fieldwright
