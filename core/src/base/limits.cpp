#include "base/limits.hpp"

namespace fieldwright {

Diagnostic limitDiagnostic(Limit limit, std::uint64_t allowed, std::string_view subject, Position position) {
  struct Wording {
    const char* code;
    const char* option;
    const char* excess;
    const char* unit;
  };
  static constexpr Wording kWordings[] = {
      {"limit_depth", "depth", " nests deeper than", " levels"},
      {"limit_record_bytes", "recordBytes", " is larger than", " bytes"},
      {"limit_held_bytes", "heldBytes", " is larger than", " bytes"},
      {"limit_work", "work", " takes more than", " units"},
      {"limit_entity_bytes", "entityBytes", " is larger than", " bytes"},
  };
  const Wording& wording = kWordings[static_cast<std::size_t>(limit)];
  return makeDiagnostic(
      wording.code,
      {subject, wording.excess, " the ", wording.option, " limit of ", std::to_string(allowed), wording.unit},
      {"If this is as intended, raise limits.", wording.option, "."}, position);
}

void failLimit(Limit limit, std::uint64_t allowed, std::string_view subject, Reach reach, Position position) {
  throw Failure{reach, limitDiagnostic(limit, allowed, subject, position)};
}

}  // namespace fieldwright
