// What expressions and steps see of the run they are in.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/failure.hpp"
#include "fieldwright/fieldwright.hpp"
#include "value/value.hpp"
#include "value/workspace.hpp"

namespace fieldwright {

class InputBuffer;
class Scope;

/// Where a record came from. After `group` or `nest` it is that of the first member.
struct Origin {
  std::uint64_t recordNo = 0;
  /// Finding it means counting lines, so while the record is in `input` only its first byte is noted.
  Position position;
  InputBuffer* input = nullptr;
  const char* start = nullptr;
  std::shared_ptr<const Scope> parent;
  /// The values of `let` variables, for the steps after a `group` or `nest`.
  std::span<const Value> locals;

  [[nodiscard]] Position place() const;
  /// A copy that outlives the record.
  [[nodiscard]] Origin keptIn(Workspace& workspace, Arena& target) const;
};

/// A place in the mapping, to blame for a failure.
struct Site {
  std::string_view pointer;
  /// The whole expression, and the byte offsets of the part that is meant; empty for a step.
  std::string_view expression;
  std::uint32_t start = 0;
  std::uint32_t end = 0;

  [[nodiscard]] std::string_view text() const { return expression.substr(start, end - start); }
  void locate(Diagnostic& diagnostic) const;
};

/// State that a function or step keeps for one run. It hears how each record ended.
class RunState {
 public:
  virtual ~RunState() = default;
  /// The record's values are still alive.
  virtual void recordAccepted() {}
  virtual void recordRejected() {}
};

/// What a run has seen at one place in the mapping, for shortcuts and for its warnings.
struct Probe {
  /// Where a key was in the previous record.
  std::uint32_t position = 0;
  std::uint16_t misses = 0;
  bool found = false;
  /// For `==`: the kinds last seen on its two sides.
  std::uint8_t kinds = 0;
};

class Context : public Workspace {
 public:
  Context(Arena& memory, const Limits& allowed, Host& environment)
      : Workspace(memory, allowed), host(environment), held(allowed.heldBytes) {}

  Host& host;
  Quota held;

  Value record;
  Origin origin;
  std::uint64_t recordCount = 0;
  /// Variables and lambda parameters, by the slot that the compiler gave them.
  std::vector<Value> slots;
  std::vector<Probe> probes;
  /// For a probe whose key is not found: a hint that names what was there.
  std::vector<std::pair<std::uint32_t, std::string>> nearNames;
  /// What is being evaluated; a failure without a place of its own gets this one.
  const Site* site = nullptr;

  /// The namespace prefixes that XML input has bound so far, each with its latest URI.
  std::vector<std::pair<std::string, std::string>> inputNamespaces;

  std::vector<Diagnostic> warnings;
  /// Adds a warning for the run, unless it has one of that code at that pointer.
  void warnOnce(Diagnostic warning);

  std::optional<std::int64_t> fixedNow;
  std::optional<std::uint64_t> seed;
  /// The clock, read once per run.
  std::int64_t now();
  /// From the seed if there is one, otherwise from the host's entropy.
  std::uint64_t randomBits();

  /// This run's instance of a RunState, made from the context on first use.
  template <typename T>
  T& state() {
    static constexpr char kIdentity = 0;
    for (auto& [identity, state] : states) {
      if (identity == &kIdentity) return static_cast<T&>(*state);
    }
    std::unique_ptr<RunState> made = std::make_unique<T>(*this);
    return static_cast<T&>(*states.emplace_back(&kIdentity, std::move(made)).second);
  }
  std::vector<std::pair<const void*, std::unique_ptr<RunState>>> states;

 private:
  std::vector<std::uint64_t> entropy_;
};

}  // namespace fieldwright
