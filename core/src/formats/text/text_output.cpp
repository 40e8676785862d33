#include "formats/formats.hpp"

namespace fieldwright {

const OutputSpec kTextOutput{.name = "text"};

}  // namespace fieldwright
