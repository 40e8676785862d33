#pragma once

#include <string_view>

#include "value/value.hpp"
#include "value/workspace.hpp"

namespace fieldwright {

/// All the text inside an element, in document order, white space included.
std::string_view xmlContentText(Workspace& workspace, const XmlElement& element);

}  // namespace fieldwright
