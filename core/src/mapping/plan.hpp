#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "formats/format.hpp"
#include "imports/import.hpp"
#include "mapping/compiler.hpp"
#include "mapping/lineage.hpp"
#include "steps/step.hpp"

namespace fieldwright {

struct PlannedStep {
  std::unique_ptr<Step> step;
  /// Null without a `when`.
  const Node* when = nullptr;
  StepRole role = StepRole::OneRecord;
  Site site;
  std::string_view name;
  /// The work of evaluating its expressions once.
  std::uint32_t cost = 1;
};

enum class IfEmpty : std::uint8_t { None, Once, Error };

struct PlannedInput {
  /// Its key under `inputs`, or missing.
  Value name;
  std::string_view pointer;
  std::unique_ptr<InputFormat> format;
  std::string_view encoding;
  IfEmpty ifEmpty = IfEmpty::None;
  Projection projection;
};

struct DeclaredVariable {
  std::string_view name;
  Value initial;
};

/// A probe to warn of if it never found what it looked for.
struct Watch {
  enum class Type : std::uint8_t {
    Path,
    /// A path whose absence the mapping allows for; only a near miss is worth a warning.
    OptionalPath,
    Equality,
  };
  Type type;
  std::uint32_t probe;
  Site site;
  /// The path up to the key that is watched.
  std::string_view path;
};

/// A compiled mapping. Nothing in it changes after compiling, so any number of runs can share it.
struct Plan {
  explicit Plan(Host& environment) : host(environment) {}

  Host& host;
  Arena arena;
  Limits limits;
  /// The same but for the defaults.
  Limits streamLimits{.recordBytes = 4 * kMiB, .heldBytes = 32 * kMiB};

  std::vector<std::unique_ptr<Node>> nodes;
  std::vector<Table> tables;
  std::vector<PlannedStep> steps;
  std::vector<PlannedInput> inputs;
  std::unique_ptr<OutputFormat> output;
  std::string_view outputName;

  /// These have the first slots.
  std::vector<DeclaredVariable> variables;
  /// The slots of the other variables that `let` sets, and of those among them that are read after a step
  /// which holds records back.
  std::vector<std::uint32_t> localSlots;
  std::vector<std::uint32_t> heldSlots;
  std::uint32_t slotCount = 0;
  std::uint32_t probeCount = 0;
  std::vector<Watch> watches;

  Projection projection;
  ParentNeeds parentNeeds;
  bool needsRecordCount = false;
  bool collects = false;

  Lineage lineage;
  std::string mapping;
  std::vector<Diagnostic> warnings;
  /// Empty unless the mapping was imported.
  std::vector<Imported::Source> sources;
};

/// Moves a diagnostic of an imported mapping from the native form to the user's own file.
void pointIntoSource(std::span<const Imported::Source> sources, Diagnostic& diagnostic);

/// Throws Error with every mistake.
std::shared_ptr<const Plan> compilePlan(std::string_view mapping, std::string_view options, Host& host);

}  // namespace fieldwright
