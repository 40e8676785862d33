#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "value/value.hpp"

namespace fieldwright {

struct Parameter {
  std::string_view name;
  /// As the signature spells it.
  std::string_view type;
  /// A bit for each Kind that it takes.
  std::uint8_t kinds = 0;
  bool wholeNumber = false;
  bool lambda = false;
  bool optional = false;
  bool repeats = false;

  [[nodiscard]] bool takes(Kind kind) const { return (kinds >> static_cast<int>(kind) & 1) != 0; }
  /// "text or a list".
  [[nodiscard]] std::string describe() const;
};

/// Reads the parameters out of FunctionSpec::signature.
std::vector<Parameter> parseSignature(std::string_view signature);

/// Takes the text before the first `separator` off `rest`.
std::string_view takeUntil(std::string_view& rest, std::string_view separator);

}  // namespace fieldwright
