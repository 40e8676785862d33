// Other systems' configurations are lowered to a native mapping, which is then compiled like any other.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/arena.hpp"
#include "base/limits.hpp"
#include "settings/import_source.hpp"
#include "settings/setting.hpp"

namespace fieldwright {

struct ImportRequest {
  /// The configuration as given, without a byte-order mark.
  std::string_view text;
  /// Its JSON; missing if the text is XML.
  Value json;
  /// The `only` option.
  std::vector<std::string_view> only;
  /// The `tables` option.
  Value tables;
  const Limits& limits;
  Host& host;
  Arena& arena;
  /// Diagnostics point into the user's own file.
  Report& report;
};

struct Imported {
  /// The native mapping, as JSON.
  std::string mapping;

  /// The longest `nativePointer` that contains a diagnostic's pointer applies.
  std::vector<ImportSource> sources;
};

/// Nothing if the configuration has no other system's shape.
std::optional<Imported> importConfiguration(const ImportRequest& request);

}  // namespace fieldwright
