#include "steps/moves.hpp"

#include <algorithm>

#include "mapping/plan.hpp"
#include "steps/paths.hpp"
#include "value/member_finder.hpp"
#include "value/operations.hpp"

namespace fieldwright {

FW_COLD std::size_t Moves::add(Compiler& compiler, const Setting& where, Path from, Path to) {
  Arena& arena = compiler.arena();
  const auto number = static_cast<std::uint32_t>(moves_.size());
  Branch* branch = &root_;
  for (const Value& step : from) {
    const std::uint32_t position = branch->index.add(arena, arena.copy(pathText({&step, 1})));
    if (position == branch->children.size())
      branch->children.push_back({.step = step, .probe = compiler.plan.probeCount++});
    branch = &branch->children[position];
  }
  // Only the first move from a place takes the value out.
  if (!from.empty() && branch->move == kNoMove) branch->move = number;
  if (const std::uint32_t known = targets_.size();
      !to.empty() && targets_.add(arena, arena.copy(pathText(to))) < known) {
    compiler.report.error(where, "repeated_key", {"two values would be written to ", pathText(to)});
  }
  compiler.entersPath(from);
  compiler.entersPath(to);
  moves_.push_back({std::move(from), std::move(to), compiler.siteOf(where), compiler.plan.probeCount++});
  return number;
}

FW_COLD void Moves::finish() {
  markInPlace(root_, false);
}

FW_COLD void Moves::markInPlace(const Branch& branch, bool parentMoves) {
  if (branch.move != kNoMove) {
    Move& move = moves_[branch.move];
    const bool sameParent = move.to.size() == move.from.size() &&
                            startsWith(move.to, PathView(move.from).first(move.from.size() - 1));
    const bool keysOnly = sameParent && move.to.back().isText() && move.from.back().isText();
    move.inPlace = !parentMoves && sameParent && (keysOnly || startsWith(move.to, move.from));
  }
  for (const Branch& child : branch.children) markInPlace(child, parentMoves || branch.move != kNoMove);
}

void Moves::apply(Context& context, Value* values) const {
  const Edited rest = take(context, root_, context.record, values);
  if (rest.changed) context.record = rest.value.isMissing() ? Value::object(nullptr, 0) : rest.value;
  for (std::size_t number = 0; number < moves_.size(); ++number) {
    const Move& move = moves_[number];
    if (move.inPlace || move.to.empty() || values[number].isMissing()) continue;
    context.site = &move.site;
    if (warnsOfOverwriting && !readPath(context.record, move.to).isAbsent()) noteOverwriting(context, move);
    context.record = writePath(context, context.record, move.to, values[number]);
  }
}

Moves::Edited Moves::take(Context& context, const Branch& branch, const Value& value, Value* values) const {
  Edited edited{value};
  if (!branch.children.empty()) {
    if (value.hasMembers()) edited = editMembers(context, branch, value, values);
    const auto byIndex = [](const Branch& child) { return !child.step.isText(); };
    if (std::any_of(branch.children.begin(), branch.children.end(), byIndex)) {
      const Edited items = editItems(context, branch, edited.value, values);
      if (items.changed) edited = items;
    }
  }
  if (branch.move == kNoMove) return edited;
  Value& moved = values[branch.move];
  if (moved.isMissing()) moved = edited.value;
  return {moves_[branch.move].inPlace ? moved : Value(), true};
}

Moves::Edited Moves::editMembers(Context& context, const Branch& branch, const Value& parent,
                                 Value* values) const {
  const std::span<const Member> existing = parent.members();
  MemberFinder finder(context.arena, existing);
  Member* members = nullptr;
  auto* positions = context.arena.allocate<std::size_t>(branch.children.size());
  for (const Branch& child : branch.children) {
    std::size_t& position = positions[&child - branch.children.data()];
    position = child.step.isText() ? finder.find(child.step.asText(), context.probes[child.probe].position)
                                   : existing.size();
    if (position == existing.size()) continue;
    const Edited edited = take(context, child, existing[position].value, values);
    if (!edited.changed) continue;
    if (members == nullptr) members = copyItems(context.allocateMembers(existing.size()), existing);
    members[position].value = edited.value;
    if (child.move != kNoMove && moves_[child.move].inPlace)
      members[position].key = moves_[child.move].to.back();
  }
  if (members == nullptr) return {parent};

  // A field that still has a name which another was given is overwritten.
  for (const Branch& child : branch.children) {
    const std::size_t position = positions[&child - branch.children.data()];
    if (position == existing.size() || child.move == kNoMove || !moves_[child.move].inPlace) continue;
    const Move& move = moves_[child.move];
    const std::string_view name = move.to.back().asText();
    const std::size_t taken = finder.find(name, context.probes[move.probe].position);
    if (taken == existing.size() || taken == position || members[taken].name() != name) continue;
    if (warnsOfOverwriting && !members[taken].value.isAbsent()) noteOverwriting(context, move);
    members[taken].value = Value();
  }
  const Member* end = std::remove_if(members, members + existing.size(),
                                     [](const Member& member) { return member.value.isMissing(); });
  if (prune && end == members) return {Value(), true};
  return {withMembers(context, parent, {members, static_cast<std::size_t>(end - members)}), true};
}

[[gnu::noinline]] Moves::Edited Moves::editItems(Context& context, const Branch& branch, const Value& parent,
                                                 Value* values) const {
  const std::span<const Value> existing = itemsOf(parent);
  Value* items = copyItems(context.allocateItems(existing.size()), existing);
  bool changed = false;
  for (const Branch& child : branch.children) {
    if (child.step.isText()) continue;
    const std::size_t first = child.step.isNull() ? 0 : positionOf(child.step.coefficient(), existing.size());
    for (std::size_t position = first;
         position < existing.size() && (position == first || child.step.isNull()); ++position) {
      if (items[position].isMissing()) continue;
      const Edited edited = take(context, child, items[position], values);
      items[position] = edited.value;
      changed = changed || edited.changed;
    }
  }
  if (!changed) return {parent};
  if (!parent.isList()) return {items[0], true};
  const Value* end =
      std::remove_if(items, items + existing.size(), [](const Value& item) { return item.isMissing(); });
  const auto size = static_cast<std::size_t>(end - items);
  if (prune && size == 0) return {Value(), true};
  return {
      parent.form() == Form::Repeated && size > 1 ? Value::repeated(items, size) : Value::list(items, size),
      true};
}

FW_COLD void Moves::noteOverwriting(Context& context, const Move& move) const {
  Probe& probe = context.probes[move.probe];
  if (probe.found) return;
  probe.found = true;
  Diagnostic warning = makeWarning("overwritten", {"this step overwrote the value of ", pathText(move.to)},
                                   {"Rename that field too, or remove it first."});
  move.site.locate(warning);
  context.warnOnce(std::move(warning));
}

}  // namespace fieldwright
