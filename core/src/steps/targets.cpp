#include "steps/targets.hpp"

#include <algorithm>

#include "expression/nodes.hpp"
#include "mapping/plan.hpp"
#include "steps/paths.hpp"
#include "value/member_finder.hpp"

namespace fieldwright {

namespace {

class TargetsNode final : public Node {
 public:
  explicit TargetsNode(Targets targets) : targets_(std::move(targets)) {}
  Value evaluate(Context& context) const override { return targets_.build(context); }

 private:
  Targets targets_;
};

}  // namespace

FW_COLD Targets Targets::compile(Compiler& compiler, const Setting& setting) {
  Targets targets;
  if (setting.value.isObject()) targets.addAll(compiler, setting, {});
  return targets;
}

FW_COLD void Targets::addAll(Compiler& compiler, const Setting& setting, const Path& prefix) {
  for (const Setting& target : setting.children()) {
    Path path = prefix;
    for (const Value& step : compileFixedPath(compiler, target, target.key)) path.push_back(step);
    if (path.size() > compiler.limits().depth) {
      compiler.report.add(target, limitDiagnostic(Limit::Depth, compiler.limits().depth, "this target"));
    } else if (target.value.isObject() && !target.value.members().empty()) {
      addAll(compiler, target, path);
    } else {
      add(compiler, target, std::move(path));
    }
  }
}

FW_COLD void Targets::add(Compiler& compiler, const Setting& setting, Path path) {
  const Site site = compiler.siteOf(setting);
  Branch* branch = &root_;
  for (const Value& step : path) {
    const std::uint32_t position =
        branch->index.add(compiler.arena(), compiler.arena().copy(pathText({&step, 1})));
    if (position == branch->children.size()) {
      Branch& child = branch->children.emplace_back();
      child.step = step;
      child.path.assign(path.begin(), path.begin() + (&step - path.data()) + 1);
      child.site = site;
      child.probe = compiler.plan.probeCount++;
    }
    branch->hasIndexes = branch->hasIndexes || !step.isText();
    branch = &branch->children[position];
  }
  if (branch->value != nullptr || !branch->children.empty()) {
    compiler.report.error(setting, "repeated_key",
                          {"this would overwrite what the step has written to ", pathText(path)});
  }
  Expression expression = compiler.targetValue(setting);
  branch->value = expression.node;
  leaves_.push_back({std::move(path), std::move(expression)});
}

Value Targets::build(Context& context) const {
  const Value built = writeNew(context, root_);
  return built.isMissing() ? Value::object(nullptr, 0) : built;
}

Value Targets::writeInto(Context& context, bool onlyAbsent) const {
  const Value written = write(context, root_, context.record, onlyAbsent);
  return written.isMissing() ? context.record : written;
}

Value Targets::write(Context& context, const Branch& branch, const Value& current, bool onlyAbsent) {
  const bool evaluates = branch.value != nullptr && (!onlyAbsent || current.isAbsent());
  const Value own = evaluates ? branch.value->result(context) : Value();
  if (branch.children.empty()) return own;
  const Value& parent = own.isMissing() ? current : own;
  Value written;
  if (branch.hasIndexes) {
    written = writeOneByOne(context, branch, parent, onlyAbsent);
  } else {
    written =
        parent.isAbsent() ? writeNew(context, branch) : writeMembers(context, branch, parent, onlyAbsent);
  }
  return written.isMissing() ? own : written;
}

Value Targets::writeNew(Context& context, const Branch& branch) {
  Member* members = context.allocateMembers(branch.children.size());
  std::size_t size = 0;
  for (const Branch& child : branch.children) {
    const Value value =
        child.children.empty() ? child.value->result(context) : write(context, child, {}, false);
    if (!value.isMissing()) members[size++] = {child.step, value};
  }
  return size == 0 ? Value() : Value::object(members, size);
}

Value Targets::writeMembers(Context& context, const Branch& branch, const Value& current, bool onlyAbsent) {
  const std::span<const Member> existing =
      current.hasMembers() ? current.members() : std::span<const Member>();
  MemberFinder finder(context.arena, existing);
  Member* members = nullptr;
  std::size_t size = 0;
  for (const Branch& child : branch.children) {
    std::size_t position = finder.find(child.step.asText(), context.probes[child.probe].position);
    const bool exists = position < existing.size();
    const Value value = write(context, child, exists ? existing[position].value : Value(), onlyAbsent);
    if (value.isMissing()) continue;
    if (members == nullptr) {
      context.site = &child.site;
      const std::span<const Member> before =
          membersForWriting(context, current, child.step.asText(), branch.path);
      members = copyItems(context.allocateMembers(before.size() + branch.children.size()), before);
      size = before.size();
    }
    if (!exists) {
      // Plain text that becomes an XML element has gained a member that `existing` lacks.
      position =
          existing.empty() && current.isText() ? findMember({members, size}, child.step.asText()) : size;
      if (position == size) members[size++].key = child.step;
    }
    members[position].value = value;
  }
  return members == nullptr ? Value() : withMembers(context, current, {members, size});
}

FW_COLD Value Targets::writeOneByOne(Context& context, const Branch& branch, const Value& current,
                                     bool onlyAbsent) {
  Value written;
  for (const Branch& child : branch.children) {
    const Value value = write(context, child, readPath(current, {&child.step, 1}), onlyAbsent);
    if (value.isMissing()) continue;
    context.site = &child.site;
    written =
        writeBelow(context, written.isMissing() ? current : written, child.path, branch.path.size(), value);
  }
  return written;
}

FW_COLD std::vector<std::string_view> Targets::names() const {
  std::vector<std::string_view> names;
  names.reserve(root_.children.size());
  for (const Branch& child : root_.children) names.push_back(child.step.asText());
  return names;
}

FW_COLD std::vector<Lineage::Write> Targets::describe() const {
  std::vector<Lineage::Write> writes;
  writes.reserve(leaves_.size());
  for (const Leaf& leaf : leaves_) writes.push_back(Lineage::computed(leaf.path, leaf.expression));
  return writes;
}

FW_COLD std::unique_ptr<Node> makeTargetsNode(Targets targets) {
  return std::make_unique<TargetsNode>(std::move(targets));
}

}  // namespace fieldwright
