#include "imports/streamsets/field_mapper.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "base/spelling.hpp"
#include "functions/compat/streamsets_path.hpp"
#include "imports/expressions.hpp"
#include "record/operations.hpp"
#include "record/path.hpp"

namespace fieldwright {
namespace {

constexpr std::string_view kSettingPrefix = "fieldMapperConfig.";

struct StageOption {
  std::string_view name;
  Kind kind;
};

constexpr StageOption kOptions[] = {
    {"fieldMapperConfig.operateOn", Kind::Text},
    {"fieldMapperConfig.conditionalExpression", Kind::Text},
    {"fieldMapperConfig.mappingExpression", Kind::Text},
    {"fieldMapperConfig.aggregationExpression", Kind::Text},
    {"fieldMapperConfig.structureChangeAllowed", Kind::Boolean},
    {"fieldMapperConfig.appendListValues", Kind::Boolean},
    {"fieldMapperConfig.maintainOriginalPaths", Kind::Boolean},
    {"stageOnRecordError", Kind::Text},
    {"stageRequiredFields", Kind::List},
    {"stageRecordPreconditions", Kind::List},
};

/// The values of an option with three, the default first, and what each is called natively.
struct Choice {
  std::string_view name;
  std::string_view native;
};
using Choices = Choice[3];
constexpr Choices kModes = {{"FIELD_VALUES", "values"}, {"FIELD_NAMES", "names"}, {"FIELD_PATHS", "paths"}};
constexpr Choices kOnError = {{"TO_ERROR", "reject"}, {"DISCARD", "filter"}, {"STOP_PIPELINE", "stop"}};

/// Whether a condition coerces a value in a way that can fail.
bool canFail(const Syntax& syntax) {
  for (const std::string_view name : {"compatCompare", "compatCalculate", "compatToDouble", "compatToNumber",
                                      "compatNegate", "compatToBoolean", "compatSize"}) {
    if (syntax.type == Syntax::Type::Call && syntax.text == name) return true;
  }
  return std::any_of(syntax.children.begin(), syntax.children.end(), canFail);
}

class FieldMapperStage {
 public:
  FieldMapperStage(const ImportRequest& request, const Setting& stage, const StageSurroundings& surroundings,
                   MappingBuilder& mapping)
      : report_(request.report),
        workspace_(request.arena, request.limits),
        stage_(stage),
        hidesAttributes_(surroundings.hidesAttributes),
        mapping_(mapping),
        translator_(surroundings.constants, request.limits.depth, surroundings.exactTypes) {}

  void lower() {
    const Setting configuration = stage_["configuration"];
    if (configuration.present() && !report_.check(configuration, "object[]")) return;
    for (const Setting& entry : configuration.children()) checkEntry(entry);
    onError_ = choice(option("stageOnRecordError"), kOnError);
    for (const Setting& path : option("stageRequiredFields").children()) requireField(path);
    for (const Setting& condition : option("stageRecordPreconditions").children()) {
      if (!report_.check(condition, "text") || condition.text().empty()) continue;
      const ElValue test = translate(condition, "stageRecordPreconditions", 'b', ElScope::Record);
      require(condition, test.syntax, {"the record does not meet the precondition ", condition.text()});
    }
    translator_.readsOtherFields = false;
    walk();
  }

 private:
  [[nodiscard]] Setting option(std::string_view name) const {
    Setting setting = configured(stage_, name.starts_with("stage") ? name : concat({kSettingPrefix, name}));
    setting.key = name;
    return setting;
  }

  void checkEntry(const Setting& entry) {
    const std::string_view name = entry["name"].text();
    const Setting given = entry["value"];
    Speller speller(name);
    for (const StageOption& known : kOptions) {
      speller.consider(known.name);
      if (known.name != name) continue;
      if (!given.value.isAbsent() && given.value.kind() != known.kind)
        report_.error(given, Code::BadOption,
                      {name, " must be a ", kindName(known.kind), ", not ", previewValue(given.value)});
      return;
    }
    report_.error(entry, Code::UnknownKey, {"the Field Mapper has no option '", name, "'"}, {speller.hint()});
  }

  std::string_view choice(const Setting& setting, const Choices& choices) {
    for (const Choice& candidate : choices) {
      if (setting.text(choices[0].name) == candidate.name) return candidate.native;
    }
    report_.error(setting, Code::BadOption, {setting.key, " cannot be '", setting.text(), "'"},
                  {"It is ", choices[0].name, ", ", choices[1].name, " or ", choices[2].name, "."});
    return choices[0].native;
  }

  /// `parameter` is what the result is coerced to. After a mistake it is null.
  ElValue translate(const Setting& setting, std::string_view name, char parameter, ElScope scope,
                    char fieldSort = 'A', std::string_view fallback = {}) {
    try {
      ElValue value = translator_.translate(setting.text(fallback), scope, fieldSort);
      value.syntax = ElTranslator::coerce(parameter, value);
      return value;
    } catch (Failure& failure) {
      failure.diagnostic.message = concat({name, ": ", failure.diagnostic.message});
      Place(setting).report(report_, std::move(failure.diagnostic));
      return {{literalSyntax("null"), '0'}};
    }
  }

