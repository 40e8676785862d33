#include "record/fields.hpp"

#include "record/operations.hpp"
#include "syntax/syntax.hpp"

namespace fieldwright {

namespace {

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

Value fieldOf(const Value& parent, std::string_view name) {
  return parent.isText() && name == kXmlTextField ? Value::text(parent.asText()) : parent.field(name);
}

std::span<const Member> fieldsOfLeaf(Workspace& workspace, const Value& leaf) {
  if (leaf.hasMembers()) return leaf.members();
  if (!leaf.isText() || leaf.asText().empty()) return {};
  return {workspace.arena.make(Member{Value::plainText(kXmlTextField), Value::text(leaf.asText())}), 1};
}

std::span<const Member> childrenInDocumentOrder(Workspace& workspace, const Value& parent) {
  ObjectBuilder children(workspace, parent.members().size());
  for (const Member& member : parent.members()) {
    const bool repeats =
        member.value.isList() && (member.value.form() == Form::Repeated || parent.isElement());
    for (const Value& child : repeats ? member.value.items() : std::span(&member.value, 1))
      children.append(member.key, child);
  }
  return children.finish().members();
}

void checkHoldsField(const Value& parent, std::string_view key, PathView where) {
  if (parent.isObject() || parent.isAbsent() || parent.isElement()) return;
  // Text that a step computed may be made an element too.
  if (parent.isText() && (key.starts_with('@') || key == kXmlTextField)) return;
  fail(Code::TypeMismatch,
       {where.empty() ? "the record" : pathText(where), " is ", previewValue(parent),
        ", which cannot hold the field ", printName(key)},
       {parent.isList() ? "Explode the list first, or rebuild it with map()."
                        : "Writing there would lose that value."});
}

Value elementWithFields(Workspace& workspace, const Value& original, std::span<const Member> fields) {
  const Value object = Value::object(fields.data(), fields.size());
  if (!original.isText()) return object;
  Value text = Value::plainText("");
  ObjectBuilder leaf(workspace, fields.size() + 1);
  for (const Member& member : fields) {
    if (member.name().starts_with('@')) {
      leaf.append(member.key, member.value);
    } else if (member.name() == kXmlTextField && member.value.isText()) {
      text = member.value;
    } else {
      return object;
    }
  }
  if (leaf.finish().members().empty())
    return original.isElement() ? Value::text(text.asText()).asLeaf() : text;
  if (!text.asText().empty()) leaf.append(Value::plainText(kXmlTextField), text);
  const std::span<const Member> ordered = leaf.finish().members();
  const XmlElement element{ordered.data(), static_cast<std::uint32_t>(ordered.size()), text.asText(),
                           asXmlText(workspace, text.asText()),
                           original.form() == Form::Element ? original.asElement().name : ""};
  return Value::element(Kind::Text, workspace.arena.make(element));
}

Value withItems(const Value& original, std::span<const Value> items) {
  return original.form() == Form::Repeated && items.size() > 1 ? Value::repeated(items.data(), items.size())
                                                               : Value::list(items.data(), items.size());
}

}  // namespace fieldwright
