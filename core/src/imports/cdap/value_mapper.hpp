#pragma once

#include "imports/import.hpp"
#include "imports/mapping_builder.hpp"

namespace fieldwright {

/// Adds the steps of one ValueMapper plugin. `inputSchema` is its stage's, and may be absent.
void lowerValueMapper(const ImportRequest& request, const Setting& properties, const Setting& inputSchema,
                      MappingBuilder& mapping);

}  // namespace fieldwright
