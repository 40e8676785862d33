#pragma once

#include "record/operations.hpp"
#include "runtime/context.hpp"
#include "value/value.hpp"

namespace fieldwright {

/// A compiled expression. The plan owns it; it holds no state of any run.
class Node {
 public:
  virtual ~Node() = default;
  [[nodiscard]] virtual Value evaluate(Context& context) const = 0;
  /// Its value, if that is known at compile time.
  [[nodiscard]] virtual const Value* constant() const { return nullptr; }

  /// As a condition: absent values are false, and anything but a boolean fails.
  [[nodiscard]] bool test(Context& context) const { return truthOf(context, evaluate(context)); }
  [[nodiscard]] bool truthOf(Context& context, const Value& value) const {
    if (value.isBoolean()) return value.asBoolean();
    if (!value.isAbsent() && !context.absorbsFailure())
      failType(context, value, "a condition must be true or false");
    return false;
  }

  /// As a step writes it: XML leaves become their text.
  [[nodiscard]] Value result(Context& context) const {
    const Value value = evaluate(context);
    return value.isElement() || value.isList() ? asWritten(context, value) : value;
  }
  /// Warns if that loses all that an element holds.
  [[nodiscard]] Value asWritten(Context& context, const Value& value) const;

  /// Nothing if it fails in a way that `try` catches.
  [[nodiscard]] std::optional<Value> attempt(Context& context) const;

  /// Names this expression and its value: `qty is "x" (a string), but <need>`.
  [[noreturn]] void failType(Context& context, const Value& value, std::string_view need,
                             std::string_view hint = {}) const;

  Site site;
};

}  // namespace fieldwright
