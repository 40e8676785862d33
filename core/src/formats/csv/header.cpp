#include "formats/csv/header.hpp"

#include <algorithm>

#include "base/key_index.hpp"
#include "formats/csv/dialect.hpp"
#include "formats/csv/rows.hpp"

namespace fieldwright {
namespace {

KeyIndex namesRead(Arena& arena, const Projection& projection) {
  KeyIndex names;
  for (const Projection& child : projection.children) names.add(arena, child.name);
  return names;
}

}  // namespace

CsvHeader CsvHeader::fromRow(Arena& arena, std::string_view row, char delimiter, const Projection& projection,
                             Position position) {
  const std::size_t count = countCsvCells(row, delimiter);
  if (count == 0) {
    failRun(Code::InvalidCsv, {"the header has text after a closing quote"},
            {"If this row is a title, skip it with `skipRows`; if its cells are not separated by ",
             delimiterName(delimiter), ", set `delimiter`."},
            position);
  }
  const std::span<Value> names(arena.allocate<Value>(count), count);
  std::size_t blanks = 0;
  std::size_t quotedBlank = 0;
  bool spaced = true;
  CsvCells walk(row, delimiter);
  CsvCell cell;
  for (std::size_t column = 0; walk.next(cell); ++column) {
    const std::string_view name = cell.quoted ? cell.text(arena) : trimColumnName(cell.raw);
    names[column] = name.empty() ? Value() : classifiedText(name);
    spaced = spaced && (column == 0 || cell.raw.starts_with(' '));
    blanks += name.empty() ? 1 : 0;
    if (name.empty() && cell.quoted) quotedBlank = column;
  }
  // A lone blank is a name if it is quoted, or if it comes first, as above a data frame's row labels.
  if (blanks == 1 && names[quotedBlank].isMissing()) names[quotedBlank] = Value::plainText("");

  CsvHeader header;
  header.spaced = spaced;
  header.setFields(arena, names, projection, position);
  auto* const unnamed = arena.allocate<std::uint32_t>(blanks);
  std::size_t size = 0;
  for (std::uint32_t column = 0; column < count; ++column) {
    if (names[column].isMissing()) unnamed[size++] = column;
  }
  header.unnamed_ = {unnamed, size};
  return header;
}

CsvHeader CsvHeader::fromNames(Arena& arena, std::span<const std::string_view> names) {
  auto* const keys = arena.allocate<Value>(names.size());
  Value* key = keys;
  for (const std::string_view name : names) *key++ = name.empty() ? Value() : classifiedText(name);
  CsvHeader header;
  header.setFields(arena, {keys, names.size()}, Projection::everything(), {});
  return header;
}

void CsvHeader::setFields(Arena& arena, std::span<const Value> names, const Projection& projection,
                          Position position) {
  const KeyIndex read = namesRead(arena, projection);
  auto* const fields = arena.allocate<Field>(names.size());
  KeyIndex seen;
  for (std::uint32_t column = 0; column < names.size(); ++column) {
    if (names[column].isMissing()) continue;
    leastCells = column + 1;
    const std::string_view name = names[column].asText();
    if (seen.add(arena, name) == namedColumns) {
      fields[namedColumns++] = {names[column], column};
    } else if (readsAllColumns(projection) || read.find(name) != KeyIndex::kAbsent) {
      failRun(Code::NameCollision, {"the header has the duplicate column name '", name, "'"},
              {"Name the columns yourself with `columns`, and skip the header with `skipRows`."}, position);
    }
  }
  mostCells = names.size();
  fields_ = {fields, namedColumns};
}

void CsvHeader::narrowTo(Arena& arena, const Projection& projection) {
  const KeyIndex read = namesRead(arena, projection);
  const auto unread = [&](const Field& field) { return read.find(field.key.asText()) == KeyIndex::kAbsent; };
  fields_ = {fields_.begin(), std::remove_if(fields_.begin(), fields_.end(), unread)};
}

std::size_t CsvHeader::findUnnamedValue(std::span<const Value> cells) const {
  for (const std::uint32_t column : unnamed_) {
    if (column >= cells.size()) break;
    if (!isBlankCsv(cells[column].asText(), {})) return column + 1;
  }
  return 0;
}

}  // namespace fieldwright
