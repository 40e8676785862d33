#include "support/files.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <stdexcept>

namespace fieldwright::testing {

namespace fs = std::filesystem;

std::string readProjectFile(const std::string& path) {
  std::ifstream file(fs::path(FIELDWRIGHT_ROOT) / path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::vector<std::string> listProjectFiles(const std::string& folder, const std::string& extension) {
  const fs::path root = FIELDWRIGHT_ROOT;
  std::vector<std::string> paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root / folder)) {
    if (entry.path().extension() == extension)
      paths.push_back(entry.path().lexically_relative(root).string());
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

}  // namespace fieldwright::testing
