#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "formats/csv/dialect.hpp"
#include "formats/table/options.hpp"
#include "runtime/format.hpp"

namespace fieldwright {

struct CsvInputOptions {
  TableOptions table;
  std::optional<char> delimiter;
  CsvQuoting quoting;
  /// Empty if there are no comments.
  std::string_view comment;
};

/// `options` must outlive the reader.
std::unique_ptr<Reader> openCsvReader(const CsvInputOptions& options, const ReaderSetup& setup);

}  // namespace fieldwright
