#include "steps/nest/shape.hpp"

#include <algorithm>
#include <utility>

#include "base/key_index.hpp"
#include "mapping/plan.hpp"
#include "steps/paths.hpp"

namespace fieldwright {
namespace {

constexpr std::string_view kRepeatMark = "[]";
constexpr std::string_view kHiddenKey = "#key";

std::uint32_t sizeOf(const auto& list) {
  return static_cast<std::uint32_t>(list.size());
}

class ShapeCompiler {
 public:
  explicit ShapeCompiler(Compiler& compiler) : compiler_(compiler) {}

  std::uint32_t addLevel(const Setting& setting) {
    const std::uint32_t level = sizeOf(shape.levels);
    shape.levels.emplace_back();
    ShapeNode content = compileNode(setting, level);
    shape.levels[level].content = std::move(content);
    return level;
  }

  Shape shape;
  Lineage::Change change;

 private:
  ShapeNode compileNode(const Setting& setting, std::uint32_t level) {
    if (setting.value.isObject()) return compileObject(setting, level);
    if (setting.value.isList()) {
      compiler_.report.error(setting, "bad_option",
                             {"a shape holds expressions and further shapes, not lists"},
                             {"To make a node repeat, end its key in [], as in \"Item[]\"."});
      return {};
    }
    const Expression expression = compiler_.expression(setting);
    change.writes.push_back(Lineage::computed(path_, expression));
    return {ShapeNode::Type::Leaf, {}, addLeaf({expression.node, true}, level), {}};
  }

  ShapeNode compileObject(const Setting& setting, std::uint32_t level) {
    ShapeNode object;
    KeyIndex names;
    for (const Setting& child : setting.children()) {
      const bool repeats = child.key.ends_with(kRepeatMark);
      const std::string_view name =
          child.key.substr(0, child.key.size() - (repeats ? kRepeatMark.size() : 0));
      if (repeats && (name.empty() || name == kHiddenKey || name.ends_with(kRepeatMark)))
        compiler_.report.error(child, "bad_option", {"'", child.key, "' names no node that could repeat"});
      if (name == kHiddenKey) {
        addHiddenKey(child, level);
        continue;
      }
      if (names.find(name) != KeyIndex::kAbsent)
        compiler_.report.error(child, "name_collision",
                               {"the shape has '", name, "' both with and without []"});
      names.add(arena_, name);
      path_.push_back(classifiedText(name));
      object.children.push_back(repeats ? compileRepeat(child, level) : compileNode(child, level));
      object.children.back().key = path_.back();
      path_.pop_back();
    }
    return object;
  }

  ShapeNode compileRepeat(const Setting& setting, std::uint32_t level) {
    path_.push_back(Value::null());
    const std::uint32_t inner = addLevel(setting);
    path_.pop_back();
    std::vector<std::uint32_t>& repeats = shape.levels[level].repeats;
    repeats.push_back(inner);
    return {ShapeNode::Type::Repeat, {}, sizeOf(repeats) - 1, {}};
  }

  void addHiddenKey(const Setting& setting, std::uint32_t level) {
    const Expression expression = compiler_.targetValue(setting);
    compiler_.lineage.consult(expression);
    if (level != Shape::kRoot) {
      addLeaf({expression.node, false}, level);
      shape.levels[level].alwaysNew =
          setting.text() == "$recordNo" && expression.variables.empty() && !recordsMayShareNumbers();
      return;
    }
    compiler_.report.warn(setting, "bad_option", {"#key has no effect outside a repeating node"},
                          {"End the key of the node that should repeat in []."});
  }

  [[nodiscard]] bool recordsMayShareNumbers() const {
    const std::vector<PlannedStep>& before = compiler_.plan.steps;
    return std::any_of(before.begin(), before.end(),
                       [](const PlannedStep& step) { return step.role != StepRole::OneRecord; });
  }

  std::uint32_t addLeaf(const ShapeLeaf& leaf, std::uint32_t level) {
    shape.levels[level].leaves.push_back(sizeOf(shape.leaves));
    shape.leaves.push_back(leaf);
    return sizeOf(shape.leaves) - 1;
  }

  Compiler& compiler_;
  Arena arena_;
  Path path_;
};

}  // namespace

Shape Shape::compile(Compiler& compiler, const Setting& setting) {
  ShapeCompiler shapes(compiler);
  shapes.addLevel(setting);
  shapes.shape.pointer = compiler.siteOf(setting).pointer;

  shapes.change.replaces = true;
  shapes.change.conditional = compiler.conditional;
  compiler.lineage.change(std::move(shapes.change));
  compiler.replacesRecord();
  if (!compiler.conditional) compiler.columns.emplace();
  for (const ShapeNode& node : shapes.shape.levels[kRoot].content.children)
    addColumn(compiler, {&node.key, 1});
  return std::move(shapes.shape);
}

}  // namespace fieldwright
