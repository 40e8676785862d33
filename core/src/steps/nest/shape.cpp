#include "steps/nest/shape.hpp"

#include <utility>

namespace fieldwright {
namespace {

constexpr std::string_view kRepeatMark = "[]";
constexpr std::string_view kHiddenKey = "#key";

std::uint32_t sizeOf(const auto& list) {
  return static_cast<std::uint32_t>(list.size());
}

class ShapeReader {
 public:
  ShapeReader(Describer& describer, Effect& effect) : describer_(describer), effect_(effect) {}

  std::uint32_t addLevel(const Setting& setting) {
    const std::uint32_t level = sizeOf(shape.levels);
    shape.levels.emplace_back();
    ShapeNode content = readNode(setting, level);
    shape.levels[level].content = std::move(content);
    return level;
  }

  Shape shape;

 private:
  ShapeNode readNode(const Setting& setting, std::uint32_t level) {
    if (setting.value.isObject()) return readObject(setting, level);
    if (setting.value.isList()) {
      describer_.report.error(setting, Code::BadOption,
                              {"a shape holds expressions and further shapes, not lists"},
                              {"To make a node repeat, end its key in [], as in \"Item[]\"."});
      return {};
    }
    const Expr& leaf = describer_.expression(setting, {.written = true});
    addWrite(describer_.derived("leaf(x: any) -> $x|missing", {&leaf}, leaf.site));
    return {ShapeNode::Type::Leaf, {}, addLeaf({&leaf, true}, level), {}};
  }

  void addWrite(const Expr& value) {
    effect_.writes.push_back({describer_.keep<Value>(path_), &value, value.site});
  }

  ShapeNode readObject(const Setting& setting, std::uint32_t level) {
    ShapeNode object;
    KeyIndex names;
    const std::size_t writesBefore = effect_.writes.size();
    for (const Setting& child : setting.children()) {
      const bool repeats = child.key.ends_with(kRepeatMark);
      const std::string_view name =
          child.key.substr(0, child.key.size() - (repeats ? kRepeatMark.size() : 0));
      if (repeats && (name.empty() || name == kHiddenKey || name.ends_with(kRepeatMark)))
        describer_.report.error(child, Code::BadOption,
                                {"'", child.key, "' names no node that could repeat"});
      if (name == kHiddenKey) {
        addHiddenKey(child, level);
        continue;
      }
      if (names.find(name) != KeyIndex::kAbsent)
        describer_.report.error(child, Code::NameCollision,
                                {"the shape has '", name, "' both with and without []"});
      names.add(arena_, name);
      path_.push_back(classifiedText(name));
      object.children.push_back(repeats ? readRepeat(child, level) : readNode(child, level));
      object.children.back().key = path_.back();
      path_.pop_back();
    }
    if (effect_.writes.size() == writesBefore && !path_.empty())
      addWrite(describer_.derived("node() -> object|missing", {}, describer_.siteOf(setting)));
    return object;
  }

  ShapeNode readRepeat(const Setting& setting, std::uint32_t level) {
    path_.push_back(Value::null());
    const std::uint32_t inner = addLevel(setting);
    path_.pop_back();
    std::vector<std::uint32_t>& repeats = shape.levels[level].repeats;
    repeats.push_back(inner);
    return {ShapeNode::Type::Repeat, {}, sizeOf(repeats) - 1, {}};
  }

  void addHiddenKey(const Setting& setting, std::uint32_t level) {
    const Expr& key = *effect_.consults.emplace_back(&describer_.value(setting, {}));
    if (level != Shape::kRoot) {
      addLeaf({&key, false}, level);
      shape.levels[level].alwaysNew = key.type == Expr::Type::RecordNo;
      return;
    }
    describer_.report.warn(setting, Code::BadOption, {"#key has no effect outside a repeating node"},
                           {"End the key of the node that should repeat in []."});
  }

  std::uint32_t addLeaf(const ShapeLeaf& leaf, std::uint32_t level) {
    shape.levels[level].leaves.push_back(sizeOf(shape.leaves));
    shape.leaves.push_back(leaf);
    return sizeOf(shape.leaves) - 1;
  }

  Describer& describer_;
  Effect& effect_;
  Arena arena_;
  Path path_;
};

}  // namespace

void describeShape(Describer& describer, StepTree& step) {
  ShapeReader reader(describer, step.effect);
  reader.addLevel(step.setting);
  reader.shape.pointer = describer.siteOf(step.setting).pointer;
  step.effect.record = Effect::Record::Replaced;
  step.details = std::make_unique<Shape>(std::move(reader.shape));
}

}  // namespace fieldwright
