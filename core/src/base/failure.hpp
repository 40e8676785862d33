// How faults travel inside the core. The engine adds the record, position and place in the mapping.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "fieldwright/fieldwright.hpp"

namespace fieldwright {

/// Pieces of a message, joined out of line so that call sites stay small.
using Parts = std::initializer_list<std::string_view>;
std::string concat(Parts parts);

/// A place in the input; both count from 1, the column in code points.
struct Position {
  std::uint64_t line = 0;
  std::uint64_t column = 0;
};

enum class Reach : std::uint8_t {
  /// Rejects the record unless `try` catches it.
  Expression,
  /// Rejects the record.
  Record,
  /// Ends the run.
  Run,
};

struct Failure {
  Reach reach = Reach::Expression;
  Diagnostic diagnostic;
};

Diagnostic makeDiagnostic(const char* code, Parts message, Parts hint = {}, Position position = {});
Diagnostic makeWarning(const char* code, Parts message, Parts hint = {});

[[noreturn]] void fail(const char* code, Parts message, Parts hint = {});
[[noreturn]] void failRecord(const char* code, Parts message, Parts hint = {}, Position position = {});
[[noreturn]] void failRun(const char* code, Parts message, Parts hint = {}, Position position = {});

}  // namespace fieldwright
