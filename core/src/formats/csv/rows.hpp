// Cutting CSV text into rows, and rows into cells. A quote opens a quoted cell only at the start of a cell,
// spaces aside; anywhere else it is text, as in `5" disk`.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "base/arena.hpp"
#include "formats/csv/dialect.hpp"
#include "value/value.hpp"

namespace fieldwright {

/// A row without its line end, and what kinds of bytes it has.
struct CsvRow {
  std::string_view text;
  /// A quote or an escape character.
  bool hasMarks = false;
  /// Something that JSON escapes, other than the delimiter and the quote.
  bool needsEscapes = false;
  bool beyondAscii = false;
  bool isComment = false;
};

/// Finds where a row ends, looking at each byte once however the row arrives.
class CsvRowScanner {
 public:
  /// `text` starts with the row, and is followed by an InputBuffer's padding. A cell may start after any of
  /// `delimiters`. False if the row's line end is not in `text`: call again once there is more.
  bool scan(std::string_view text, std::string_view delimiters, CsvQuoting quoting = {});
  /// The row so far.
  [[nodiscard]] CsvRow row(std::string_view text) const {
    return {{text.data(), size_}, hasMarks_, needsEscapes_, beyondAscii_};
  }
  /// The offset of the quote that opened the cell it is in, if it is in a quoted one.
  [[nodiscard]] std::optional<std::size_t> openQuote() const {
    return inQuotes_ ? std::optional(openedAt_) : std::nullopt;
  }

 private:
  [[nodiscard]] bool isEscaped(std::string_view text, std::size_t at) const;
  [[nodiscard]] bool startsCell(std::string_view text, std::size_t at, std::string_view delimiters) const;
  void passQuote(std::string_view text, std::size_t at, std::string_view delimiters);

  std::size_t size_ = 0;
  std::size_t openedAt_ = 0;
  /// Just past the latest closing quote; a quote here is the second of a pair.
  std::size_t closedAt_ = std::string_view::npos;
  /// Just past the latest escape character, or 0.
  std::size_t escapedAt_ = 0;
  bool inQuotes_ = false;
  bool hasMarks_ = false;
  bool needsEscapes_ = false;
  bool beyondAscii_ = false;
};

struct CsvCell {
  /// Without its enclosing quotes, but with inner ones still doubled, and its escape characters.
  std::string_view raw;
  bool quoted = false;
  bool hasMarks = false;

  [[nodiscard]] std::string_view text(Arena& arena, CsvQuoting quoting = {}) const;
};

/// Goes through one row's cells.
class CsvCells {
 public:
  CsvCells(std::string_view row, char delimiter, CsvQuoting quoting = {})
      : at_(row.data()), end_(endOf(row)), delimiter_(delimiter), quoting_(quoting) {}

  bool next(CsvCell& cell);
  /// The first closing quote so far that has more text after it in its cell, or null.
  [[nodiscard]] const char* strayQuote() const { return strayQuote_; }

 private:
  [[nodiscard]] const char* afterSpaces(const char* at) const;
  const char* readUnquoted(CsvCell& cell) const;
  const char* readQuoted(const char* opening, CsvCell& cell);

  const char* at_;
  const char* end_;
  const char* strayQuote_ = nullptr;
  char delimiter_;
  CsvQuoting quoting_;
  bool done_ = false;
};

struct CsvSplit {
  std::size_t count = 0;
  const char* strayQuote = nullptr;
};

/// Fills `cells` as far as they go, and counts all of the row's. The row must be followed by padding.
CsvSplit splitCsvRow(const CsvRow& row, char delimiter, CsvQuoting quoting, Arena& arena,
                     std::span<Value> cells);

struct CsvShape {
  /// 0 if the row's quotes make no sense with that delimiter.
  std::size_t cells = 0;
  /// The number of the last cell that is not blank.
  std::size_t filled = 0;
};
CsvShape shapeOfCsvRow(std::string_view row, char delimiter, CsvQuoting quoting = {});

/// Nothing but spaces, tabs and delimiters, which is how a spreadsheet saves an empty row.
inline bool isBlankCsv(std::string_view text, std::string_view delimiters) {
  for (const char c : text) {
    bool blank = c == ' ' || c == '\t';
    for (const char delimiter : delimiters) blank |= c == delimiter;
    if (!blank) return false;
  }
  return true;
}

}  // namespace fieldwright
