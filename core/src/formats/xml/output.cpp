#include "formats/formats.hpp"

namespace fieldwright {

const OutputSpec kXmlOutput{.name = "xml"};

}  // namespace fieldwright
