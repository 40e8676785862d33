#include "base/failure.hpp"

namespace fieldwright {

std::string concat(Parts parts) {
  std::string joined;
  for (const std::string_view part : parts) joined += part;
  return joined;
}

Diagnostic makeDiagnostic(const char* code, Parts message, Parts hint, Position position) {
  Diagnostic diagnostic;
  diagnostic.code = code;
  diagnostic.message = concat(message);
  diagnostic.hint = concat(hint);
  diagnostic.line = position.line;
  diagnostic.column = position.column;
  return diagnostic;
}

Diagnostic makeWarning(const char* code, Parts message, Parts hint) {
  Diagnostic warning = makeDiagnostic(code, message, hint);
  warning.severity = Severity::Warning;
  return warning;
}

void fail(const char* code, Parts message, Parts hint) {
  throw Failure{Reach::Expression, makeDiagnostic(code, message, hint)};
}

void failRecord(const char* code, Parts message, Parts hint, Position position) {
  throw Failure{Reach::Record, makeDiagnostic(code, message, hint, position)};
}

void failRun(const char* code, Parts message, Parts hint, Position position) {
  throw Failure{Reach::Run, makeDiagnostic(code, message, hint, position)};
}

}  // namespace fieldwright
