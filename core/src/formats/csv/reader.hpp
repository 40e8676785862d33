#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/format.hpp"

namespace fieldwright {

struct CsvInputOptions {
  std::optional<char> delimiter;
  /// None if the document has a header.
  std::vector<std::string_view> columns;
  std::uint64_t skipRows = 0;
  /// What the mapping reads. A reader's own projection may start out wider.
  Projection read;
};

/// `options` must outlive the reader.
std::unique_ptr<Reader> openCsvReader(const CsvInputOptions& options, const ReaderSetup& setup);

}  // namespace fieldwright
