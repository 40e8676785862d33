#include "imports/import.hpp"

namespace fieldwright {

std::optional<Imported> importConfiguration(const ImportRequest& /*request*/) {
  return std::nullopt;
}

}  // namespace fieldwright
