#pragma once

#include <string_view>

#include "imports/import.hpp"

namespace fieldwright {

/// Runs the importer of a system, named as the option `system` names it. Mistakes go to the request's report.
Imported importFrom(const ImportRequest& request, std::string_view system);

}  // namespace fieldwright
