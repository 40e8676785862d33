#include "formats/table/total_row.hpp"

#include <utility>

#include "text/casing.hpp"

namespace fieldwright {

bool isLabelledTotal(std::string_view row, char delimiter) {
  static constexpr std::string_view kLabels[] = {"total", "totals", "grand total", "sum", "summe", "gesamt"};
  const char* const begin = row.data() + (row.starts_with('"') ? 1 : 0);
  const char* end = findByte(begin, endOf(row), delimiter);
  while (end > begin && (end[-1] == '"' || end[-1] == ':' || end[-1] == ' ')) --end;
  for (const std::string_view label : kLabels) {
    if (sameIgnoringAsciiCase(between(begin, end), label)) return true;
  }
  return false;
}

void warnOfTotalRow(Context& context, std::string_view pointer, Position position) {
  Diagnostic warning =
      makeDiagnostic(Code::TotalRow, {"the last row is labelled as a total, but was read as a record"},
                     {"Set the input's `skipFooter` to 1 to leave it out, or to 0 to keep it."}, position);
  warning.pointer = pointer;
  context.warnOnce(std::move(warning));
}

}  // namespace fieldwright
