#include <algorithm>
#include <memory>
#include <utility>

#include "mapping/plan.hpp"
#include "steps/steps.hpp"
#include "steps/walk.hpp"

namespace fieldwright {
namespace {

class EachStep final : public Step {
 public:
  WalkRules rules;
  void (*run)(Walk& walk) = nullptr;
  bool filtersFailures = false;
  bool stopsOnFailure = false;

  Flow apply(Context& context, Downstream& /*downstream*/) const override {
    Walk walk(context, rules);
    try {
      run(walk);
    } catch (Failure& failure) {
      if (failure.reach == Reach::Expression && filtersFailures) {
        context.spend(kWorkOfCatching);
        return Flow::Filtered;
      }
      if (stopsOnFailure) failure.reach = Reach::Run;
      // A failure leaves the walk where it was.
      if (failure.diagnostic.code != "limit_depth" && !walk.path().empty() &&
          failure.diagnostic.code != "name_collision")
        failure.diagnostic.message = concat({pathText(walk.path()), ": ", failure.diagnostic.message});
      throw;
    }
    return Flow::Next;
  }
};

/// An option that has a meaning in some of the walks only.
struct Restriction {
  const char* option;
  std::string_view walks;
};

constexpr Restriction kRestrictions[] = {
    {"aggregate", "paths"}, {"keep", "names or paths"}, {"onCollision", "names or paths"},
    {"live", "values"},     {"testUnnamed", "names"},
};

void checkRestrictions(Report& report, const Setting& setting) {
  const std::string_view on = setting["on"].text();
  if (on != "values" && on != "names" && on != "paths") return;
  for (const Restriction& restriction : kRestrictions) {
    const Setting option = setting[restriction.option];
    const bool given = option.present() && (!option.value.isBoolean() || option.flag());
    if (given && restriction.walks.find(on) == std::string_view::npos)
      report.error(option, "bad_option", {"'", restriction.option, "' does nothing with 'on: ", on, "'"},
                   {"It is for ", restriction.walks, "."});
  }
}

bool reads(const Expression& expression, std::uint32_t slot) {
  return std::find(expression.variables.begin(), expression.variables.end(), slot) !=
         expression.variables.end();
}

Expression optionalExpression(Compiler& compiler, const Setting& setting, std::uint32_t& cost) {
  const std::size_t nodesBefore = compiler.plan.nodes.size();
  Expression expression = setting.present() ? compiler.expression(setting) : Expression();
  cost = static_cast<std::uint32_t>(compiler.plan.nodes.size() - nodesBefore);
  return expression;
}

void describeResult(Compiler& compiler, const Setting& setting) {
  compiler.readsWholeRecord();
  if (setting["on"].text() == "values") return;
  // Only the data decides where a field goes, so any may come from any other.
  compiler.columns.reset();
  Lineage::Write write = Lineage::copied({}, {}, compiler.siteOf(setting).pointer);
  write.copied = false;
  compiler.lineage.change({.writes = {std::move(write)},
                           .replaces = true,
                           .conditional = compiler.conditional || setting["keep"].flag()});
}

std::unique_ptr<Step> compileEach(Compiler& compiler, const Setting& setting) {
  checkRestrictions(compiler.report, setting);
  auto step = std::make_unique<EachStep>();
  const std::string_view on = setting["on"].text();
  step->run = on == "values" ? replaceValues : on == "names" ? renameKeys : moveLeaves;
  step->filtersFailures = setting["onFailure"].text() == "filter";
  step->stopsOnFailure = setting["onFailure"].text() == "stop";

  WalkRules& rules = step->rules;
  rules.keep = setting["keep"].flag();
  rules.overwrite = setting["onCollision"].text() == "overwrite";
  rules.live = setting["live"].flag();
  rules.testUnnamed = setting["testUnnamed"].flag();

  WalkRules::Slots& slots = rules.slots;
  slots.name = compiler.bind("name");
  slots.value = compiler.bind("value");
  slots.type = compiler.bind("type");
  slots.path = compiler.bind("path");
  slots.container = compiler.bind("container");
  const Expression where = optionalExpression(compiler, setting["where"], rules.whereCost);
  const Expression to = optionalExpression(compiler, setting["to"], rules.toCost);
  for (const std::uint32_t slot : {slots.container, slots.path, slots.type, slots.value, slots.name})
    compiler.unbind(slot);

  slots.values = compiler.bind("values");
  slots.paths = compiler.bind("paths");
  slots.target = compiler.bind("target");
  const Expression aggregate = optionalExpression(compiler, setting["aggregate"], rules.aggregateCost);
  for (const std::uint32_t slot : {slots.target, slots.paths, slots.values}) compiler.unbind(slot);
  if (to.node == nullptr) return nullptr;

  rules.where = where.node;
  rules.to = to.node;
  rules.aggregate = aggregate.node;
  rules.readsType = reads(where, slots.type) || reads(to, slots.type);
  rules.toReadsPath = reads(to, slots.path);
  rules.readsTarget = reads(aggregate, slots.target);
  for (const Expression* expression : {&where, &to, &aggregate}) {
    if (expression->node != nullptr) compiler.lineage.consult(*expression);
  }
  describeResult(compiler, setting);
  return step;
}

constexpr OptionSpec kEachOptions[] = {
    {"on!", "'values'|'names'|'paths'",
     FW_DOC("`values` replaces each leaf, `names` renames each object key, and `paths` moves each leaf.")},
    {"where", "expression", FW_DOC("Picks the fields; without it, all are picked.")},
    {"to!", "expression",
     FW_DOC("The new value, name or path (text, or a list of keys and indexes). Missing changes nothing.")},
    {"aggregate", "expression",
     FW_DOC("What each target path gets, from `$values`, their `$paths`, and `$target`, which is there now. "
            "If it gives missing, those leaves stay.")},
    {"keep", "boolean", FW_DOC("Copies instead of renaming or moving.")},
    {"onCollision", "'reject'|'overwrite'",
     FW_DOC("With `overwrite`, the last field to be renamed or moved wins. The default is `reject`.")},
    {"live", "boolean", FW_DOC("Lets expressions see the values that this step has replaced so far.")},
    {"testUnnamed", "boolean",
     FW_DOC("Evaluates `where` for list items and the record too, as StreamSets does. Having no name to "
            "change, they can only make it fail.")},
    {"onFailure", "'reject'|'filter'|'stop'",
     FW_DOC("Whether a record that fails is rejected (the default), filtered out, or ends the run.")},
};

}  // namespace

const StepSpec kEachStep{
    .verb = "each",
    .type = "options",
    .options = kEachOptions,
    .compile = compileEach,
    .doc = FW_DOC(
        "Walks every field at any depth. `where` and `to` see its `$name` (for a list's item, that of the "
        "list), `$value`, `$type`, `$path` and `$container`.",
        Example{R"j({"each":{"on":"values","where":"$type == 'string'","to":"trim($value)"}})j",
                R"({"a":"x","b":["y",3]})", R"({"a":" x ","b":[" y",3]})"},
        Example{R"j({"each":{"on":"names","to":"lower($name)"}})j", R"({"a":{"b":1}})", R"({"A":{"B":1}})"},
        Example{R"j({"each":{"on":"paths","to":"'stats.total'","aggregate":"sum($values)","keep":true}})j",
                R"({"a":1,"b":[2],"stats":{"total":3}})", R"({"a":1,"b":[2]})"}),
};

}  // namespace fieldwright
