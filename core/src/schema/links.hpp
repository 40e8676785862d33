#pragma once

#include <optional>
#include <span>
#include <vector>

#include "schema/rule.hpp"

namespace fieldwright {

/// The names in a schema, and the references to them. A setting that is absent does nothing.
class SchemaLinks {
 public:
  SchemaLinks(Arena& arena, Report& report) : arena_(arena), report_(report) {}

  SchemaResource* addResource(std::string_view uri, const Setting& schema);
  /// Takes the `$id` of `schema`. In draft 7 that may name an anchor.
  void declare(Rule& rule, const Setting& id, const Setting& schema, bool draft7);
  void declareAnchor(Rule& rule, const Setting& name, bool dynamic);
  void refer(Rule& rule, const Setting& reference, bool dynamic);

  struct Target {
    Setting schema;
    SchemaResource* resource;
  };
  /// Links references until one names a place by its pointer. The caller reads that, and hands it to `link`.
  std::optional<Target> nextTarget();
  void link(const Rule& target);

  /// Reports references that would check one value for ever.
  void refuseLoops(std::span<Rule* const> rules);
  /// Whether what some reference names depends on the way to it.
  [[nodiscard]] bool isDynamic() const { return dynamic_; }

 private:
  struct Link {
    Rule* from;
    Setting reference;
    bool dynamic;
  };

  void addAnchor(const Rule& rule, const Setting& where, std::string_view name);
  bool endsSoon(const Rule* rule, std::vector<std::uint8_t>& states, std::size_t depth);

  Arena& arena_;
  Report& report_;
  std::vector<SchemaResource*> resources_;
  KeyIndex uris_;
  std::vector<const Rule*> anchored_;
  /// Each as `uri#name`.
  KeyIndex anchors_;
  std::vector<Link> links_;
  std::size_t linked_ = 0;
  bool dynamic_ = false;
};

}  // namespace fieldwright
