#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/xlsx/part.hpp"
#include "formats/xlsx/workbook.hpp"

namespace fieldwright {

/// Goes through a sheet's rows. Several may be at different places in one sheet.
class XlsxRows {
 public:
  XlsxRows(Context& context, const XlsxWorkbook& workbook);

  /// Moves to the next row that is not blank and has a number above `after`; false at the end.
  bool next(std::uint64_t after = 0);

  /// From 1, as the sheet shows it.
  std::uint64_t number = 0;
  /// Text, from column A to the last cell that is not empty. It lasts until the next row.
  std::vector<Value> cells;
  /// The column, from 1, of a formula whose result was not saved; or 0.
  std::size_t unsavedFormula = 0;

 private:
  /// The attributes `r`, `s` and `t` of a cell, as written.
  struct Attributes {
    std::string_view reference;
    std::string_view style;
    std::string_view type;
  };
  enum class Type : std::uint8_t { Number, SharedString, String, Boolean, IsoTime };

  void readRow();
  bool readPlainCell();
  void readCell();
  void startCell(const Attributes& attributes);
  [[nodiscard]] Value valueOf(std::string_view stored);
  [[nodiscard]] Value escapedString(std::string_view stored);
  void setCell(const Value& text);

  Context& context_;
  const XlsxWorkbook& workbook_;
  XlsxPart part_;
  bool ended_;
  Arena arena_;
  std::uint64_t bytes_ = 0;
  /// Of the latest cell; its column counts from 1.
  std::size_t column_ = 0;
  Type type_ = Type::Number;
  XlsxFormat format_;
};

/// `C7`. Both count from 1.
std::string xlsxCellName(std::size_t column, std::uint64_t row);

}  // namespace fieldwright
