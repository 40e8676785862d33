#include "analysis/read_columns.hpp"

#include <algorithm>

#include "analysis/flow.hpp"

namespace fieldwright {

namespace {

/// Its state is whether the record may still be the input's.
class ColumnFinder {
 public:
  ColumnFinder(const Tree& tree, const Setting& section) : tree_(tree) {
    for (const InputTree& input : tree.inputs) {
      if (&input.section != &section) continue;
      homes_.emplace_back();
      if (input.name) homes_.back().push_back(Value::text(*input.name));
    }
    for (const InputTree& reference : tree.references) {
      if (&reference.section == &section)
        reference_ = static_cast<std::size_t>(&reference - tree.references.data());
    }
  }

  ReadColumns found;

  void apply(const StepTree& step, bool& isInput) {
    readAll(step.expressions, isInput);
    if (!isInput) return;
    const Effect& effect = step.effect;
    for (const Removal& removal : effect.removes) read(removal.path, false);
    // A step in a case may not run.
    const bool always =
        !step.isConditional() && std::any_of(tree_.steps.begin(), tree_.steps.end(),
                                             [&](const StepTree& top) { return &top == &step; });
    for (const Write& write : effect.writes) {
      if (write.ifAbsent) read(write.target, false);
      if (isOfReference(*write.value)) {
        homes_.emplace_back(write.target.begin(), write.target.end());
      } else if (const Value name = columnOf(write.target); name.isText()) {
        (always && !write.ifAbsent ? written_ : mayBeWritten_).add(arena_, name.asText());
      }
    }
    if (effect.record == Effect::Record::Replaced) isInput = step.isConditional();
  }

  static void enter(const Case& /*branch*/, bool& /*isInput*/) {}
  static void merge(bool& into, bool other) { into = into || other; }
  void reach(std::size_t output, bool isInput) { readAll(tree_.outputs[output].expressions, isInput); }

  void add(std::string_view name, bool needed) {
    const std::uint32_t number = index_.add(arena_, name);
    if (number == found.columns.size()) found.columns.push_back({name});
    found.columns[number].needed |= needed;
  }

 private:
  [[nodiscard]] bool isOfReference(const Expr& expression) const {
    if (expression.type == Expr::Type::Derived && !expression.operands.empty())
      return isOfReference(*expression.operands[0]);
    return expression.type == Expr::Type::Reference && expression.slot == reference_;
  }

  void readAll(const Expressions& expressions, bool isInput) {
    for (const Expr* expression : expressions) {
      if (expression->type != Expr::Type::Path) continue;
      const Path path = expression->steps();
      const bool needed = !expression->use.optional && !expression->use.tried;
      if (isOfReference(expression->base()) && !path.empty() && path[0].isText()) {
        add(path[0].asText(), needed);
      } else if (!isInput || expression->base().type != Expr::Type::Record || !read(path, needed)) {
        continue;
      }
      found.paths.push_back(expression);
    }
  }

  bool read(PathView path, bool needed) {
    const Value name = columnOf(path);
    if (!name.isText() || written_.find(name.asText()) != KeyIndex::kAbsent) return false;
    add(name.asText(), needed && mayBeWritten_.find(name.asText()) == KeyIndex::kAbsent);
    return true;
  }

  /// Missing if the path does not lead into one of this input's records.
  [[nodiscard]] Value columnOf(PathView path) const {
    const auto same = [](const Value& a, const Value& b) {
      return a.isText() && b.isText() && a.asText() == b.asText();
    };
    for (const Path& home : homes_) {
      if (path.size() <= home.size() || !std::equal(home.begin(), home.end(), path.begin(), same)) continue;
      // A join may write a list of records.
      return path[home.size()].isText() || home.empty() ? path[home.size()]
                                                        : path[std::min(home.size() + 1, path.size() - 1)];
    }
    return {};
  }

  const Tree& tree_;
  std::size_t reference_ = SIZE_MAX;
  /// Where this input's records stand in the record that the steps see.
  std::vector<Path> homes_;
  Arena arena_;
  KeyIndex index_;
  KeyIndex written_;
  KeyIndex mayBeWritten_;
};

}  // namespace

ReadColumns readColumnsOf(const Tree& tree, const Setting& section) {
  ColumnFinder finder(tree, section);
  followRecord(finder, tree, true);
  for (const Setting& property : section["schema"]["properties"].children()) finder.add(property.key, false);
  return std::move(finder.found);
}

}  // namespace fieldwright
