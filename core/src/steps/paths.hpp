// Paths in a step's settings.
#pragma once

#include <string_view>

#include "mapping/compiler.hpp"

namespace fieldwright {

/// `text` as a path that may hold `[*]`; reports one that is too deep.
Path compilePath(Compiler& compiler, const Setting& where, std::string_view text);
/// A path to one place: `[*]` is reported too.
Path compileFixedPath(Compiler& compiler, const Setting& where, std::string_view text);

/// Reads a step's source path, and warns at the end of a run in which it was never found.
class WatchedPath {
 public:
  WatchedPath(Compiler& compiler, const Setting& where, Path fixed, bool optional = false);
  Value read(Context& context) const;
  /// For a step that reads the path itself.
  void noteRead(Context& context, const Value& value) const {
    if (!context.probes[probe_].found) observe(context, value);
  }

  Path path;
  Site site;

 private:
  void observe(Context& context, const Value& value) const;
  std::uint32_t probe_;
};

/// Keeps `Compiler::columns` up to date.
void addColumn(Compiler& compiler, PathView path);
/// For a step whose writes each come from their first read: one that is also removed hands over its place.
void moveColumns(Compiler& compiler, const Lineage::Change& change);

}  // namespace fieldwright
