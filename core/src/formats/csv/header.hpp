#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/arena.hpp"
#include "base/failure.hpp"
#include "value/projection.hpp"
#include "value/value.hpp"

namespace fieldwright {

inline bool readsAllColumns(const Projection& projection) {
  return projection.kept || projection.whole;
}

/// A document's columns, and how a row's cells become a record.
class CsvHeader {
 public:
  /// The names live in `arena`. Ends the run if the mapping reads a name that the row repeats.
  static CsvHeader fromRow(Arena& arena, std::string_view row, char delimiter, const Projection& projection,
                           Position position);
  /// A column named "" is left out.
  static CsvHeader fromNames(Arena& arena, std::span<const std::string_view> names);

  /// Leaves the fields that the mapping does not read out of later records.
  void narrowTo(Arena& arena, const Projection& projection);

  /// A row has from `leastCells` to `mostCells`; they differ if the header ends in delimiters.
  std::size_t leastCells = 0;
  std::size_t mostCells = 0;
  std::size_t namedColumns = 0;
  /// A space follows each delimiter, as in `a, b, c`.
  bool spaced = false;

  /// The number, from 1, of the first column that has a value but no name; 0 if there is none.
  [[nodiscard]] std::size_t findUnnamedValue(std::span<const Value> cells) const;

  [[nodiscard]] Value record(Arena& arena, std::span<const Value> cells) const {
    auto* const members = arena.allocate<Member>(fields_.size());
    Member* member = members;
    for (const Field& field : fields_) *member++ = {field.key, cells[field.column]};
    return Value::object(members, fields_.size());
  }

 private:
  struct Field {
    Value key;
    std::uint32_t column;
  };

  /// A missing name is a column without one.
  void setFields(Arena& arena, std::span<const Value> names, const Projection& projection, Position position);

  std::span<Field> fields_;
  std::span<const std::uint32_t> unnamed_;
};

}  // namespace fieldwright
