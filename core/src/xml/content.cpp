#include "xml/content.hpp"

#include "xml/tree.hpp"

namespace fieldwright {

std::string_view xmlContentText(Workspace& workspace, const XmlElement& element) {
  if (!element.text.empty() || element.innerXml.empty()) return element.text;
  pugi::xml_document tree;
  parseInnerXml(workspace, element, tree);
  TextBuilder text(workspace);
  // A search that never succeeds walks every node in document order, without recursion.
  tree.find_node([&](pugi::xml_node node) {
    text.append(node.value());
    return false;
  });
  return text.view();
}

}  // namespace fieldwright
