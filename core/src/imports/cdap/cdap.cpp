#include "imports/cdap/cdap.hpp"

namespace fieldwright {

void importCdap(const ImportRequest& /*request*/, MappingBuilder& /*mapping*/) {
  fail("unsupported", {"Cdap configurations cannot be imported yet"});
}

}  // namespace fieldwright
