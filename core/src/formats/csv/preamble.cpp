#include "formats/csv/preamble.hpp"

#include <string>
#include <vector>

#include "base/utf8.hpp"
#include "formats/csv/hints.hpp"

namespace fieldwright {

CsvPreamble::CsvPreamble(const CsvInputOptions& options, const ReaderSetup& setup, CsvRowFeed& rows,
                         Arena& arena)
    : header(options.table),
      options_(options),
      setup_(setup),
      rows_(rows),
      arena_(arena),
      skipped_(options.table.skipRows),
      search_(options.table.wanted) {
  if (options.delimiter) setDelimiter(*options.delimiter);
}

bool CsvPreamble::read() {
  for (CsvRow row; rows_.find(row);) {
    const std::optional<char> announced = rows_.count() == 0 ? announcedDelimiter(row.text) : std::nullopt;
    if (announced || rows_.count() < skipped_ || rows_.isSkipped(row)) {
      rows_.consume(row);
      if (announced && !hasDelimiter()) setDelimiter(*announced);
    } else if (!headerRow_.empty()) {
      useHeader(row.text);
      return true;
    } else if (!options_.table.columns.empty()) {
      useColumns(row.text);
      return true;
    } else if (!search_.done()) {
      if (!searchHeader()) return false;
    } else {
      headerRow_ = arena_.copy(row.text);
      headerPosition_ = setup_.input.positionOf(row.text.data());
      rows_.consume(row);
      titleReach = rows_.count() + kHeaderReach;
      if (!hasDelimiter() && censusOf(headerRow_).entries.size() > 1) continue;
      useHeader({});
      return true;
    }
  }
  if (!setup_.input.ended() || headerRow_.empty()) return false;
  useHeader({});
  return true;
}

bool CsvPreamble::searchHeader() {
  if (!searched_) searched_ = rows_.front();
  Arena arena;
  CsvRow row;
  for (; !search_.done() && rows_.findAhead(*searched_, row); search_.endRow()) {
    if (findInvalidUtf8(row.text) != std::string_view::npos) continue;
    std::vector<DelimiterCensus::Entry> ways = censusOf(hasDelimiter() ? "" : row.text).entries;
    const bool hasChoice = ways.size() > 1;
    if (ways.empty()) ways.push_back({delimiter, 0});
    for (const DelimiterCensus::Entry& way : ways) {
      search_.consider(namesOf(arena, row.text, way.delimiter).names, searched_->rows,
                       hasChoice ? way.delimiter : '\0');
      arena.reset();
    }
  }
  if (!search_.done() && !setup_.input.ended()) return false;
  const HeaderSearch::Choice choice = search_.finish();
  if (choice.row != 0) skipped_ = choice.row - 1;
  found_ = choice.delimiter;
  return true;
}

void CsvPreamble::useHeader(std::string_view nextRow) {
  DelimiterCensus census = censusOf(headerRow_);
  census.narrowTo(censusOf(nextRow).entries);
  if (found_ != 0) setDelimiter(found_);
  chooseDelimiter(census);
  const Names row = namesOf(arena_, headerRow_, delimiter);
  if (row.names.empty()) {
    failRun(Code::InvalidCsv, {"the header has text after a closing quote"},
            {hintOnEscape(headerRow_, options_.quoting.quote, options_.quoting),
             "If this row is a title, skip it with `skipRows`; if its cells are not separated by ",
             delimiterName(delimiter), ", set `delimiter`. ", kHintOnNoQuote},
            headerPosition_);
  }
  search_.adopt(setup_.context, row.names, headerPosition_, setup_.pointer);
  header.setNames(arena_, row.names, row.namedBlank, headerPosition_);
  spaced = row.spaced && !options_.table.trim;
}

void CsvPreamble::useColumns(std::string_view firstRow) {
  const std::size_t columns = options_.table.columns.size();
  headerPosition_ = setup_.input.positionOf(firstRow.data());
  titleReach = rows_.count() + kHeaderReach;
  DelimiterCensus census = censusOf(columns > 1 || options_.table.ragged ? firstRow : "");
  std::vector<DelimiterCensus::Entry> fitting;
  for (const char usual : kUsualDelimiters) fitting.push_back({usual, columns});
  census.narrowTo(fitting);
  chooseDelimiter(census);
  header.setColumns(arena_);
}

void CsvPreamble::chooseDelimiter(const DelimiterCensus& census) {
  if (hasDelimiter()) return;
  guessed_ = true;
  if (const std::optional<char> winner = census.winner()) return setDelimiter(*winner);
  failRun(Code::InvalidCsv,
          {"the delimiter could be ", delimiterName(census.entries[0].delimiter), " or ",
           delimiterName(census.entries[1].delimiter)},
          {"Set the input's `delimiter`."}, headerPosition_);
}

void CsvPreamble::setDelimiter(char chosen) {
  delimiter = chosen;
  rows_.setDelimiters({&delimiter, 1});
}

DelimiterCensus CsvPreamble::censusOf(std::string_view row) const {
  return DelimiterCensus(row, options_.quoting);
}

CsvPreamble::Names CsvPreamble::namesOf(Arena& arena, std::string_view row, char separator) const {
  const std::size_t count = shapeOfCsvRow(row, separator, options_.quoting).cells;
  Names result{{arena.allocate<Value>(count), count}};
  CsvCells walk(row, separator, options_.quoting);
  CsvCell cell;
  for (std::size_t column = 0; column < count && walk.next(cell); ++column) {
    std::string_view name = cell.text(arena, options_.quoting);
    if (!cell.quoted || options_.table.trim) name = trimColumnName(name);
    result.names[column] = name.empty() ? Value() : classifiedText(name);
    result.spaced = result.spaced && (column == 0 || cell.raw.starts_with(' '));
    // A lone blank is a name if it is quoted, or if it comes first, as above a data frame's row labels.
    if (name.empty() && cell.quoted) result.namedBlank = column;
  }
  return result;
}

void CsvPreamble::watchForTable(std::string_view row) {
  if (headerRow_.empty() || header.namedColumns > 1) return;
  const std::string_view unpadded = row.substr(0, row.find_last_not_of(delimiter) + 1);
  const DelimiterCensus census = censusOf(row);
  std::optional<DelimiterCensus::Entry> shape;
  for (const DelimiterCensus::Entry& entry : census.entries) {
    const bool applies = guessed_ || entry.delimiter == delimiter;
    const bool onlyPadding =
        entry.delimiter == delimiter && shapeOfCsvRow(unpadded, delimiter, options_.quoting).cells == 1;
    if (!applies || onlyPadding) continue;
    if (!shape) shape = entry;
    if (entry != previousShape_) continue;
    failRun(Code::InvalidCsv,
            {"the header names one column, but the rows below have ", std::to_string(entry.cells),
             " cells separated by ", delimiterName(entry.delimiter)},
            {headerRow_.starts_with('#') ? kHintOnComment : "", hintOnTitle(previousRow_),
             "If there is just one column, set `delimiter` to a character that it does not contain."},
            headerPosition_);
  }
  previousShape_ = shape;
  previousRow_ = rows_.count() + 1;
}

}  // namespace fieldwright
