// rename and remove.
#include <algorithm>
#include <utility>

#include "steps/moves.hpp"
#include "steps/paths.hpp"
#include "steps/steps.hpp"

namespace fieldwright {

namespace {

class MoveStep final : public Step {
 public:
  Flow apply(Context& context, Downstream& /*downstream*/) const override {
    auto* values = context.arena.allocate<Value>(moves.size());
    std::fill_n(values, moves.size(), Value());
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

FW_COLD std::unique_ptr<Step> compileRename(Compiler& compiler, const Setting& setting) {
  auto step = std::make_unique<MoveStep>();
  step->moves.warnsOfOverwriting = true;
  Lineage::Change change{.conditional = compiler.conditional};
  for (const Setting& entry : setting.children()) {
    if (!compiler.report.check(entry, "path")) continue;
    const Path from = compileFixedPath(compiler, entry, entry.key);
    const Path to = compileFixedPath(compiler, entry, entry.text());
    compiler.readsPath(from);
    step->moves.add(compiler, entry, from, to);
    const WatchedPath& source = step->sources.emplace_back(compiler, entry, from);
    change.removes.push_back(from);
    change.writes.push_back(Lineage::copied(to, from, source.site.pointer));
  }
  step->moves.finish();
  moveColumns(compiler, change);
  compiler.lineage.change(std::move(change));
  return step;
}

FW_COLD std::unique_ptr<Step> compileRemove(Compiler& compiler, const Setting& setting) {
  auto step = std::make_unique<MoveStep>();
  step->moves.prune = setting["prune"].flag();
  Lineage::Change change{.conditional = compiler.conditional};
  for (const Setting& entry : (setting.value.isObject() ? setting["paths"] : setting).oneOrMany()) {
    const Path path = compilePath(compiler, entry, entry.text());
    step->moves.add(compiler, entry, path, {});
    step->sources.emplace_back(compiler, entry, path, true);
    change.removes.push_back(path);
  }
  moveColumns(compiler, change);
  compiler.lineage.change(std::move(change));
  return step;
}

constexpr OptionSpec kRemoveOptions[] = {
    {"paths!", "path[]", FW_DOC("What to delete.")},
    {"prune", "boolean", FW_DOC("Also delete the parents that this leaves empty.")},
};

}  // namespace

const StepSpec kRenameStep{
    .verb = "rename",
    .type = "object",
    .compile = compileRename,
    .doc = FW_DOC("Moves values, given as `{ old: new }` paths, all at once, so a swap works. Within one "
                  "parent a field "
                  "keeps its place. Landing on a field that stays overwrites it, with a warning.",
                  Example{R"({"rename":{"TrackID":"id","pos.lat":"lat"}})",
                          R"({"id":7,"pos":{"lon":2},"lat":1})", R"({"TrackID":7,"pos":{"lat":1,"lon":2}})"}),
};

const StepSpec kRemoveStep{
    .verb = "remove",
    .type = "path[]|path|options",
    .options = kRemoveOptions,
    .compile = compileRemove,
    .doc = FW_DOC(
        "Deletes fields or items. A path may hold `[*]`.",
        Example{R"({"remove":["token","lines[*].cost"]})", R"({"lines":[{"sku":"a"}]})",
                R"({"token":"x","lines":[{"sku":"a","cost":4}]})"},
        Example{R"({"remove":{"paths":["a.b"],"prune":true}})", R"({"c":2})", R"({"a":{"b":1},"c":2})"}),
};

}  // namespace fieldwright
