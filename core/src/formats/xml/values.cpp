#include "formats/xml/values.hpp"

#include <algorithm>
#include <bit>

#include "formats/xml/namespaces.hpp"
#include "xml/tree.hpp"

namespace fieldwright {
namespace {

/// A wide element is mostly repeats of few names, so it is not given room for all its children at once.
constexpr std::uint32_t kMostExpectedFields = 32;

/// Text that pugixml has ended with a NUL, somewhere before `limit`.
Value textAt(const char* text, const char* limit) {
  if (*text == '\0') return Value::plainText("");  // This may be pugixml's own, outside the markup.
  const char* end =
      findFirst(text, limit, [](auto byte) { return (byte < 0x20) | (byte == '"') | (byte == '\\'); });
  if (*end == '\0') return Value::plainText(between(text, end));
  return Value::text(between(text, findByte(end, limit, '\0')));
}

/// An element's own text. A run of white space beside a child element is no part of it.
class OwnText {
 public:
  void add(Workspace& workspace, const Value& piece, std::size_t mostBytes) {
    const std::string_view text = piece.asText();
    if (value_.asText().empty()) {
      value_ = piece;
      joined_ = nullptr;
      return;
    }
    const std::string_view before = value_.asText();
    if (joined_ == nullptr || before.size() + text.size() > capacity_) {
      capacity_ = std::min(mostBytes, 2 * (before.size() + text.size()));
      joined_ = workspace.arena.allocateBytes(capacity_);
      copyBytes(joined_, before.data(), before.size());
    }
    value_ = Value::text(between(joined_, copyBytes(joined_ + before.size(), text.data(), text.size())));
  }

  void endRun() {
    const std::string_view text = value_.asText();
    if (text.size() == runStart_) return;
    if (isBlank(text.substr(runStart_))) value_ = Value::text(text.substr(0, runStart_));
    runStart_ = value_.asText().size();
  }

  [[nodiscard]] const Value& value() const { return value_; }

 private:
  Value value_ = Value::plainText("");
  char* joined_ = nullptr;
  std::size_t capacity_ = 0;
  std::size_t runStart_ = 0;
};

class ValueMaker {
 public:
  ValueMaker(Workspace& workspace, const XmlFragment& fragment, const KeyIndex& lists)
      : workspace_(workspace),
        lists_(lists),
        element_(fragment.elements.data()),
        attributeRenaming_(fragment.attributeRenamings.empty() ? nullptr
                                                               : fragment.attributeRenamings.data()) {}

  Value make(std::string_view markup, XmlRole role) {
    // One copy stays as it is, for innerXml; pugixml takes the other apart.
    const std::size_t size = markup.size();
    char* copies = workspace_.arena.allocateBytes(2 * size + kBlockSize);
    char* parsed = copyBytes(copies, markup.data(), size);
    storeBytes(copyBytes(parsed, markup.data(), size), Block{});
    markup_ = copies;
    limit_ = parsed + size + kBlockSize;
    pugi::xml_document tree;
    parseCheckedXml(tree, parsed, size, XmlSpace::Keep);
    return valueOf(tree.first_child(), tree.first_child().name(), role);
  }

 private:
  Value valueOf(pugi::xml_node node, std::string_view name, XmlRole role) {
    const XmlFragment::Element& element = *element_++;
    const std::string_view inner = between(markup_ + element.innerStart, markup_ + element.innerEnd);
    if (element.fields == 0 && !element.hasChildElements && role == XmlRole::Field) {
      // References and all other markup make the text shorter than what spells it.
      const Value text = inner.empty() ? Value::plainText("") : textAt(node.first_child().value(), limit_);
      if (text.asText().size() == inner.size()) return text.asLeaf();
    }
    return compose(node, name, element, inner, role);
  }

