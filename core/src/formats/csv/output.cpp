#include "formats/formats.hpp"

namespace fieldwright {

const OutputSpec kCsvOutput{.name = "csv"};

}  // namespace fieldwright
