#include "value/path.hpp"

#include <algorithm>

#include "expression/syntax.hpp"
#include "value/operations.hpp"

namespace fieldwright {

namespace {

constexpr std::string_view kTextKey = "#text";

Value readStep(const Value& parent, const Value& step) {
  if (step.isText()) return parent.field(step.asText());
  if (!step.isNumber()) return {};
  const std::span<const Value> items = itemsOf(parent);
  const std::size_t position = positionOf(step.coefficient(), items.size());
  return position < items.size() ? items[position] : Value();
}

[[noreturn]] void failParent(const Value& parent, PathView where, Parts problem, Parts hint = {}) {
  fail("type_mismatch",
       {where.empty() ? "the record" : pathText(where), " is ", previewValue(parent), ", which ",
        concat(problem)},
       hint);
}

Value sameListAs(const Value& original, const Value* items, std::size_t size) {
  return original.form() == Form::Repeated ? Value::repeated(items, size) : Value::list(items, size);
}

// The path is known to lead somewhere. Missing if `parent` itself goes.
Value removeFrom(Workspace& workspace, const Value& parent, PathView path, bool prune) {
  if (path.empty()) return {};
  const Value& step = path.front();
  const Value child = removeFrom(workspace, readStep(parent, step), path.subspan(1), prune);
  if (step.isText()) {
    ObjectBuilder edited(workspace, parent.members().size());
    for (const Member& member : parent.members()) {
      edited.append(member.key, member.name() == step.asText() ? child : member.value);
    }
    const std::span<const Member> members = edited.finish().members();
    return prune && members.empty() ? Value() : withMembers(workspace, parent, members);
  }
  if (!parent.isList()) return child;
  const std::span<const Value> items = parent.items();
  const std::size_t position = positionOf(step.coefficient(), items.size());
  ListBuilder edited(workspace, items.size());
  for (std::size_t index = 0; index < items.size(); ++index)
    edited.push(index == position ? child : items[index]);
  return prune && edited.items().empty() ? Value()
                                         : sameListAs(parent, edited.items().data(), edited.items().size());
}

std::string_view asXmlText(Workspace& workspace, std::string_view text) {
  TextBuilder escaped(workspace, text.size());
  for (const char byte : text) {
    if (byte == '<' || byte == '>') {
      escaped.append(byte == '<' ? "&lt;" : "&gt;");
    } else {
      escaped.append(byte == '&' ? "&amp;" : std::string_view(&byte, 1));
    }
  }
  return escaped.view();
}

}  // namespace

Value readPath(const Value& root, PathView path) {
  Value value = root;
  for (const Value& step : path) value = readStep(value, step);
  return value;
}

Value writeBelow(Workspace& workspace, const Value& parent, PathView path, std::size_t level,
                 const Value& value) {
  if (level == path.size()) return value;
  const Value& step = path[level];
  const PathView where = path.first(level);
  if (step.isText()) {
    const std::span<const Member> members = membersForWriting(workspace, parent, step.asText(), where);
    const std::size_t position = findMember(members, step.asText());
    const bool exists = position < members.size();
    const std::size_t size = members.size() + (exists ? 0 : 1);
    Member* edited = workspace.allocateMembers(size);
    std::copy(members.begin(), members.end(), edited);
    if (!exists) edited[position] = {step, Value()};
    edited[position].value = writeBelow(workspace, edited[position].value, path, level + 1, value);
    return withMembers(workspace, parent, {edited, size});
  }
  const std::span<const Value> items = itemsOf(parent);
  const std::size_t position = step.isNumber() ? positionOf(step.coefficient(), items.size()) : SIZE_MAX;
  if (position > items.size())
    failParent(parent, where, {"has no place for ", pathText(path.first(level + 1))});
  const Value item =
      writeBelow(workspace, position < items.size() ? items[position] : Value(), path, level + 1, value);
  // A lone value reads as a list of one, and stays lone.
  if (!parent.isList() && position < items.size()) return item;
  const std::size_t size = std::max(items.size(), position + 1);
  Value* edited = workspace.allocateItems(size);
  std::copy(items.begin(), items.end(), edited);
  edited[position] = item;
  return sameListAs(parent, edited, size);
}

Value writePath(Workspace& workspace, const Value& root, PathView path, const Value& value) {
  workspace.checkDepth(path.size());
  return value.isMissing() ? root : writeBelow(workspace, root, path, 0, value);
}

Value removePath(Workspace& workspace, const Value& root, PathView path, bool prune) {
  workspace.checkDepth(path.size());
  if (readPath(root, path).isMissing()) return root;
  const Value rest = removeFrom(workspace, root, path, prune);
  if (!rest.isMissing()) return rest;
  return root.isList() ? Value::list(nullptr, 0) : Value::object(nullptr, 0);
}

std::span<const Member> membersForWriting(Workspace& workspace, const Value& parent, std::string_view key,
                                          PathView where) {
  if (parent.hasMembers()) return parent.members();
  if (parent.isAbsent()) return {};
  // An XML element without attributes is plain text, and may be given one.
  if (parent.isText() && (key.starts_with('@') || key == kTextKey)) {
    return {workspace.arena.make(Member{Value::plainText(kTextKey), parent}), 1};
  }
  failParent(parent, where, {"cannot hold the field ", printName(key)},
             {parent.isList() ? "Explode the list first, or rebuild it with map()."
                              : "Writing there would lose that value."});
}

Value withMembers(Workspace& workspace, const Value& original, std::span<const Member> members) {
  const Value object = Value::object(members.data(), members.size());
  if (!original.isText()) return object;
  Value text = Value::plainText("");
  ObjectBuilder leaf(workspace, members.size() + 1);
  for (const Member& member : members) {
    if (member.name().starts_with('@')) {
      leaf.append(member.key, member.value);
    } else if (member.name() == kTextKey && member.value.isText()) {
      text = member.value;
    } else {
      return object;
    }
  }
  if (leaf.finish().members().empty()) return text;
  if (!text.asText().empty()) leaf.append(Value::plainText(kTextKey), text);
  const std::span<const Member> ordered = leaf.finish().members();
  const XmlElement element{ordered.data(), static_cast<std::uint32_t>(ordered.size()), text.asText(),
                           asXmlText(workspace, text.asText())};
  return Value::element(Kind::Text, workspace.arena.make(element));
}

bool startsWith(PathView path, PathView prefix) {
  const auto sameStep = [](const Value& a, const Value& b) {
    if (a.kind() != b.kind()) return false;
    return a.isText() ? a.asText() == b.asText() : a.coefficient() == b.coefficient();
  };
  return path.size() >= prefix.size() && std::equal(prefix.begin(), prefix.end(), path.begin(), sameStep);
}

std::string pathText(PathView path) {
  std::string text = path.empty() || !path.front().isText() ? "$" : "";
  for (const Value& step : path) {
    if (step.isText()) {
      text += concat({text.empty() ? "" : ".", printName(step.asText())});
    } else {
      text += concat({"[", step.isNumber() ? std::to_string(step.coefficient()) : "*", "]"});
    }
  }
  return text;
}

}  // namespace fieldwright
