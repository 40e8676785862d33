#include "formats/csv/reader.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "base/utf8.hpp"
#include "formats/csv/dialect.hpp"
#include "formats/csv/header.hpp"
#include "formats/csv/rows.hpp"

namespace fieldwright {
namespace {

/// A real header is looked for in this many rows below one that may be a title.
constexpr std::uint64_t kTitleReach = 20;

class CsvReader final : public Reader {
 public:
  FW_COLD CsvReader(const CsvInputOptions& options, const ReaderSetup& setup)
      : options_(options),
        context_(setup.context),
        input_(setup.input),
        projection_(setup.projection),
        pointer_(setup.pointer) {
    arena_.boundByRecordBytes(context_.limits.recordBytes);
    if (options.delimiter) setDelimiter(*options.delimiter);
  }

  ReadResult next(InputRecord& record) override {
    for (CsvRow row; findRow(row);) {
      if (stage_ != Stage::Records) {
        readPreamble(row);
        continue;
      }
      consume(row);
      if (isBlankCsv(row.text, delimiters_)) continue;
      readRecord(row, record);
      return ReadResult::Record;
    }
    if (!input_.ended()) return ReadResult::NeedsInput;
    if (stage_ == Stage::Delimiter) useHeader(DelimiterCensus(headerRow_));
    return ReadResult::End;
  }

 private:
  enum class Stage : std::uint8_t {
    Header,
    /// The header has several of the usual delimiters, and the next row is to decide among them.
    Delimiter,
    Records,
  };

  /// False if no whole row is left.
  bool findRow(CsvRow& row) {
    if (afterReturn_ && !input_.pending().empty()) {
      afterReturn_ = false;
      if (input_.pending().front() == '\n') input_.consume(1);
    }
    const std::string_view text = input_.pending();
    const bool hasLineEnd = scanner_.scan(text, delimiters_);
    row = scanner_.row(text);
    if (row.text.size() > context_.limits.recordBytes) {
      failLimit(Limit::RecordBytes, context_.limits.recordBytes, "the row", Reach::Run,
                input_.positionOf(text.data()));
    }
    if (!hasLineEnd && (!input_.ended() || text.empty())) return false;
    if (row.beyondAscii || stage_ == Stage::Header) checkEncoding(row.text);
    if (const std::optional<std::size_t> quote = scanner_.openQuote()) {
      failRun(Code::InvalidCsv, {"a quoted cell is never closed"},
              {"The file may be cut short. A cell that starts with a quote must end with one."},
              input_.positionOf(text.data() + *quote));
    }
    scanner_ = {};
    return true;
  }

  void consume(const CsvRow& row) {
    const bool hasLineEnd = row.text.size() < input_.pending().size();
    afterReturn_ = hasLineEnd && *endOf(row.text) == '\r';
    input_.consume(row.text.size() + (hasLineEnd ? 1 : 0));
    ++rows_;
  }

  void checkEncoding(std::string_view row) {
    if (rows_ == 0 && row.find('\0') != std::string_view::npos) {
      failRun(Code::InvalidEncoding, {"the first row has zero bytes, so the input is not UTF-8 text"},
              {"If it is UTF-16 without a byte-order mark, set the input's `encoding` to utf-16. A workbook "
               "must be saved as CSV first."},
              input_.positionOf(row.data()));
    }
    const std::size_t invalid = findInvalidUtf8(row);
    if (invalid == std::string_view::npos) return;
    failRun(Code::InvalidEncoding, {"the input is not valid UTF-8"},
            {"Set the input's `encoding` to the file's character set; spreadsheets often use windows-1252."},
            input_.positionOf(row.data() + invalid));
  }

