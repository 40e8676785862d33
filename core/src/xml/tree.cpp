#include "xml/tree.hpp"

#include <new>

namespace fieldwright {

void parseCheckedXml(pugi::xml_document& tree, char* markup, std::size_t size, XmlSpace space) {
  const unsigned options = pugi::parse_fragment | pugi::parse_cdata | pugi::parse_escapes |
                           pugi::parse_wconv_attribute |
                           (space == XmlSpace::Keep ? pugi::parse_ws_pcdata : 0);
  const pugi::xml_parse_result result = tree.load_buffer_inplace(markup, size, options, pugi::encoding_utf8);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!result) failRun(Code::InvalidXml, {result.description()});
}

void parseInnerXml(Workspace& workspace, const XmlElement& element, pugi::xml_document& tree) {
  // Without a tag before it, pugixml would take a U+FEFF at the start for a byte-order mark.
  constexpr std::string_view kLead = "<!---->";
  const std::string_view inner = element.innerXml;
  const std::size_t size = kLead.size() + inner.size() + 1;
  workspace.spend(size / 4);
  char* markup = workspace.arena.allocateBytes(size);
  *copyBytes(copyBytes(markup, kLead.data(), kLead.size()), inner.data(), inner.size()) = '\0';
  parseCheckedXml(tree, markup, size, XmlSpace::Keep);
}

}  // namespace fieldwright
