#include "formats/xml/element_writer.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/utf8.hpp"
#include "number/number.hpp"
#include "xml/characters.hpp"
#include "xml/tree.hpp"

namespace fieldwright {
namespace {

/// The name of the elements for a list that has no name of its own.
constexpr std::string_view kItem = "item";
constexpr std::string_view kXmlnsPrefix = "xmlns:";

/// The usual name: ASCII, and without a prefix.
bool isPlainName(std::string_view name) {
  return !name.empty() && xmlNameByte(name[0]) == XmlNameByte::Start &&
         std::all_of(name.begin(), name.end(),
                     [](char byte) { return xmlNameByte(byte) >= XmlNameByte::Inner; });
}

bool isAttributeKey(std::string_view key) {
  return key.starts_with('@');
}

/// Null is left out, but a nil element that was carried along keeps its attributes.
bool isLeftOut(const Value& value) {
  return value.isAbsent() && !value.hasMembers();
}

constexpr std::size_t kItemsFetched = 16;

/// The nodes of a large tree lie far apart. Touching several at once waits for memory only once.
void fetchAhead(std::span<const Value> items) {
  for (const Value& item : items) {
    if (!item.isObject() || item.form() != Form::Direct || item.members().empty()) continue;
    const auto* bytes = reinterpret_cast<const volatile char*>(item.members().data());
    [[maybe_unused]] const int touched = bytes[0] + bytes[item.members().size_bytes() - 1];
  }
}

/// A carried element with both text and child elements, whose order only its markup tells.
bool isMixed(const Value& value) {
  if (value.form() != Form::Element || !value.asElement().text.empty()) return false;
  const std::span<const Member> members = value.members();
  return !members.empty() && members.back().name() == kXmlTextField;
}

}  // namespace

FW_COLD bool isQualifiedXmlName(std::string_view name) {
  const std::string_view prefix = xmlPrefixOf(name);
  return prefix.empty() ? isXmlPrefix(name)
                        : isXmlPrefix(prefix) && isXmlPrefix(name.substr(prefix.size() + 1));
}

XmlElementWriter::XmlElementWriter(Context& context, Buffer& out, unsigned indent, Members rootAttributes)
    : context_(context), out_(out), start_(out.size()), indent_(indent), rootAttributes_(rootAttributes) {}

FW_COLD void XmlElementWriter::openRoot(std::string_view name) {
  out_.push('<');
  writeName(name);
  writeAttributes(rootAttributes_, {});
  outermostTagEnd_ = out_.size();
  declareBorrowed();
}

void XmlElementWriter::writeRecord(std::string_view name, const Value& value) {
  level_ = 1;
  writeElement(name, value);
  declareBorrowed();
}

void XmlElementWriter::writeDocument(std::string_view name, const Value& value) {
  writeElement(name, value, rootAttributes_);
  declareBorrowed();
}

void XmlElementWriter::writeElement(std::string_view name, const Value& value, Members extraAttributes) {
  context_.spend(1);
  const bool contains = value.isList() || value.isObject();
  if (contains) context_.checkDepth(depth_ + 1);
  const std::size_t outerDeclared = declared_.size();
  const Members members = value.hasMembers() ? value.members() : Members();
  for (const Member& member : members) {
    if (isAttributeKey(member.name()) && !member.value.isAbsent()) declare(member.name().substr(1));
  }
  if (level_ > 0) startLine();
  out_.push('<');
  writeName(name);
  writeAttributes(members, extraAttributes);
  if (depth_ == 0) outermostTagEnd_ = out_.size();
  out_.push('>');

  const std::size_t contentStart = out_.size();
  ++depth_;
  ++level_;
  const bool onLines = writeContent(name, value);
  --depth_;
  --level_;
  if (onLines && out_.size() != contentStart) startLine();
  endElement(name, contentStart);
  declared_.resize(outerDeclared);
}

void XmlElementWriter::endElement(std::string_view name, std::size_t contentStart) {
  const bool empty = out_.size() == contentStart;
  char* to = out_.reserve(name.size() + 3);
  if (empty) {
    to[-1] = '/';
  } else {
    to = copyBytes(copyBytes(to, "</", 2), name.data(), name.size());
  }
  *to = '>';
  out_.advanceTo(to + 1);
  if (out_.size() - start_ > context_.limits.recordBytes)
    failLimit(Limit::RecordBytes, context_.limits.recordBytes, "the record as XML");
}

void XmlElementWriter::writeField(std::string_view name, const Value& value) {
  if (!value.isList()) {
    if (!isLeftOut(value)) writeElement(name, value);
    return;
  }
  context_.spend(value.items().size());
  const std::span<const Value> items = value.items();
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (at % kItemsFetched == 0) fetchAhead(items.subspan(at, std::min(kItemsFetched, items.size() - at)));
    if (!isLeftOut(items[at])) writeElement(name, items[at]);
  }
}

