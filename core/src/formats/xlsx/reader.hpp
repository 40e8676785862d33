#pragma once

#include <memory>

#include "formats/table/options.hpp"
#include "formats/xlsx/workbook.hpp"
#include "runtime/format.hpp"

namespace fieldwright {

struct XlsxInputOptions {
  TableOptions table;
  XlsxSheetChoice sheet;
  char decimalMark = '.';
};

/// `options` must outlive the reader.
std::unique_ptr<Reader> openXlsxReader(const XlsxInputOptions& options, const ReaderSetup& setup);

}  // namespace fieldwright
