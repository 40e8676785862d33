// A table's total fits its header, so it would be read as one more record without a sign.
#pragma once

#include <string_view>

#include "runtime/context.hpp"

namespace fieldwright {

/// Whether the first cell of a line of CSV is a word such as `Total`.
bool isLabelledTotal(std::string_view row, char delimiter);
void warnOfTotalRow(Context& context, std::string_view pointer, Position position);

}  // namespace fieldwright
