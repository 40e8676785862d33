#include "imports/wizzie/wizzie.hpp"

namespace fieldwright {

void importWizzie(const ImportRequest& /*request*/, MappingBuilder& /*mapping*/) {
  fail("unsupported", {"Wizzie configurations cannot be imported yet"});
}

}  // namespace fieldwright
