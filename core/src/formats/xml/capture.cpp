#include "formats/xml/capture.hpp"

namespace fieldwright {
namespace {

/// Escaping an attribute again can make a tag this many times longer than it was written.
constexpr std::uint64_t kMostGrowth = 6;
/// An element takes some 150 bytes on its way to a value, so a record may have only so many that are read.
constexpr std::uint64_t kRecordBytesPerElement = 12;
constexpr std::uint64_t kElementsInAnyRecord = 32768;

}  // namespace

void XmlCapture::begin(const Projection& projection) {
  fragment_.markup.clear();
  fragment_.elements.clear();
  fragment_.attributeRenamings.clear();
  fragment_.renames = namespaces_.renames();
  open(&projection);
}

bool XmlCapture::advance() {
  for (;;) {
    if (const Open& inner = open_.back();
        !inner.wantsContent && !namespaces_.renames() && scanner_.skipLeaves(inner.projection))
      fragment_.elements[inner.element].hasChildElements = true;
    switch (scanner_.next()) {
      case XmlToken::StartTag:
        startChild();
        break;
      case XmlToken::Content:
        appendShort(fragment_.markup, scanner_.markup());
        break;
      case XmlToken::EndTag: {
        XmlFragment::Element& element = fragment_.elements[open_.back().element];
        element.innerEnd = fragment_.markup.size();
        appendShort(fragment_.markup, scanner_.markup());
        element.end = fragment_.markup.size();
        open_.pop_back();
        if (open_.empty()) return true;
        scanner_.reportContent(open_.back().wantsContent);
        break;
      }
      default:
        return false;
    }
  }
}

inline void XmlCapture::startChild() {
  const Open& parent = open_.back();
  XmlFragment::Element& element = fragment_.elements[parent.element];
  element.hasChildElements = true;
  namespaces_.enter();
  const Projection* projection = nullptr;
  if (parent.projection != nullptr) {
    projection = parent.projection->find(namespaces_.elementField());
    if (projection == nullptr) {
      scanner_.skipElement();
      return;
    }
  }
  ++element.fields;
  open(projection);
}

void XmlCapture::open(const Projection* projection) {
  if (projection != nullptr &&
      (projection->whole || projection->kept || projection->find(kXmlTextField) != nullptr))
    projection = nullptr;
  const XmlStartTag& tag = scanner_.tag();
  appendShort(fragment_.markup, scanner_.markup());
  if (fragment_.markup.size() > kMostGrowth * limits_.recordBytes + limits_.entityBytes)
    scanner_.faults().failLimit(scanner_.tagInInput(), Limit::RecordBytes, limits_.recordBytes,
                                "the element");
  if (fragment_.elements.size() > limits_.recordBytes / kRecordBytesPerElement + kElementsInAnyRecord)
    scanner_.faults().failLimit(scanner_.tagInInput(), Limit::RecordBytes, limits_.recordBytes,
                                "what is built for this record");

  XmlFragment::Element& element = fragment_.elements.emplace_back();
  element.innerStart = fragment_.markup.size();
  element.start = element.innerStart - scanner_.markup().size();
  element.nameSize = tag.name.size();
  if (namespaces_.renames()) element.renaming = namespaces_.renamingOf(tag.name, false);
  if (!tag.attributes.empty()) noteAttributes(element);

  // Whether an element is nil depends on its having no text.
  const bool wantsContent = projection == nullptr || projection->children.empty() || element.nil;
  open_.push_back({projection, fragment_.elements.size() - 1, wantsContent});
  scanner_.reportContent(wantsContent);
}

void XmlCapture::noteAttributes(XmlFragment::Element& element) {
  for (const XmlAttribute& attribute : scanner_.tag().attributes) {
    const bool declares = isXmlnsName(attribute.name);
    if (namespaces_.renames()) {
      fragment_.attributeRenamings.push_back(declares ? namespaces_.renamingOfUri(attribute.value)
                                                      : namespaces_.renamingOf(attribute.name, true));
    }
    element.declares |= declares;
    if (declares) continue;
    ++element.fields;
    element.nil |= namespaces_.isNil(attribute);
  }
}

}  // namespace fieldwright
