// rename and remove.
#include <utility>

#include "steps/moves.hpp"
#include "steps/steps.hpp"
#include "steps/watched_path.hpp"

namespace fieldwright {

namespace {

class MoveStep final : public Step {
 public:
  FW_COLD MoveStep(Planner& planner, const StepTree& step) : moves(planner, step.effect) {
    const Effect& effect = step.effect;
    for (const Removal& removal : effect.removes)
      sources.emplace_back(planner, removal.path, removal.site, effect.writes.empty());
  }

  Flow apply(Context& context, Downstream& /*downstream*/) const override {
    Value* values = moves.allocateValues(context);
    const Value before = context.record;
    moves.apply(context, values);
    const Value after = std::exchange(context.record, before);
    for (std::size_t number = 0; number < sources.size(); ++number)
      sources[number].noteRead(context, values[number]);
    context.record = after;
    return Flow::Next;
  }

  Moves moves;
  std::vector<WatchedPath> sources;
};

FW_COLD void describeRename(Describer& describer, StepTree& step) {
  Effect& effect = step.effect;
  effect.record = Effect::Record::Edited;
  KeyIndex targets;
  for (const Setting& entry : step.setting.children()) {
    if (!describer.report.check(entry, "path")) continue;
    const Site site = describer.siteOf(entry);
    const PathView from = describer.fixedPath(entry, entry.key);
    effect.removes.push_back({from, site});
    addMove(describer.report, entry, effect, targets, describer.arena(),
            {describer.fixedPath(entry, entry.text()), &describer.field(from, site), site, from, true});
  }
}

FW_COLD void describeRemove(Describer& describer, StepTree& step) {
  const Setting& setting = step.setting;
  step.effect.record = Effect::Record::Edited;
  step.effect.prunes = setting["prune"].flag();
  for (const Setting& entry : (setting.value.isObject() ? setting["paths"] : setting).oneOrMany())
    step.effect.removes.push_back({describer.path(entry, entry.text()), describer.siteOf(entry)});
}

constexpr OptionSpec kRemoveOptions[] = {
    {"paths!", "path[]", FW_DOC("What to delete.")},
    {"prune", "boolean", FW_DOC("Also delete the parents that this leaves empty.")},
};

}  // namespace

const StepSpec kRenameStep{
    .verb = "rename",
    .type = "object",
    .describe = describeRename,
    .plan = planAs<MoveStep>,
    .doc = FW_DOC("Moves values, given as `{ old: new }` paths, all at once, so a swap works. Within one "
                  "parent a field "
                  "keeps its place. Landing on a field that stays overwrites it, with a warning.",
                  Example{R"({"rename":{"TrackID":"id","pos.lat":"lat"}})",
                          R"({"id":7,"pos":{"lon":2},"lat":1})", R"({"TrackID":7,"pos":{"lat":1,"lon":2}})"}),
    .keeps = Keeps::Nothing,
};

const StepSpec kRemoveStep{
    .verb = "remove",
    .type = "path[]|path|options",
    .options = kRemoveOptions,
    .describe = describeRemove,
    .plan = planAs<MoveStep>,
    .doc = FW_DOC(
        "Deletes fields or items. A path may hold `[*]`.",
        Example{R"({"remove":["token","lines[*].cost"]})", R"({"lines":[{"sku":"a"}]})",
                R"({"token":"x","lines":[{"sku":"a","cost":4}]})"},
        Example{R"({"remove":{"paths":["a.b"],"prune":true}})", R"({"c":2})", R"({"a":{"b":1},"c":2})"}),
    .keeps = Keeps::Nothing,
};

}  // namespace fieldwright
