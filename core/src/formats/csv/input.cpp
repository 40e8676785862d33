#include "formats/formats.hpp"

namespace fieldwright {

const InputSpec kCsvInput{.name = "csv"};

}  // namespace fieldwright
