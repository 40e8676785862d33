#include <algorithm>
#include <utility>

#include "analysis/flow.hpp"
#include "formats/formats.hpp"
#include "formats/xlsx/reader.hpp"
#include "types/rows.hpp"

namespace fieldwright {
namespace {

class XlsxInput final : public InputFormat {
 public:
  explicit XlsxInput(XlsxInputOptions options) : options_(std::move(options)) {}

  [[nodiscard]] std::unique_ptr<Reader> open(const ReaderSetup& setup) const override {
    return openXlsxReader(options_, setup);
  }

 private:
  XlsxInputOptions options_;
};

/// With `isOnlySource`, any variable or parameter is taken to hold a cell.
bool mayGiveCell(const Expr& expression, const Expressions& cells, bool isOnlySource) {
  if (isOnlySource && expression.type == Expr::Type::Variable) return true;
  return std::find(cells.begin(), cells.end(), &expression) != cells.end() ||
         std::any_of(expression.operands.begin(), expression.operands.end(),
                     [&](const Expr* operand) { return mayGiveCell(*operand, cells, isOnlySource); });
}

/// Under a decimal comma `1.234` is a thousand and more, so such a mapping would be wrong without a sign.
void warnOfOtherMark(Planner& planner, const Setting& section, std::string_view mark) {
  const Tree& tree = planner.tree;
  const Expressions cells = readColumnsOf(tree, section).paths;
  const Expr* other = nullptr;
  const Expr* unmarked = nullptr;
  bool readsWithMark = mark == ".";
  for (const Expr* call : reachedExpressions(tree)) {
    if (call->type != Expr::Type::Call || call->operands.empty()) continue;
    const std::span<const Parameter> parameters = call->signature->parameters;
    if (parameters.size() < 2 || parameters[1].name != "decimalMark" ||
        !mayGiveCell(*call->operands[0], cells, tree.inputs.size() + tree.references.size() == 1))
      continue;
    if (call->operands.size() < 2) {
      if (unmarked == nullptr) unmarked = call;
    } else if (const Value& given = call->operands[1]->constant; !given.isText() || given.asText() == mark) {
      readsWithMark = true;
    } else if (other == nullptr) {
      other = call;
    }
  }
  // A call without a mark is right for whole numbers, so it counts only if no other has the mark.
  const Expr* const call = other != nullptr || readsWithMark ? other : unmarked;
  if (call == nullptr) return;
  const std::string_view read = mark == "." ? "," : ".";
  Diagnostic warning =
      makeWarning(Code::BadNumber,
                  {"this reads numbers with the decimal mark '", read,
                   "', but the workbook's numbers are given with '", mark, "'"},
                  {"Set the input's `decimalMark` to \"", read, "\", or read them with '", mark, "'."});
  call->site.locate(warning);
  planner.report.diagnostics.push_back(std::move(warning));
}

std::unique_ptr<InputFormat> compileXlsxInput(Planner& planner, const Setting& section,
                                              const Projection& projection) {
  const Setting sheet = section["sheet"];
  const std::string_view mark = section["decimalMark"].text() == "," ? "," : ".";
  XlsxInputOptions options{
      {planner, section, projection}, {{}, static_cast<std::uint64_t>(sheet.count())}, mark[0]};
  if (sheet.value.isText()) options.sheet.name = sheet.text();
  if (sheet.count(-1) == 0) planner.report.error(sheet, Code::BadOption, {"sheets are numbered from 1"});
  warnOfOtherMark(planner, section, mark);
  return std::make_unique<XlsxInput>(std::move(options));
}

constexpr OptionSpec kXlsxInputOptions[] = {
    {"sheet", "text|count", FW_DOC("A name, or a number from 1; by default the first visible sheet.")},
    {"decimalMark", "'.'|','", FW_DOC("The mark in its numbers' text, `.` by default.")},
    kColumnsOption,
    kHeaderOption,
    kSkipRowsOption,
    kSkipFooterOption,
    kRaggedOption,
    kTrimOption,
    kNullsOption,
};

}  // namespace

const InputSpec kXlsxInput{
    .name = "xlsx",
    .options = kXlsxInputOptions,
    .plan = compileXlsxInput,
    .doc = FW_DOC(
        "One sheet of an Excel workbook, with a header row. Every cell is text, as in CSV: numbers in plain "
        "digits, and dates in ISO 8601."),
    .binary = true,
    .inSecondModule = true,
    .recordType = typeOfRow,
};

}  // namespace fieldwright