  /// Leaves a row that is the first record in the input, to be found again with its delimiter known.
  FW_COLD void readPreamble(const CsvRow& row) {
    const std::optional<char> announced = rows_ == 0 ? announcedDelimiter(row.text) : std::nullopt;
    if (announced && !hasDelimiter()) setDelimiter(*announced);
    if (announced || rows_ < options_.skipRows || isBlankCsv(row.text, delimiters_)) {
      consume(row);
    } else if (stage_ == Stage::Delimiter) {
      DelimiterCensus census(headerRow_);
      census.narrowTo(DelimiterCensus(row.text).entries);
      useHeader(census);
    } else if (options_.columns.empty()) {
      readHeader(row);
    } else {
      useColumns(row.text);
    }
  }

  FW_COLD void readHeader(const CsvRow& row) {
    headerRow_ = arena_.copy(row.text);
    headerPosition_ = input_.positionOf(row.text.data());
    consume(row);
    stage_ = Stage::Delimiter;
    const DelimiterCensus census(headerRow_);
    if (hasDelimiter() || census.entries.size() < 2) useHeader(census);
  }

  FW_COLD void useHeader(const DelimiterCensus& census) {
    chooseDelimiter(census);
    startRecords(CsvHeader::fromRow(arena_, headerRow_, delimiter_, options_.read, headerPosition_));
    if (header_.namedColumns <= 1) titleWatchEnd_ = rows_ + kTitleReach;
  }

  FW_COLD void useColumns(std::string_view firstRow) {
    headerPosition_ = input_.positionOf(firstRow.data());
    DelimiterCensus census(options_.columns.size() > 1 ? firstRow : "");
    std::vector<DelimiterCensus::Entry> fitting;
    for (const char delimiter : kUsualDelimiters) fitting.push_back({delimiter, options_.columns.size()});
    census.narrowTo(fitting);
    chooseDelimiter(census);
    startRecords(CsvHeader::fromNames(arena_, options_.columns));
  }

  FW_COLD void chooseDelimiter(const DelimiterCensus& census) {
    if (hasDelimiter()) return;
    guessed_ = true;
    if (const std::optional<char> winner = census.winner()) return setDelimiter(*winner);
    failRun(Code::InvalidCsv,
            {"the delimiter could be ", delimiterName(census.entries[0].delimiter), " or ",
             delimiterName(census.entries[1].delimiter)},
            {"Set the input's `delimiter`."}, headerPosition_);
  }

  [[nodiscard]] bool hasDelimiter() const { return delimiters_.size() == 1; }

  void setDelimiter(char delimiter) {
    delimiter_ = delimiter;
    delimiters_ = {&delimiter_, 1};
  }

  FW_COLD void startRecords(const CsvHeader& header) {
    header_ = header;
    cells_ = {arena_.allocate<Value>(header.mostCells), header.mostCells};
    stage_ = Stage::Records;
  }

  void readRecord(const CsvRow& row, InputRecord& record) {
    record.source = row.text;
    record.start = row.text.data();
    if (rows_ <= titleWatchEnd_) watchForTable(row.text);
    if (!narrowed_ && !readsAllColumns(projection_)) {
      header_.narrowTo(arena_, projection_);
      narrowed_ = true;
    }
    const CsvSplit split = splitCsvRow(row, delimiter_, context_.arena, cells_);
    if (split.strayQuote == nullptr && split.count >= header_.leastCells && split.count <= cells_.size() &&
        header_.findUnnamedValue(cells_.first(split.count)) == 0) {
      record.value = header_.record(context_.arena, cells_);
      if (std::exchange(header_.spaced, false)) warnIfSpaced(cells_.first(split.count));
    } else {
      record.fault = describeFault(row.text, split);
    }
  }

  FW_COLD void warnIfSpaced(std::span<const Value> cells) {
    const auto spaced = [](const Value& cell) { return cell.asText().starts_with(' '); };
    if (std::none_of(cells.begin() + 1, cells.end(), spaced)) return;
    Diagnostic warning =
        makeWarning(Code::SpacedCells, {"a space follows each delimiter, and stays part of the cell's text"},
                    {"Remove it with trim()."});
    warning.pointer = pointer_;
    context_.warnOnce(std::move(warning));
  }

