#include "steps/paths.hpp"

#include <algorithm>
#include <utility>

#include "expression/path_node.hpp"
#include "mapping/plan.hpp"

namespace fieldwright {

Path compilePath(Compiler& compiler, const Setting& where, std::string_view text) {
  Path path = compiler.path(text);
  if (path.size() > compiler.limits().depth) {
    compiler.report.add(where, limitDiagnostic(Limit::Depth, compiler.limits().depth, "the path"));
    path.resize(1);
  }
  return path;
}

Path compileFixedPath(Compiler& compiler, const Setting& where, std::string_view text) {
  Path path = compilePath(compiler, where, text);
  if (std::any_of(path.begin(), path.end(), [](const Value& step) { return step.isNull(); })) {
    compiler.report.error(where, "bad_option", {"'", text, "' must name one place, so it cannot hold [*]"},
                          {"Explode the list first, or rebuild it with map()."});
  }
  return path;
}

WatchedPath::WatchedPath(Compiler& compiler, const Setting& where, Path fixed, bool optional)
    : path(std::move(fixed)), site(compiler.siteOf(where)), probe_(compiler.plan.probeCount++) {
  compiler.plan.watches.push_back({optional ? Watch::Type::OptionalPath : Watch::Type::Path, probe_, site,
                                   compiler.arena().copy(pathText(path))});
}

Value WatchedPath::read(Context& context) const {
  const Value value = readPath(context.record, path);
  noteRead(context, value);
  return value;
}

void WatchedPath::observe(Context& context, const Value& value) const {
  context.probes[probe_].found = !value.isMissing();
  if (!value.isMissing() || context.probes[probe_].misses >= kMissesExamined) return;
  Value parent = context.record;
  for (const Value& step : path) {
    const Value child = readPath(parent, {&step, 1});
    if (child.isMissing() && step.isText()) noteMiss(context, probe_, parent, step.asText());
    parent = child;
  }
}

void addColumn(Compiler& compiler, PathView path) {
  if (!compiler.columns) return;
  std::vector<std::string_view>& columns = *compiler.columns;
  if (std::find(columns.begin(), columns.end(), path[0].asText()) == columns.end())
    columns.push_back(path[0].asText());
}

void moveColumns(Compiler& compiler, const Lineage::Change& change) {
  if (!compiler.columns) return;
  const std::vector<std::string_view> before = std::exchange(*compiler.columns, {});
  const auto isColumn = [](const Path& path, std::string_view name) {
    return path.size() == 1 && path[0].asText() == name;
  };
  for (const std::string_view name : before) {
    const bool goes = std::any_of(change.removes.begin(), change.removes.end(),
                                  [&](const Path& path) { return isColumn(path, name); });
    const bool overwritten =
        std::any_of(change.writes.begin(), change.writes.end(),
                    [&](const Lineage::Write& write) { return isColumn(write.target, name); });
    if (compiler.conditional || (!goes && !overwritten)) addColumn(compiler, Path{Value::text(name)});
    for (const Lineage::Write& write : change.writes) {
      if (goes && write.target.size() == 1 && isColumn(write.reads[0], name))
        addColumn(compiler, write.target);
    }
  }
  for (const Lineage::Write& write : change.writes) {
    const auto known = [&](const Path& path) {
      return std::find(before.begin(), before.end(), path[0].asText()) != before.end();
    };
    if (known(write.reads[0]) || known(write.target)) addColumn(compiler, write.target);
  }
}

}  // namespace fieldwright
