#include "imports/streamsets/streamsets.hpp"

namespace fieldwright {

void importStreamSets(const ImportRequest& /*request*/, MappingBuilder& /*mapping*/) {
  fail("unsupported", {"StreamSets configurations cannot be imported yet"});
}

}  // namespace fieldwright
