// JSON Schema 2020-12 and draft 7. All of this folder is in the second module.
#pragma once

#include <memory>

#include "tree/describer.hpp"

namespace fieldwright {

/// For `Registry::compileSchema`.
std::shared_ptr<const Contract> compileSchema(Describer& describer, const Setting& schema);

}  // namespace fieldwright