/// Of two attributes with one name, the element's own wins.
void XmlElementWriter::writeAttributes(Members members, Members extra) {
  for (const Member& member : extra) {
    const std::size_t own = findMember(members, member.name());
    if (own == members.size() || members[own].value.isAbsent())
      writeAttribute(member.name().substr(1), member.value);
  }
  for (const Member& member : members) {
    if (isAttributeKey(member.name())) writeAttribute(member.name().substr(1), member.value);
  }
}

void XmlElementWriter::writeAttribute(std::string_view name, const Value& value) {
  if (value.isAbsent()) return;
  out_.push(' ');
  if (name.starts_with(kXmlnsPrefix) && isQualifiedXmlName(name)) {
    if (value.isText() && value.asText().empty())
      failRecord(Code::Unwritable, {"the declaration '", name, "' has no URI"});
    appendShort(out_, name);
  } else {
    writeName(name);
  }
  appendShort(out_, "=\"");
  writeScalar(name, value, true);
  out_.push('"');
}

bool XmlElementWriter::writeContent(std::string_view name, const Value& value) {
  if (value.isList()) {
    writeField(kItem, value);
    return true;
  }
  if (!value.isObject()) {
    writeScalar(name, value, false);
    return false;
  }
  if (!isMixed(value)) return writeMembers(name, value.members());
  pugi::xml_document tree;
  parseInnerXml(context_, value.asElement(), tree);
  writeNodes(tree);
  return false;
}

bool XmlElementWriter::writeMembers(std::string_view name, Members members) {
  context_.spend(members.size());
  const unsigned outerIndent = indent_;
  if (indent_ != 0) {
    const std::size_t text = findMember(members, kXmlTextField);
    if (text < members.size() && !members[text].value.isAbsent()) indent_ = 0;
  }
  for (const Member& member : members) {
    const std::string_view key = member.name();
    if (sameBytes(key, kXmlTextField)) {
      writeScalar(name, member.value, false);
    } else if (!isAttributeKey(key)) {
      writeField(key, member.value);
    }
  }
  return std::exchange(indent_, outerIndent) != 0;
}

/// Mixed content, in its order and with its names as the input wrote them.
FW_COLD void XmlElementWriter::writeNodes(pugi::xml_node parent) {
  context_.checkDepth(depth_++);
  for (pugi::xml_node node = parent.first_child(); node; node = node.next_sibling()) {
    if (node.type() != pugi::node_element) {
      writeScalar(kXmlTextField, Value::text(node.value()), false);
      continue;
    }
    const std::size_t outerDeclared = declared_.size();
    for (const pugi::xml_attribute attribute : node.attributes()) declare(attribute.name());
    out_.push('<');
    writeName(node.name());
    for (const pugi::xml_attribute attribute : node.attributes())
      writeAttribute(attribute.name(), Value::text(attribute.value()));
    out_.push('>');
    const std::size_t contentStart = out_.size();
    writeNodes(node);
    endElement(node.name(), contentStart);
    declared_.resize(outerDeclared);
  }
  --depth_;
}

