#include "formats/formats.hpp"

namespace fieldwright {

const InputSpec kXmlInput{.name = "xml"};

}  // namespace fieldwright
