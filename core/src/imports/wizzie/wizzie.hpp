#pragma once

#include "imports/import.hpp"
#include "imports/mapping_builder.hpp"

namespace fieldwright {

/// Lowers a Wizzie Normalizer function object, list or plan.
void importWizzie(const ImportRequest& request, MappingBuilder& mapping);

}  // namespace fieldwright
