#include "packs/xlsx/sheet.hpp"

#include <algorithm>

#include "packs/csv/table/header.hpp"
#include "text/casing.hpp"

namespace fieldwright {
namespace {

constexpr std::size_t kMostColumns = 16384;
constexpr std::size_t kDepthOfData = 2;
constexpr std::size_t kDepthOfRow = 3;
constexpr std::size_t kDepthOfCell = 4;
constexpr std::string_view kStartOfRow = "<row r=\"";

[[gnu::always_inline]] inline bool takeMarkup(const char*& at, const char* end, std::string_view markup) {
  if (between(at, end).size() < markup.size() || !sameBytes({at, markup.size()}, markup)) return false;
  at += markup.size();
  return true;
}

/// Takes the characters that need no checking or decoding, up to a quote or a tag.
[[gnu::always_inline]] inline std::string_view takePlainRun(const char*& at, const char* end) {
  const char* const start = at;
  at = findFirst(at, end, [](auto byte) {
    return (byte < 0x20) | (byte >= 0x80) | (byte == '"') | (byte == '<') | (byte == '&') | (byte == ']');
  });
  return between(start, at);
}

std::string_view withoutSpace(std::string_view text) {
  while (!text.empty() && isSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && isSpace(text.back())) text.remove_suffix(1);
  return text;
}

/// Zeros unless all of the text is a cell's name.
XlsxCellPlace readCellPlace(std::string_view text) {
  XlsxCellPlace place;
  if (text.starts_with('$')) text.remove_prefix(1);
  for (; !text.empty() && isAsciiLetter(text.front()) && place.column <= kMostColumns; text.remove_prefix(1))
    place.column = place.column * 26 + (text.front() & 0x1F);
  if (text.starts_with('$')) text.remove_prefix(1);
  place.row = xlsxIndex(text);
  return place.column == 0 || place.column > kMostColumns || place.row == UINT32_MAX ? XlsxCellPlace()
                                                                                     : place;
}

}  // namespace

FW_COLD std::optional<XlsxRange> readXlsxRange(std::string_view text) {
  const XlsxCellPlace first = readCellPlace(takeUntil(text, ":"));
  const XlsxCellPlace last = readCellPlace(text);
  return first.row == 0 || last.row == 0 ? std::nullopt : std::optional(XlsxRange{first, last});
}

FW_COLD std::string xlsxCellName(std::size_t column, std::uint64_t row) {
  std::string name = std::to_string(row);
  for (; column > 0; column = (column - 1) / 26)
    name.insert(0, 1, static_cast<char>('A' + (column - 1) % 26));
  return name;
}

FW_COLD XlsxRows::XlsxRows(Context& context, const XlsxWorkbook& workbook, const XlsxWorkbook::Sheet& sheet)
    : context_(context),
      workbook_(workbook),
      part_(context, workbook.entryOf(sheet)),
      ended_(!part_.nextChild(1, "sheetData")) {}

bool XlsxRows::next(std::uint64_t after) {
  const auto isFilled = [](const Value& cell) { return !isBlankCell(cell.bytes()); };
  while (!ended_ && enterRow()) {
    readRow();
    if (number > after && (!unsavedFormulas.empty() || std::any_of(cells.begin(), cells.end(), isFilled)))
      return true;
  }
  ended_ = true;
  part_.finish();
  return false;
}

bool XlsxRows::enterRow() {
  if (!enteredRow_) {
    if (!part_.nextChild(kDepthOfData, "row")) return false;
    enteredRow_ = xlsxIndex(part_.attribute("r"));
    const std::string_view hiding = part_.attribute("hidden");
    hidden = hiding == "1" || hiding == "true";
    const std::string_view tag = part_.startTag();
    const bool isUsual = tag.starts_with(kStartOfRow) && !tag.ends_with("/>");
    restOfRowTag_ = isUsual ? tag.substr(tag.find('"', kStartOfRow.size())) : "";
  }
  number = *enteredRow_ == UINT32_MAX || *enteredRow_ == 0 ? number + 1 : *enteredRow_;
  enteredRow_.reset();
  return true;
}

/// Nearly all rows have the start tag of the one before, but for their number. That needs no checking again.
void XlsxRows::passToSimilarRow() {
  const std::string_view xml = part_.unread();
  const char* at = xml.data();
  const char* const end = endOf(xml);
  if (restOfRowTag_.empty() || !takeMarkup(at, end, "</row>") || !takeMarkup(at, end, kStartOfRow)) return;
  const std::string_view written = takePlainRun(at, end);
  if (!takeMarkup(at, end, restOfRowTag_)) return;
  part_.pass(at);
  enteredRow_ = xlsxIndex(written);
}

void XlsxRows::readRow() {
  arena_.reset();
  cells.clear();
  bytes_ = column_ = 0;
  unsavedFormulas.clear();
  namedSums.clear();
  sumsRowsAbove = false;
  for (;;) {
    while (part_.depth() == kDepthOfRow && readPlainCell()) {
    }
    if (part_.depth() == kDepthOfRow) passToSimilarRow();
    if (enteredRow_ || !part_.nextChild(kDepthOfRow, "c")) return;
    readCell();
  }
}

/// Nearly all cells are `<c r="A1" s="1" t="s"><v>0</v></c>` or much like it. False at any other.
bool XlsxRows::readPlainCell() {
  const std::string_view xml = part_.unread();
  const char* at = xml.data();
  const char* const end = endOf(xml);
  if (!takeMarkup(at, end, "<c")) return false;
  Attributes attributes;
  while (end - at > 4 && at[0] == ' ' && at[2] == '=' && at[3] == '"') {
    std::string_view* const value = at[1] == 'r'   ? &attributes.reference
                                    : at[1] == 's' ? &attributes.style
                                    : at[1] == 't' ? &attributes.type
                                                   : nullptr;
    if (value == nullptr || value->data() != nullptr) return false;
    at += 4;
    *value = takePlainRun(at, end);
    if (!takeMarkup(at, end, "\"")) return false;
  }
  std::string_view stored;
  bool isInline = false;
  if (takeMarkup(at, end, "><v>")) {
    stored = takePlainRun(at, end);
    if (!takeMarkup(at, end, "</v></c>")) return false;
  } else if (takeMarkup(at, end, "><is><t>")) {
    stored = takePlainRun(at, end);
    isInline = true;
    if (!takeMarkup(at, end, "</t></is></c>")) return false;
  } else if (!takeMarkup(at, end, "/>")) {
    return false;
  }
  part_.pass(at);
  startCell(attributes);
  setCell(isInline ? escapedString(stored) : valueOf(stored));
  return true;
}

void XlsxRows::readCell() {
  startCell({part_.attribute("r"), part_.attribute("s"), part_.attribute("t")});
  bool hasFormula = false;
  bool hasResult = false;
  while (part_.nextChild(kDepthOfCell)) {
    if (part_.is("v")) {
      const std::string_view stored = part_.readText();
      hasResult |= type_ == Type::String || !stored.empty();
      setCell(valueOf(stored));
    } else if (part_.is("is")) {
      hasResult = true;
      setCell(Value::text(arena_.copy(part_.readString())));
    } else if (part_.is("f")) {
      hasFormula = true;
      readFormula(part_.readText());
    }
  }
  if (hasFormula && !hasResult && unsavedFormulas.size() < kMostColumns) unsavedFormulas.push_back(column_);
}

void XlsxRows::readFormula(std::string_view formula) {
  formula = withoutSpace(formula);
  while (formula.starts_with('=') || formula.starts_with('+')) formula.remove_prefix(1);
  if (!formula.ends_with(')')) return;
  formula.remove_suffix(1);
  const std::string_view function = takeUntil(formula, "(");
  const bool isSubtotal = sameIgnoringAsciiCase(function, "subtotal");
  if (!isSubtotal && !sameIgnoringAsciiCase(function, "sum")) return;
  if (isSubtotal) takeUntil(formula, ",");
  formula = withoutSpace(formula);
  if (const std::optional<XlsxRange> range = readXlsxRange(formula)) {
    sumsRowsAbove |= range->first.column == column_ && range->last.column == column_ &&
                     range->first.row < number && range->last.row < number;
  } else if (const std::size_t open = formula.find('[');
             open != std::string_view::npos && formula.ends_with(']') && namedSums.size() < kMostColumns) {
    constexpr std::size_t kLongestName = 255;
    const std::string_view name = formula.substr(open + 1, formula.size() - open - 2);
    if (name.size() <= kLongestName) namedSums.push_back({column_, arena_.copy(name)});
  }
}

bool XlsxRows::isNumber(std::size_t column) const {
  const Value& cell = cells[column];
  return cell.cell() == Cell::StoredNumber && cell.bytes().find_first_of("-:", 1) == std::string_view::npos;
}

void XlsxRows::startCell(const Attributes& attributes) {
  std::size_t column = 0;
  for (const char letter : attributes.reference) {
    if (letter == '$') continue;
    if (!isAsciiLetter(letter) || column > kMostColumns) break;
    column = column * 26 + (letter & 0x1F);
  }
  column_ = column == 0 ? column_ + 1 : column;
  if (column_ > kMostColumns)
    failDamagedWorkbook({"row ", std::to_string(number), " has a cell past column XFD"});
  const std::string_view type = attributes.type;
  const char letter = type.empty() ? 'n' : type.size() == 1 ? type[0] : '\0';
  type_ = letter == 'n'   ? Type::Number
          : letter == 's' ? Type::SharedString
          : letter == 'b' ? Type::Boolean
          : letter == 'd' ? Type::IsoTime
                          : Type::String;
  format_ = &workbook_.formatOf(attributes.style.empty() ? 0 : xlsxIndex(attributes.style));
}

/// What does not fit the cell's type is given as it is stored.
Value XlsxRows::valueOf(std::string_view stored) {
  if (type_ == Type::String) return escapedString(stored);
  stored = withoutSpace(stored);
  if (stored.empty()) return Value::plainText("");
  if (type_ == Type::SharedString) return Value::text(workbook_.sharedString(xlsxIndex(stored)));
  std::string_view text;
  if (type_ == Type::Number) {
    text = workbook_.notation.textOfNumber(arena_, stored, *format_);
    if (!text.empty()) return Value::plainText(text).asCell(Cell::StoredNumber);
  } else if (type_ == Type::IsoTime) {
    text = workbook_.notation.textOfIsoTime(arena_, stored, *format_);
  } else if (stored == "0" || sameIgnoringAsciiCase(stored, "false")) {
    text = "false";
  } else if (stored == "1" || sameIgnoringAsciiCase(stored, "true")) {
    text = "true";
  }
  return text.empty() ? escapedString(stored) : Value::plainText(text);
}

Value XlsxRows::escapedString(std::string_view stored) {
  if (stored.empty()) return Value::plainText("");
  char* const text = arena_.allocateBytes(stored.size());
  return Value::text(between(text, readXlsxEscapes(text, copyBytes(text, stored.data(), stored.size()))));
}

void XlsxRows::setCell(const Value& text) {
  if (text.bytes().empty()) return;
  bytes_ += text.bytes().size();
  if (bytes_ > context_.limits.recordBytes)
    failLimit(Limit::RecordBytes, context_.limits.recordBytes, "the row", Reach::Run, {number, column_});
  while (cells.size() < column_) cells.push_back(Value::plainText(""));
  cells[column_ - 1] = text;
}

}  // namespace fieldwright
