#include "formats/xml/content.hpp"

namespace fieldwright {

std::string_view xmlContentText(Workspace& /*workspace*/, const XmlElement& element) {
  return element.text;
}

}  // namespace fieldwright
