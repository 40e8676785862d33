#include "steps/paths.hpp"
#include "steps/steps.hpp"
#include "value/operations.hpp"

namespace fieldwright {

namespace {

class ExplodeStep final : public Step {
 public:
  ExplodeStep(WatchedPath list, Path index, bool keepEmpty)
      : list_(std::move(list)), index_(std::move(index)), keepEmpty_(keepEmpty) {}

  Flow apply(Context& context, Downstream& downstream) const override {
    const Value list = list_.read(context);
    const std::span<const Value> items = itemsOf(list);
    if (items.empty()) {
      if (!keepEmpty_) return Flow::Filtered;
      context.record = removePath(context, context.record, list_.path);
      return Flow::Next;
    }
    const Value record = context.record;
    for (std::size_t position = 0; position < items.size(); ++position) {
      const Arena::Mark beforeItem = context.arena.mark();
      context.site = &list_.site;
      Value one = writePath(context, record, list_.path, items[position]);
      if (!index_.empty())
        one = writePath(context, one, index_, Value::integer(static_cast<std::int64_t>(position)));
      downstream.emit(one);
      context.arena.rewind(beforeItem);
    }
    return Flow::Emitted;
  }

 private:
  WatchedPath list_;
  Path index_;
  bool keepEmpty_;
};

std::unique_ptr<Step> compileExplode(Compiler& compiler, const Setting& setting) {
  const Setting pathSetting = setting.value.isObject() ? setting["path"] : setting;
  Path path = compilePath(compiler, pathSetting, pathSetting.text());
  // `lines[*]` can only mean `lines` here.
  if (path.back().isNull()) path.pop_back();
  path = compileFixedPath(compiler, pathSetting, pathText(path));
  Path items = path;
  items.push_back(Value::null());
  compiler.entersPath(items);
  const bool keepEmpty = setting["keepEmpty"].flag();
  WatchedPath list(compiler, pathSetting, path, keepEmpty);
  Lineage::Change change{.writes = {Lineage::copied(path, items, list.site.pointer)},
                         .conditional = compiler.conditional};
  Path index;
  if (setting["index"].present()) {
    index = compileFixedPath(compiler, setting["index"], setting["index"].text());
    if (startsWith(path, index))
      compiler.report.error(setting["index"], "bad_option", {"the index would overwrite the item"});
    compiler.entersPath(index);
    addColumn(compiler, index);
    change.writes.push_back({.target = index, .reads = {items}, .pointer = list.site.pointer});
  }
  compiler.lineage.change(std::move(change));
  return std::make_unique<ExplodeStep>(std::move(list), std::move(index), keepEmpty);
}

constexpr OptionSpec kExplodeOptions[] = {
    {"path!", "path", FW_DOC("The list. A lone value is a list of one.")},
    {"keepEmpty", "boolean",
     FW_DOC("Keep a record that has no items, without the field; otherwise it counts as filtered.")},
    {"index", "path", FW_DOC("A field for the item's position, from 0.")},
};

}  // namespace

const StepSpec kExplodeStep{
    .verb = "explode",
    .type = "path|options",
    .options = kExplodeOptions,
    .compile = compileExplode,
    .doc = FW_DOC(
        "Makes one record per item, with the item in the list's place. If one of them is rejected, so is the "
        "input record, and none is written.",
        Example{R"({"explode":{"path":"tags","index":"i"}})",
                "{\"id\":1,\"tags\":\"a\",\"i\":0}\n{\"id\":1,\"tags\":\"b\",\"i\":1}",
                R"({"id":1,"tags":["a","b"]})"}),
    .role = StepRole::Emits,
};

}  // namespace fieldwright
