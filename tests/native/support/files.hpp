#pragma once

#include <string>
#include <vector>

namespace fieldwright::testing {

/// `path` is relative to the repository's root. Throws if the file cannot be read.
std::string readProjectFile(const std::string& path);

/// The files at any depth under `folder` with that extension, sorted, relative to the repository's root.
std::vector<std::string> listProjectFiles(const std::string& folder, const std::string& extension);

}  // namespace fieldwright::testing
