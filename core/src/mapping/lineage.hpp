// Follows fields through the steps at compile time, to tell which input fields each output field comes from.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "value/path.hpp"

namespace fieldwright {

struct Expression;

class Lineage {
 public:
  /// One field that a step writes.
  struct Write {
    Path target;
    /// The paths it is made from, in the record as the step gets it. An empty path is the whole record.
    std::vector<Path> reads;
    std::vector<std::uint32_t> variables;
    std::string_view pointer;
    std::string_view expression;
    /// The value is `reads[0]` unchanged, so paths below it lead on into that field.
    bool copied = false;
    std::vector<std::string_view> parentReads;
  };
  static Write computed(Path target, const Expression& expression);
  static Write copied(Path target, Path source, std::string_view pointer);

  /// One step's effect. All `writes` see the record as it came in; `removes` apply before them.
  struct Change {
    std::vector<Write> writes;
    std::vector<Path> removes;
    /// The record is made anew of just `writes`.
    bool replaces = false;
    /// The step may leave a record as it is.
    bool conditional = false;
    /// Nested names become top-level ones, joined by this.
    std::optional<std::string_view> flattensWith;
  };
  void change(Change change);
  /// A `let`.
  void assign(std::uint32_t slot, const Expression& expression);
  /// An expression that steers the run without writing a field: a filter, a `when`, a log.
  void consult(const Expression& expression);

  [[nodiscard]] std::string toJson() const;

 private:
  struct Entry {
    enum class Type : std::uint8_t { Change, Assign, Consult };
    Type type;
    Change change;
    std::uint32_t slot = 0;
  };
  std::vector<Entry> entries_;
};

}  // namespace fieldwright
