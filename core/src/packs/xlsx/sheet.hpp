#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "packs/xlsx/part.hpp"
#include "packs/xlsx/workbook.hpp"

namespace fieldwright {

/// Goes through a sheet's rows. Several may be at different places in one sheet.
class XlsxRows {
 public:
  XlsxRows(Context& context, const XlsxWorkbook& workbook, const XlsxWorkbook::Sheet& sheet);

  /// Moves to the next row that is not blank and has a number above `after`; false at the end.
  bool next(std::uint64_t after = 0);

  /// From 1, as the sheet shows it.
  std::uint64_t number = 0;
  /// Text, from column A to the last cell that is not empty. It lasts until the next row.
  std::vector<Value> cells;
  bool hidden = false;
  /// The columns, from 1, of the formulas whose results were not saved.
  std::vector<std::size_t> unsavedFormulas;
  /// A formula is wholly the sum of a range above it in its own column.
  bool sumsRowsAbove = false;
  /// The formulas that are wholly the sum of a table's column, as `SUBTOTAL(109,Sales[Amount])` is.
  struct NamedSum {
    /// The formula's, from 1.
    std::size_t column;
    std::string_view summed;
  };
  std::vector<NamedSum> namedSums;

  /// Whether that cell, from 0, is stored as a number and does not show a date or time.
  [[nodiscard]] bool isNumber(std::size_t column) const;

 private:
  /// The attributes `r`, `s` and `t` of a cell, as written.
  struct Attributes {
    std::string_view reference;
    std::string_view style;
    std::string_view type;
  };
  enum class Type : std::uint8_t { Number, SharedString, String, Boolean, IsoTime };

  bool enterRow();
  void passToSimilarRow();
  void readRow();
  bool readPlainCell();
  void readCell();
  void readFormula(std::string_view formula);
  void startCell(const Attributes& attributes);
  [[nodiscard]] Value valueOf(std::string_view stored);
  [[nodiscard]] Value escapedString(std::string_view stored);
  void setCell(const Value& text);

  Context& context_;
  const XlsxWorkbook& workbook_;
  XlsxPart part_;
  bool ended_;
  /// What follows the number in the start tag of the open row; empty if it does not begin with that.
  std::string restOfRowTag_;
  /// The number of a row whose start tag has been passed already.
  std::optional<std::uint32_t> enteredRow_;
  Arena arena_;
  std::uint64_t bytes_ = 0;
  /// Of the latest cell; its column counts from 1.
  std::size_t column_ = 0;
  Type type_ = Type::Number;
  const XlsxFormat* format_ = nullptr;
};

struct XlsxCellPlace {
  /// Both count from 1, and are 0 if the text does not have them.
  std::size_t column = 0;
  std::uint64_t row = 0;
};
struct XlsxRange {
  XlsxCellPlace first;
  XlsxCellPlace last;
};
/// From `B2:$C$9`. Nothing if the text is no such range.
std::optional<XlsxRange> readXlsxRange(std::string_view text);

/// `C7`. Both count from 1.
std::string xlsxCellName(std::size_t column, std::uint64_t row);

}  // namespace fieldwright