  /// Under a header of one name, two rows running that split alike are a table, and that name its title.
  FW_COLD void watchForTable(std::string_view row) {
    const std::size_t last = row.find_last_not_of(delimiters_.front());
    const DelimiterCensus census(row);
    std::optional<DelimiterCensus::Entry> shape;
    for (const DelimiterCensus::Entry& entry : census.entries) {
      const bool applies = guessed_ || entry.delimiter == delimiter_;
      const bool onlyPadding =
          entry.delimiter == delimiter_ && countCsvCells(row.substr(0, last + 1), delimiter_) == 1;
      if (!applies || onlyPadding) continue;
      if (entry == previousShape_) failOnTitle(entry);
      if (!shape) shape = entry;
    }
    previousShape_ = shape;
    previousRow_ = rows_;
  }

  [[noreturn]] void failOnTitle(const DelimiterCensus::Entry& shape) const {
    failRun(Code::InvalidCsv,
            {"the header names one column, but the rows below have ", std::to_string(shape.cells),
             " cells separated by ", delimiterName(shape.delimiter)},
            {"If it is a title, set `skipRows` to ", std::to_string(previousRow_ - 1),
             ". If there is just one column, set `delimiter` to a character that it does not contain."},
            headerPosition_);
  }

  FW_COLD Diagnostic describeFault(std::string_view row, const CsvSplit& split) {
    if (split.strayQuote != nullptr) {
      return makeDiagnostic(Code::InvalidCsv, {"a quoted cell has text after its closing quote"},
                            {"A quote inside a quoted cell must be doubled."},
                            input_.positionOf(split.strayQuote));
    }
    const Position position = input_.positionOf(row.data());
    constexpr std::string_view kTitleHint = "If there is a title above the header, skip it with `skipRows`. ";
    if (split.count >= header_.leastCells && split.count <= cells_.size()) {
      const std::size_t column = header_.findUnnamedValue(cells_.first(split.count));
      return makeDiagnostic(Code::InvalidCsv,
                            {"column ", std::to_string(column), " has a value but no name in the header"},
                            {kTitleHint, "Otherwise name the columns with `columns`."}, position);
    }
    const std::size_t expected = split.count < header_.leastCells ? header_.leastCells : cells_.size();
    return makeDiagnostic(
        Code::InvalidCsv,
        {"the row has ", std::to_string(split.count), split.count == 1 ? " cell" : " cells", ", but ",
         options_.columns.empty() ? "the header has " : "`columns` has ", std::to_string(expected)},
        {kTitleHint, "The `delimiter` in use is ", delimiterName(delimiter_),
         "; a cell that contains it must be in quotes."},
        position);
  }

  const CsvInputOptions& options_;
  Context& context_;
  InputBuffer& input_;
  const Projection& projection_;
  std::string_view pointer_;

  CsvRowScanner scanner_;
  Stage stage_ = Stage::Header;
  /// The last row ended in CR, so an LF that follows is part of that line end.
  bool afterReturn_ = false;
  std::uint64_t rows_ = 0;
  /// All the usual ones until `delimiter_` is known.
  std::string_view delimiters_ = kUsualDelimiters;
  char delimiter_ = ',';
  bool guessed_ = false;

  Arena arena_;
  std::string_view headerRow_;
  Position headerPosition_;
  CsvHeader header_;
  bool narrowed_ = false;
  std::span<Value> cells_;

  std::uint64_t titleWatchEnd_ = 0;
  std::uint64_t previousRow_ = 0;
  std::optional<DelimiterCensus::Entry> previousShape_;
};

}  // namespace

std::unique_ptr<Reader> openCsvReader(const CsvInputOptions& options, const ReaderSetup& setup) {
  return std::make_unique<CsvReader>(options, setup);
}

}  // namespace fieldwright
