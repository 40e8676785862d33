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
  /// The `system` option; empty to go by the configuration's shape.
  std::string_view system = {};
  /// The `input` option.
  Value input = {};
  /// The `output` option is given, so destinations that all get the same records are that one output.
  bool prefersOneOutput = false;
};

struct Imported {
  /// The native mapping, as JSON.
  std::string mapping;

  /// The longest `nativePointer` that contains a diagnostic's pointer applies.
  std::vector<ImportSource> sources;
  /// See `outlineConfiguration`.
  std::string outline;
  /// It has named outputs, which all get what the main one does.
  bool outputsAreAlike = false;
};

/// Nothing if the configuration has no other system's shape.
std::optional<Imported> importConfiguration(const ImportRequest& request);

/// Which system a configuration is for, and what `only` can pick in it, whether or not it compiles. The JSON
/// is
/// `{ system, title, stages: [{ name, label?, group?, supported }] }`, or `{}` for any other text.
std::string outlineConfiguration(std::string_view text, std::string_view system, Host& host);

}  // namespace fieldwright
