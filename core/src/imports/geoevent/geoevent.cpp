#include "imports/geoevent/geoevent.hpp"

namespace fieldwright {

void importGeoEvent(const ImportRequest& /*request*/, MappingBuilder& /*mapping*/) {
  fail("unsupported", {"GeoEvent configurations cannot be imported yet"});
}

}  // namespace fieldwright
