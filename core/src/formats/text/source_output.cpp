#include "formats/formats.hpp"

namespace fieldwright {

const OutputSpec kSourceOutput{.name = "source"};

}  // namespace fieldwright