void XmlElementWriter::writeScalar(std::string_view field, const Value& value, bool inAttribute) {
  if (value.isText()) {
    context_.spendBytes(value.asText().size());
    const char* refused =
        appendXmlEscaped(value.asText(), inAttribute ? XmlPlace::Attribute : XmlPlace::Text, out_);
    if (refused == nullptr) return;
    failRecord(Code::Unwritable,
               {"'", field, "' has the character ", codePointName(nextCodePoint(refused)),
                ", which XML cannot hold"},
               {"Take it out with replaceRegex(), or write the text with base64Encode()."});
  }
  if (value.isNumber()) return writeNumber(value, out_);
  if (value.isBoolean()) return out_.append(value.asBoolean() ? "true" : "false");
  if (value.isAbsent()) return;
  failRecord(Code::Unwritable,
             {inAttribute ? "the attribute '" : "the #text of '", field, "' is ",
              value.isList() ? "a list" : "an object", ", but XML takes only text there"},
             {"Make it text with join() or toJson(), or write it as an element."});
}

void XmlElementWriter::writeName(std::string_view name) {
  if (!isPlainName(name)) {
    if (!isQualifiedXmlName(name)) {
      failRecord(
          Code::Unwritable, {"the field '", name, "' does not have a name that XML can hold"},
          {"Rename it. An XML name starts with a letter or '_', and goes on with letters, digits, '_', "
           "'-' or '.'."});
    }
    requirePrefixOf(name);
  }
  appendShort(out_, name);
}

void XmlElementWriter::startLine() {
  if (indent_ == 0) return;
  const std::uint64_t spaces = std::uint64_t{indent_} * level_;
  context_.checkBytes(spaces);
  const auto size = static_cast<std::size_t>(spaces);
  out_.push('\n');
  char* to = out_.reserve(size);
  std::memset(to, ' ', size);
  out_.advanceTo(to + size);
}

void XmlElementWriter::declare(std::string_view attribute) {
  if (attribute.starts_with(kXmlnsPrefix)) declared_.push_back(attribute.substr(kXmlnsPrefix.size()));
}

FW_COLD void XmlElementWriter::requirePrefixOf(std::string_view name) {
  const std::string_view prefix = xmlPrefixOf(name);
  if (prefix.empty() || prefix == "xml") return;
  const auto& input = context_.inputNamespaces;
  context_.spend((declared_.size() + rootAttributes_.size() + input.size()) / 4);
  for (const std::string_view declared : declared_) {
    if (sameBytes(declared, prefix)) return;
  }
  for (const Member& member : rootAttributes_) {
    const std::string_view attribute = member.name().substr(1);
    if (attribute.starts_with(kXmlnsPrefix) && sameBytes(attribute.substr(kXmlnsPrefix.size()), prefix))
      return;
  }
  for (std::size_t index = 0; index < input.size(); ++index) {
    if (!sameBytes(input[index].first, prefix)) continue;
    if (std::find(borrowed_.begin(), borrowed_.end(), index) == borrowed_.end()) borrowed_.push_back(index);
    return;
  }
  failRecord(Code::Unwritable, {"the prefix of '", name, "' is not declared"},
             {"Give the URI of '", prefix, "' under the output's 'namespaces'."});
}

/// Which prefixes are needed is only known at the end, so their declarations are moved into the start tag.
FW_COLD void XmlElementWriter::declareBorrowed() {
  if (borrowed_.empty()) return;
  Buffer& declarations = context_.scratch;
  declarations.clear();
  for (const std::size_t index : borrowed_) {
    const auto& [prefix, uri] = context_.inputNamespaces[index];
    for (const std::string_view part : Parts{" ", kXmlnsPrefix, prefix, "=\""}) declarations.append(part);
    appendXmlEscaped(uri, XmlPlace::Attribute, declarations);
    declarations.push('"');
  }
  const std::size_t size = declarations.size();
  const std::size_t tail = out_.size() - outermostTagEnd_;
  out_.advanceTo(out_.reserve(size) + size);
  char* gap = out_.data() + outermostTagEnd_;
  std::memmove(gap + size, gap, tail);
  copyBytes(gap, declarations.data(), size);
}

}  // namespace fieldwright
