// What comes before a CSV document's first record: titles, a `sep=` line and the header.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "formats/csv/reader.hpp"
#include "formats/csv/row_feed.hpp"
#include "formats/table/header.hpp"

namespace fieldwright {

/// Settles the delimiter and the header. It leaves the first record in the feed.
class CsvPreamble {
 public:
  CsvPreamble(const CsvInputOptions& options, const ReaderSetup& setup, CsvRowFeed& rows, Arena& arena);

  /// False if it needs more input, or the document has no header.
  bool read();

  TableHeader header;
  char delimiter = ',';
  /// A space follows each delimiter, as in `a, b, c`.
  bool spaced = false;
  /// Up to the row with this number, what was taken for the header may prove to be a title.
  std::uint64_t titleReach = 0;

  /// Under a header of one name, two rows running that split alike are a table, and that name its title.
  void watchForTable(std::string_view row);

 private:
  struct Names {
    std::span<Value> names;
    std::size_t namedBlank = 0;
    bool spaced = true;
  };

  bool searchHeader();
  void useHeader(std::string_view nextRow);
  void useColumns(std::string_view firstRow);
  void chooseDelimiter(const DelimiterCensus& census);
  void setDelimiter(char chosen);
  [[nodiscard]] bool hasDelimiter() const { return rows_.delimiters().size() == 1; }
  [[nodiscard]] DelimiterCensus censusOf(std::string_view row) const;
  /// None if the row's quotes make no sense with that delimiter.
  [[nodiscard]] Names namesOf(Arena& arena, std::string_view row, char separator) const;

  const CsvInputOptions& options_;
  const ReaderSetup setup_;
  CsvRowFeed& rows_;
  Arena& arena_;
  std::uint64_t skipped_;
  HeaderSearch search_;
  std::optional<CsvRowFeed::Cursor> searched_;
  /// The delimiter that the search settled, if any.
  char found_ = 0;
  bool guessed_ = false;
  /// Set while the next row is to decide among the header's delimiters, and after.
  std::string_view headerRow_;
  Position headerPosition_;
  std::uint64_t previousRow_ = 0;
  std::optional<DelimiterCensus::Entry> previousShape_;
};

}  // namespace fieldwright