  void requireField(const Setting& path) {
    if (!path.value.isText() || parseStreamSetsPath(workspace_, path.text()).isMissing())
      report_.error(path, Code::BadOption, {"stageRequiredFields: ", previewValue(path.value), " is no path"},
                    {kStreamSetsPathHint});
    require(path, fill("exists(_1)", {elFieldAt(stringSyntax(path.text()))}),
            {"the record lacks the required field ", path.text()});
  }

  void require(const Setting& origin, const Syntax& test, Parts message) {
    mapping_.moveTo(origin);
    const Syntax caught = test.text == "exists" ? test : fill("try(_1, false)", {test});
    if (onError_ == "reject") {
      mapping_.step("require",
                    JsonObject().expression("that", test).text("message", concat(message)).finish());
    } else if (onError_ == "filter") {
      mapping_.step("filter", expressionJson(caught));
    } else {
      mapping_.step("require",
                    expressionJson(fill("_1 or compatStop(_2)", {caught, stringSyntax(concat(message))})));
    }
  }

  void walk() {
    const std::string_view on = choice(option("operateOn"), kModes);
    const Setting condition = option("conditionalExpression");
    const Setting target = option("mappingExpression");
    const Setting aggregation = option("aggregationExpression");
    if (target.present() && target.text().empty())
      report_.error(target, Code::BadOption, {"mappingExpression is empty"},
                    {"To leave a value as it is, write ${f:value()}."});

    JsonObject each;
    each.text("on", on);
    ElValue where{{literalSyntax("true"), 'B'}};
    if (!condition.text().empty()) where = translate(condition, condition.key, 'b', ElScope::Field);
    addCondition(each, where.syntax);
    const Syntax to = translate(target, target.key, on == "values" ? 'v' : 't', ElScope::Field, where.implied,
                                "${f:value()}")
                          .syntax;
    each.expression("to", on == "paths" ? pathFrom(to, target) : to);
    if (on == "values" && translator_.readsOtherFields) each.json("live", "true");
    // It must be valid even where it is not used.
    const Syntax aggregate =
        translate(aggregation, aggregation.key, 'v', ElScope::Aggregation, where.implied, "${fields}").syntax;
    if (on == "paths") each.expression("aggregate", aggregation.text("-").empty() ? placement() : aggregate);
    if (on != "values" && option("maintainOriginalPaths").flag()) each.json("keep", "true");
    if (on == "names") each.text("onCollision", "overwrite");
    if (on == "names" && canFail(where.syntax)) each.json("testUnnamed", "true");
    if (onError_ != "reject") each.text("onFailure", onError_);

    mapping_.moveTo(stage_);
    mapping_.step("each", each.finish());
    mapping_.blame("/each/where", condition);
    mapping_.blame("/each/to", target);
    mapping_.blame("/each/aggregate", aggregation);
  }

  void addCondition(JsonObject& each, const Syntax& test) const {
    const bool always = test.type == Syntax::Type::Literal && test.text == "true";
    const Syntax visible = fill("not startsWith($name, _1)", {stringSyntax(kStreamSetsAttributePrefix)});
    if (hidesAttributes_) {
      each.expression("where", always ? visible : fill("_1 and _2", {visible, test}));
    } else if (!always) {
      each.expression("where", test);
    }
  }

  Syntax pathFrom(const Syntax& text, const Setting& origin) {
    if (text.type == Syntax::Type::String) {
      const Value steps = parseStreamSetsPath(workspace_, text.text);
      if (steps.isList() && !steps.items().empty()) return stringSyntax(pathText(steps.items()));
      report_.warn(origin, Code::BadPath,
                   {"mappingExpression: '", text.text, "' is no field's path, so records that use it fail"},
                   {kStreamSetsPathHint});
    }
    return fill("compatPath(_1)", {text});
  }

  /// What a target gets when there is no aggregation.
  [[nodiscard]] Syntax placement() const {
    const bool appends = option("appendListValues").flag();
    const Syntax intoList = fill(appends ? "flat([$target, $values])" : "$values");
    if (!option("structureChangeAllowed").flag(true))
      return fill("if(type($target) == 'list', _1)", {intoList});
    return fill(appends ? "if(type($target) == 'list', _1, if(count($values) > 1, $values, $values[0]))"
                        : "if(type($target) == 'list' or count($values) > 1, $values, $values[0])",
                {intoList});
  }

  Report& report_;
  Workspace workspace_;
  const Setting& stage_;
  bool hidesAttributes_;
  MappingBuilder& mapping_;
  ElTranslator translator_;
  std::string_view onError_;
};

}  // namespace

Setting configured(const Setting& owner, std::string_view name) {
  Setting found{Value(), owner.pointer, {}};
  for (const Setting& entry : owner["configuration"].children()) {
    if (entry["name"].text() == name) found = entry["value"];
  }
  return found;
}

void lowerFieldMapper(const ImportRequest& request, const Setting& stage,
                      const StageSurroundings& surroundings, MappingBuilder& mapping) {
  FieldMapperStage(request, stage, surroundings, mapping).lower();
}

}  // namespace fieldwright
