#include "formats/csv/rows.hpp"

#include <bit>
#include <cstdint>

#include "base/bytes.hpp"

namespace fieldwright {
namespace {

constexpr std::size_t kLanes = kBlockSize;

/// One bit for each of a block's first `count` bytes.
std::uint32_t firstLanes(std::size_t count) {
  return count >= kLanes ? (1U << kLanes) - 1 : (1U << count) - 1;
}

bool startsCell(std::string_view row, std::size_t at, std::string_view delimiters) {
  for (; at > 0; --at) {
    for (const char delimiter : delimiters) {
      if (row[at - 1] == delimiter) return true;
    }
    if (row[at - 1] != ' ') return false;
  }
  return true;
}

Value cellValue(std::string_view text, bool needsEscapes) {
  return needsEscapes ? Value::text(text) : Value::plainText(text);
}

std::size_t splitUnquoted(const CsvRow& row, char delimiter, std::span<Value> cells) {
  const char* const end = endOf(row.text);
  const char* start = row.text.data();
  std::size_t count = 0;
  const auto endCell = [&](const char* at) {
    if (count < cells.size()) cells[count] = cellValue(between(start, at), row.needsEscapes);
    ++count;
    start = at + 1;
  };
  for (const char* block = start; block < end; block += kLanes) {
    std::uint32_t bits = bitsOf(loadBytes<Block>(block) == static_cast<std::uint8_t>(delimiter)) &
                         firstLanes(static_cast<std::size_t>(end - block));
    for (; bits != 0; bits &= bits - 1) endCell(block + std::countr_zero(bits));
  }
  endCell(end);
  return count;
}

}  // namespace

bool CsvRowScanner::scan(std::string_view text, std::string_view delimiters) {
  const auto delimiter = static_cast<std::uint8_t>(delimiters.front());
  for (std::size_t at = size_; at < text.size(); at += kLanes) {
    const auto block = loadBytes<Block>(text.data() + at);
    std::uint32_t inRow = firstLanes(text.size() - at);
    std::uint32_t stops = bitsOf((block == '"') | (block == '\n') | (block == '\r')) & inRow;
    for (; stops != 0; stops &= stops - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(stops));
      if (text[at + lane] == '"') {
        passQuote(text, at + lane, delimiters);
      } else if (!inQuotes_) {
        inRow = firstLanes(lane);
        size_ = at + lane;
        break;
      }
    }
    needsEscapes_ |= (bitsOf(((block < 0x20) | (block == '\\')) & (block != delimiter)) & inRow) != 0;
    beyondAscii_ |= (bitsOf(block >= 0x80) & inRow) != 0;
    if (stops != 0) return true;
  }
  size_ = text.size();
  return false;
}

void CsvRowScanner::passQuote(std::string_view text, std::size_t at, std::string_view delimiters) {
  hasQuotes_ = true;
  if (inQuotes_) {
    inQuotes_ = false;
    closedAt_ = at + 1;
  } else if (at == closedAt_) {
    inQuotes_ = true;
  } else if (startsCell(text, at, delimiters)) {
    inQuotes_ = true;
    openedAt_ = at;
  }
}

std::string_view CsvCell::text(Arena& arena) const {
  if (!quoted || !hasQuotes) return raw;
  char* const begin = arena.allocateBytes(raw.size());
  char* to = begin;
  for (std::size_t at = 0; at < raw.size(); at += raw[at] == '"' ? 2 : 1) *to++ = raw[at];
  return between(begin, to);
}

bool CsvCells::next(CsvCell& cell) {
  if (done_) return false;
  const char* const first = afterSpaces(at_);
  const char* stop = nullptr;
  if (first < end_ && *first == '"') {
    stop = readQuoted(first, cell);
  } else {
    const auto delimiter = static_cast<std::uint8_t>(delimiter_);
    const char* const mark =
        findFirst(first, end_, [delimiter](auto byte) { return (byte == delimiter) | (byte == '"'); });
    stop = mark < end_ && *mark == '"' ? findByte(mark, end_, delimiter_) : mark;
    cell = {between(at_, stop), false, stop != mark};
  }
  done_ = stop == end_;
  if (!done_) at_ = stop + 1;
  return true;
}

const char* CsvCells::afterSpaces(const char* at) const {
  while (at < end_ && *at == ' ' && delimiter_ != ' ') ++at;
  return at;
}

const char* CsvCells::readQuoted(const char* opening, CsvCell& cell) {
  const char* closing = findByte(opening + 1, end_, '"');
  bool hasQuotes = false;
  while (end_ - closing > 1 && closing[1] == '"') {
    hasQuotes = true;
    closing = findByte(closing + 2, end_, '"');
  }
  cell = {between(opening + 1, closing), true, hasQuotes};
  const char* const after = closing == end_ ? end_ : afterSpaces(closing + 1);
  if (closing < end_ && (after == end_ || *after == delimiter_)) return after;
  if (strayQuote_ == nullptr) strayQuote_ = closing;
  return findByte(after, end_, delimiter_);
}

CsvSplit splitCsvRow(const CsvRow& row, char delimiter, Arena& arena, std::span<Value> cells) {
  if (!row.hasQuotes) return {splitUnquoted(row, delimiter, cells)};
  // The scanner did not look for the delimiter among the bytes to escape, but a quoted cell may hold it.
  const bool needsEscapes = row.needsEscapes || delimiter < 0x20 || delimiter == '\\';
  CsvCells walk(row.text, delimiter);
  std::size_t count = 0;
  for (CsvCell cell; walk.next(cell); ++count) {
    if (count < cells.size()) cells[count] = cellValue(cell.text(arena), needsEscapes || cell.hasQuotes);
  }
  return {count, walk.strayQuote()};
}

std::size_t countCsvCells(std::string_view row, char delimiter) {
  CsvCells walk(row, delimiter);
  std::size_t count = 0;
  for (CsvCell cell; walk.next(cell);) ++count;
  return walk.strayQuote() == nullptr ? count : 0;
}

}  // namespace fieldwright
