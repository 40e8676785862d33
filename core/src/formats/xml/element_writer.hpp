// Writes values as XML elements. Whatever XML cannot hold rejects the record, so the output is well-formed.
#pragma once

#include <cstddef>
#include <pugixml.hpp>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/context.hpp"

namespace fieldwright {

/// Whether an element or attribute can have that name: an XML name with at most one colon, inside it.
bool isQualifiedXmlName(std::string_view name);

/// Writes one outermost element. Prefixes that it takes from the input are declared on that element.
class XmlElementWriter {
 public:
  /// `rootAttributes` are the document element's, as `@name` members.
  XmlElementWriter(Context& context, Buffer& out, unsigned indent, std::span<const Member> rootAttributes);

  /// Its start tag, without the closing `>`.
  void openRoot(std::string_view name);
  /// An element in the root, on its own line if indented.
  void writeRecord(std::string_view name, const Value& value);
  /// The document element itself.
  void writeDocument(std::string_view name, const Value& value);

 private:
  using Members = std::span<const Member>;

  void writeElement(std::string_view name, const Value& value, Members extraAttributes = {});
  void writeField(std::string_view name, const Value& value);
  void writeAttributes(Members members, Members extra);
  void writeAttribute(std::string_view name, const Value& value);
  /// Returns whether it wrote elements on lines of their own.
  bool writeContent(std::string_view name, const Value& value);
  bool writeMembers(std::string_view name, Members members);
  void writeNodes(pugi::xml_node parent);
  void writeScalar(std::string_view field, const Value& value, bool inAttribute);
  void writeName(std::string_view name);
  void endElement(std::string_view name, std::size_t contentStart);
  void startLine();

  void declare(std::string_view attribute);
  void requirePrefixOf(std::string_view name);
  void declareBorrowed();

  Context& context_;
  Buffer& out_;
  const std::size_t start_;
  /// Zero inside text, where added white space would change it.
  unsigned indent_;
  Members rootAttributes_;
  std::size_t depth_ = 0;
  std::size_t level_ = 0;
  /// Where the outermost element's attributes end.
  std::size_t outermostTagEnd_ = 0;
  /// The prefixes that open elements declare.
  std::vector<std::string_view> declared_;
  /// Indexes into `Context::inputNamespaces`.
  std::vector<std::size_t> borrowed_;
};

}  // namespace fieldwright
