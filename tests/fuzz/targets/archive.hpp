// Builds workbooks from their XML, for the fuzz target and the tests.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fieldwright::fuzzing {

/// A zip archive of these names and contents, not compressed.
std::string zipOf(const std::vector<std::pair<std::string_view, std::string>>& files);

/// Each is what stands in the root element of that part.
struct WorkbookParts {
  std::string_view sheet;
  std::string_view strings;
  std::string_view styles;
  /// It may name the sheet above as `rId1`.
  std::string_view workbook;
};
std::string workbookOf(const WorkbookParts& parts);

}  // namespace fieldwright::fuzzing
