#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "runtime/node.hpp"

namespace fieldwright {

/// The fields of a `select` that nests none, for a record that is only written as compact JSON after it. Each
/// is written as it is computed, after a key that was spelt beforehand, so no record is built.
class JsonSelection {
 public:
  /// The key must be plain text.
  void add(Arena& arena, const Value& key, const Node& node);

  /// Appends the selected record to `out`, and returns a missing value. If a field is no simple value or a
  /// limit is near, it appends nothing and returns the record, which is then written as any other.
  [[nodiscard]] Value write(Context& context, Buffer& out) const;

 private:
  struct Field {
    const Node* node;
    /// `,"key":`
    std::string_view lead;
  };
  [[nodiscard]] Value recordOf(Context& context, const Value* values) const;

  std::vector<Field> fields_;
};

}  // namespace fieldwright
