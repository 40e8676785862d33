// How a function is described and called. The description drives checking, the catalog and the docs.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "base/doc.hpp"
#include "base/failure.hpp"
#include "expression/context.hpp"
#include "value/value.hpp"

namespace fieldwright {

/// What an argument is turned into ahead of its use: a regex, a time pattern, a zone. It is shared between
/// threads, so caches belong in a RunState. It must not point into the argument.
class Prepared {
 public:
  virtual ~Prepared() = default;
};

class CallNode;

/// One call's arguments, already checked against the signature.
class Call {
 public:
  Call(Context& run, const CallNode& node, std::span<const Value> arguments, const Prepared* const* prepared)
      : context(run), node_(node), arguments_(arguments), prepared_(prepared) {}

  Context& context;

  [[nodiscard]] std::size_t size() const { return arguments_.size(); }
  /// Whether an optional argument was written.
  [[nodiscard]] bool has(std::size_t index) const { return index < arguments_.size(); }
  /// Whether it is a constant, which the function's `check` has seen.
  [[nodiscard]] bool isConstant(std::size_t index) const;
  [[nodiscard]] const Value& operator[](std::size_t index) const { return arguments_[index]; }
  [[nodiscard]] std::string_view text(std::size_t index) const { return arguments_[index].asText(); }
  /// For a parameter of type `integer`.
  [[nodiscard]] std::int64_t integer(std::size_t index) const { return arguments_[index].coefficient(); }

  /// What `prepare` made of that argument: at compile time if it is a constant, else when it last changed.
  template <typename T>
  [[nodiscard]] const T& prepared(std::size_t index) const {
    return static_cast<const T&>(preparedArgument(index));
  }

  /// Calls the lambda at `index`, and spends work for it.
  [[nodiscard]] Value apply(std::size_t index, const Value& item, std::size_t position) const;
  /// `apply`, as a condition.
  [[nodiscard]] bool test(std::size_t index, const Value& item, std::size_t position) const;

  /// Names the function, the argument and its value: `number(): qty is "x", which <problem>`.
  [[noreturn]] void fail(std::size_t index, const char* code, Parts problem, Parts hint = {}) const;

 private:
  [[nodiscard]] const Prepared& preparedArgument(std::size_t index) const {
    return prepared_[index] != nullptr ? *prepared_[index] : prepareNow(index);
  }
  [[nodiscard]] const Prepared& prepareNow(std::size_t index) const;

  const CallNode& node_;
  std::span<const Value> arguments_;
  const Prepared* const* prepared_;
};

struct FunctionSpec {
  /// `substring(s: text, from: integer, to?: integer)`; a last parameter `...rest: type` repeats, zero or
  /// more times. The types are any, boolean, number, integer, text, list, object and lambda; `|` joins them.
  /// A missing or null argument becomes the call's result, without a call, unless its type includes `absent`.
  const char* signature = nullptr;
  Value (*call)(const Call& call) = nullptr;
  Doc doc;
  /// Returns null for an argument that needs no preparing. For a constant, a failure is a compile error.
  std::unique_ptr<Prepared> (*prepare)(Context& context, std::size_t index, const Value& argument) = nullptr;
  /// Compares arguments with each other at compile time; those that are not constants are missing.
  void (*check)(const Call& call) = nullptr;
  /// False if equal arguments can give different results, so that the call is never folded.
  bool pure = true;
};

struct FunctionFamily {
  const char* name;
  std::span<const FunctionSpec> functions;
};

std::span<const FunctionFamily> functionFamilies();
std::string_view functionName(const FunctionSpec& function);
const FunctionSpec* findFunction(std::string_view name);

}  // namespace fieldwright
