#include "runtime/edits.hpp"

#include <algorithm>

#include "record/cells.hpp"
#include "record/fields.hpp"
#include "runtime/nodes.hpp"
#include "runtime/path_node.hpp"
#include "value/member_finder.hpp"

namespace fieldwright {

namespace {

class BuildingNode final : public Node {
 public:
  explicit BuildingNode(Edits edits) : edits_(std::move(edits)) {}
  Value evaluate(Context& context) const override { return edits_.build(context); }

 private:
  Edits edits_;
};

/// Whether it is elements that were read under that name, or under the name of those which stand there now.
FW_COLD bool isElementsNamed(const Value& value, PathView path, const Value& current) {
  while (!path.back().isText()) path = path.first(path.size() - 1);
  const auto all = [](const Value& some) { return some.isList() ? some.items() : std::span(&some, 1); };
  const auto isNamed = [](const Value& item) { return item.form() == Form::Element; };
  const std::span<const Value> there = all(current);
  const auto named = std::find_if(there.begin(), there.end(), isNamed);
  const std::span<const Value> items = all(value);
  return std::all_of(items.begin(), items.end(), [&](const Value& item) {
    return !isNamed(item) || item.asElement().name == path.back().asText() ||
           (named != there.end() && item.asElement().name == named->asElement().name);
  });
}

/// Fails unless nothing is lost when `value` takes the place of `there`.
FW_COLD void checkLanding(Context& context, const Site& site, PathView from, PathView to, const Value& value,
                          const Value& there) {
  const bool isEmpty = there.isList() ? there.items().empty() : there.isObject() && there.members().empty();
  if (isEmpty || holdsNothing(there) || equalValues(context, value, there)) return;
  const std::string target = pathText(to);
  context.site = &site;
  fail(Code::NameCollision, {"moving ", pathText(from), " to ", target, " would overwrite another value"},
       {startsWith(from, to)
            ? concat({"To replace it, write set: { ", target, ": ", pathText(from), " }."})
            : concat({"To replace it, remove ", target, " first. To keep it, rename it too."})});
}

}  // namespace

FW_COLD Edits::Branch& Edits::branchAt(Arena& arena, std::uint32_t& probes, PathView path, const Site& site,
                                       bool writes) {
  Branch* branch = &root_;
  for (std::size_t level = 0; level < path.size(); ++level) {
    const Value& step = path[level];
    const std::uint32_t position = branch->index.add(arena, arena.copy(pathText({&step, 1})));
    if (position == branch->children.size()) {
      branch->children.push_back(
          {.step = step, .probe = probes, .path = path.first(level + 1), .site = site});
      probes += 2;
    }
    (step.isText() ? branch->hasKeys : branch->hasIndexes) = true;
    branch->writes = branch->writes || writes;
    branch = &branch->children[position];
  }
  branch->writes = branch->writes || writes;
  return *branch;
}

FW_COLD void Edits::write(Arena& arena, std::uint32_t& probes, PathView path, const Site& site,
                          Source source) {
  Branch& branch = branchAt(arena, probes, path, site, true);
  branch.action = Action::Write;
  branch.source = source;
}

FW_COLD void Edits::take(Arena& arena, std::uint32_t& probes, PathView path, const Site& site,
                         std::uint32_t given, Value backAs) {
  Branch& branch = branchAt(arena, probes, path, site, false);
  branch.action = Action::Take;
  branch.source.given = given;
  branch.backAs = backAs;
}

FW_COLD bool Edits::spellAsJson(Arena& arena, JsonSelection& selection) const {
  for (const Branch& child : root_.children) {
    if (child.step.form() != Form::Plain || !child.children.empty() || child.source.keepsElements)
      return false;
    selection.add(arena, child.step, *child.source.node);
  }
  return true;
}

Edits::Edited Edits::edit(Context& context, const Branch& branch, const Value& current, Value* given) const {
  Edited edited{current};
  if (branch.action == Action::Write) {
    const Value own = written(context, branch, current, given);
    if (!own.isMissing()) edited = {own, true};
  }
  if (branch.hasKeys) {
    if (const Edited inner = editFields(context, branch, edited.value, given); inner.changed) edited = inner;
  }
  if (branch.hasIndexes) {
    if (const Edited inner = editItems(context, branch, edited.value, given); inner.changed) edited = inner;
  }
  if (branch.action != Action::Take || current.isMissing()) return edited;
  Value& taken = given[branch.source.given];
  if (taken.isMissing()) taken = edited.value;
  return {branch.backAs.isMissing() ? Value() : taken, true};
}

[[gnu::always_inline]] inline Value Edits::written(Context& context, const Branch& branch,
                                                   const Value& current, const Value* given) const {
  if (onlyAbsent && !isAbsentOrBlank(current)) return {};
  const Source& source = branch.source;
  if (source.node == nullptr) {
    const Value& value = given[source.given];
    if (!current.isMissing() && !movedFrom.empty() && !value.isMissing())
      checkLanding(context, branch.site, movedFrom, branch.path, value, current);
    return value;
  }
  const Value value = source.node->fetch(context);
  if (!value.isElement() && !value.isList()) return value;
  return source.keepsElements && isElementsNamed(value, branch.path, current)
             ? value
             : source.node->asWritten(context, value);
}

// Missing if nothing is written.
Value Edits::create(Context& context, const Branch& branch, Value* given) const {
  Member* members = context.allocateMembers(branch.children.size());
  Member* end = members;
  for (const Branch& child : branch.children) {
    if (!child.step.isText()) continue;
    const Value value =
        child.children.empty() ? written(context, child, {}, given) : edit(context, child, {}, given).value;
    if (value.isMissing()) continue;
    end->key = child.step;
    end++->value = value;
  }
  return end == members ? Value() : Value::object(members, static_cast<std::size_t>(end - members));
}

Edits::Edited Edits::editFields(Context& context, const Branch& branch, const Value& parent,
                                Value* given) const {
  if (parent.isAbsent() && !parent.hasMembers()) {
    const Value created = branch.writes ? create(context, branch, given) : Value();
    return {created, !created.isMissing()};
  }
  const std::span<const Member> before = fieldsOf(context, parent);
  MemberFinder finder(context.arena, before);
  Member* members = nullptr;
  std::size_t size = before.size();
  bool takes = false;
  for (const Branch& child : branch.children) {
    if (!child.step.isText()) continue;
    const std::string_view name = child.step.bytes();
    std::size_t position = finder.find(name, context.probes[child.probe].position);
    const bool exists = position < before.size();
    const Edited edited = exists || child.writes
                              ? edit(context, child, exists ? before[position].value : Value(), given)
                              : Edited();
    if (!edited.changed) {
      if (parent.isList()) checkKeyOfList(context, child.site, pathText(branch.path), parent, name);
      continue;
    }
    if (!exists && !parent.isObject()) {
      context.site = &child.site;
      checkHoldsField(parent, name, branch.path);
    }
    if (members == nullptr)
      members =
          copyItems(context.allocateMembers(size + (branch.writes ? branch.children.size() : 0)), before);
    if (!exists) members[position = size++].key = child.step;
    members[position].value = edited.value;
    if (!child.backAs.isMissing()) members[position].key = child.backAs;
    takes = takes || !child.writes;
  }
  if (members == nullptr) return {parent};
  if (takes) size = settleNames(context, branch, before, members);
  if (prune && size == 0) return {Value(), true};
  return {withFields(context, parent, {members, size}), true};
}

// Closes the gaps, and returns how many members are left. A field that still has a name which another was
// given makes way, if nothing is lost by that.
std::size_t Edits::settleNames(Context& context, const Branch& branch, std::span<const Member> before,
                               Member* members) const {
  MemberFinder finder(context.arena, before);
  for (const Branch& child : branch.children) {
    if (!child.backAs.isText()) continue;
    const std::string_view name = child.backAs.bytes();
    const std::size_t other = finder.find(name, context.probes[child.probe + 1].position);
    if (other == before.size() || !sameText(members[other].name(), name)) continue;
    const std::size_t own = finder.find(child.step.bytes(), context.probes[child.probe].position);
    if (own == before.size() || own == other) continue;
    Path to(child.path.begin(), child.path.end());
    to.back() = child.backAs;
    checkLanding(context, child.site, child.path, to, members[own].value, members[other].value);
    members[other].value = Value();
  }
  const auto isGone = [](const Member& member) { return member.value.isMissing(); };
  return static_cast<std::size_t>(std::remove_if(members, members + before.size(), isGone) - members);
}

// A lone value reads as a list of one, and stays lone unless an item is added.
FW_COLD Edits::Edited Edits::editItems(Context& context, const Branch& branch, const Value& parent,
                                       Value* given) const {
  const std::span<const Value> before = itemsOf(parent);
  Value* items = copyItems(context.allocateItems(before.size() + branch.children.size()), before);
  std::size_t size = before.size();
  bool changed = false;
  for (const Branch& child : branch.children) {
    if (child.step.isText()) continue;
    const bool all = child.step.isNull();
    const std::size_t first = all ? 0 : positionOf(child.step.coefficient(), size);
    for (std::size_t position = first; all ? position < size : position == first; ++position) {
      const Edited edited = edit(context, child, position < size ? items[position] : Value(), given);
      if (!edited.changed) continue;
      if (position > size) {
        context.site = &child.site;
        fail(Code::TypeMismatch, {pathText(branch.path), " is ", describeKind(parent.kind()),
                                  ", which has no place for ", pathText(child.path)});
      }
      size = std::max(size, position + 1);
      items[position] = edited.value;
      changed = true;
    }
  }
  if (!changed) return {parent};
  if (!parent.isList() && size == before.size()) return {items[0], true};
  const Value* end = std::remove_if(items, items + size, [](const Value& item) { return item.isMissing(); });
  if (prune && end == items) return {Value(), true};
  return {withItems(parent, {items, static_cast<std::size_t>(end - items)}), true};
}

FW_COLD std::unique_ptr<Node> makeBuilding(Edits edits) {
  return std::make_unique<BuildingNode>(std::move(edits));
}

}  // namespace fieldwright
