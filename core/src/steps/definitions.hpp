// The mapping's `definitions`: record types, and conversion to them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/key_index.hpp"
#include "tree/describer.hpp"

namespace fieldwright {

/// A field of a definition, or a whole one. It lives in the plan's arena.
struct FieldType {
  enum class Sort : std::uint8_t {
    Any,
    String,
    Boolean,
    Short,
    Integer,
    Long,
    Float,
    Double,
    Decimal,
    Date,
    Object,
    List,
  };

  Sort sort = Sort::Any;
  Value key;
  /// An object's fields, or the one type of a list's items.
  std::span<const FieldType> children;
  KeyIndex index;

  /// The position of an object's field, or KeyIndex::kAbsent. Records mostly have it at `guess`.
  [[nodiscard]] std::uint32_t find(std::string_view name, std::size_t guess = 0) const;
  /// "Did you mean ...?", among an object's fields.
  [[nodiscard]] std::string hintFor(std::string_view name) const;
  /// The signature of converting a value to this type.
  [[nodiscard]] const char* conversion() const;
  /// "a long", "an object".
  [[nodiscard]] std::string_view described() const;
};

/// Reports the mistakes in all definitions, used or not.
void checkDefinitions(Describer& describer);

/// The definition that `name` holds the name of. Reports an unknown one and returns null.
const FieldType* findDefinition(Describer& describer, const Setting& name);

/// Converts a value that is not absent to a type that is no object or list. Missing if it cannot be.
Value convertScalar(Context& context, FieldType::Sort sort, const Value& value);

}  // namespace fieldwright