  Value compose(pugi::xml_node node, std::string_view name, const XmlFragment::Element& element,
                std::string_view inner, XmlRole role) {
    ObjectBuilder fields(workspace_, std::min(element.fields, kMostExpectedFields) + 1);
    addAttributes(node, fields);
    const std::size_t attributeCount = fields.finish().members().size();
    const Value text = addChildren(node, element, fields);
    const bool leaf = !element.hasChildElements;
    const bool nil = element.nil && leaf && role == XmlRole::Field && isBlank(text.asText());
    if (nil && attributeCount == 1) return Value::null();
    if (!nil && !text.asText().empty()) fields.append(Value::plainText(kXmlTextField), text);

    const std::span<const Member> members = fields.finish().members();
    const Kind kind = nil ? Kind::Null : leaf && role == XmlRole::Field ? Kind::Text : Kind::Object;
    return Value::element(
        kind, workspace_.arena.make(XmlElement{members.data(), static_cast<std::uint32_t>(members.size()),
                                               leaf ? text.asText() : std::string_view(), inner, name}));
  }

  void addAttributes(pugi::xml_node node, ObjectBuilder& fields) {
    for (pugi::xml_attribute attribute = node.first_attribute(); attribute;
         attribute = attribute.next_attribute()) {
      const std::string_view name = textAt(attribute.name(), limit_).asText();
      const XmlRenaming* renaming = attributeRenaming_ != nullptr ? *attributeRenaming_++ : nullptr;
      if (isXmlnsName(name)) continue;
      // The space before the name is free to hold the key's `@`.
      char* key = const_cast<char*>(name.data()) - 1;
      *key = '@';
      gather(fields, renaming != nullptr ? renamed(name, true, *renaming) : between(key, endOf(name)),
             textAt(attribute.value(), limit_));
    }
  }

  /// Returns the element's own text.
  Value addChildren(pugi::xml_node node, const XmlFragment::Element& element, ObjectBuilder& fields) {
    OwnText text;
    for (pugi::xml_node child = node.first_child(); child; child = child.next_sibling()) {
      if (child.type() != pugi::node_element) {
        text.add(workspace_, textAt(child.value(), limit_), element.innerEnd - element.innerStart);
        continue;
      }
      text.endRun();
      std::string_view name(child.name(), element_->nameSize);
      if (element_->renaming != nullptr) name = renamed(name, false, *element_->renaming);
      gather(fields, name, valueOf(child, name, XmlRole::Field));
    }
    if (element.hasChildElements) text.endRun();
    return text.value();
  }

  std::string_view renamed(std::string_view name, bool ofAttribute, const XmlRenaming& renaming) {
    XmlNamespaces::spellField(name, ofAttribute, &renaming, workspace_.scratch);
    return workspace_.arena.copy(workspace_.scratch.view());
  }

  /// A name that comes again makes a list, whose room doubles whenever its size is a power of two.
  void gather(ObjectBuilder& fields, std::string_view name, const Value& value) {
    Value* known = fields.find(name);
    if (known == nullptr) {
      const bool listed = lists_.size() > 0 && lists_.find(name) != KeyIndex::kAbsent;
      fields.append(Value::plainText(name), listed ? Value::list(workspace_.arena.make(value), 1) : value);
      return;
    }
    const std::span<const Value> before = known->isList() ? known->items() : std::span<const Value>(known, 1);
    auto* items = const_cast<Value*>(before.data());
    if (std::has_single_bit(before.size())) {
      items = workspace_.arena.allocate<Value>(2 * before.size());
      std::copy(before.begin(), before.end(), items);
    }
    items[before.size()] = value;
    const bool listed = known->isList() && known->form() != Form::Repeated;
    *known = (listed ? Value::list : Value::repeated)(items, before.size() + 1);
  }

  Workspace& workspace_;
  const KeyIndex& lists_;
  /// The next ones in document order.
  const XmlFragment::Element* element_;
  const XmlRenaming* const* attributeRenaming_;
  const char* markup_ = nullptr;
  const char* limit_ = nullptr;
};

}  // namespace

Value xmlValueOf(Workspace& workspace, const XmlFragment& fragment, const KeyIndex& lists, XmlRole role) {
  return ValueMaker(workspace, fragment, lists).make(fragment.markup.view(), role);
}

}  // namespace fieldwright
