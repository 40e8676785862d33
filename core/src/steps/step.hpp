// How a step is described, compiled and run.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "base/doc.hpp"
#include "expression/context.hpp"
#include "mapping/compiler.hpp"
#include "mapping/setting.hpp"

namespace fieldwright {

/// The rest of the pipeline, as a step sees it.
class Downstream {
 public:
  /// Sends one of several records through the later steps. What they allocate may be freed on return.
  virtual void emit(const Value& record) = 0;
  virtual void log(Event::Kind kind, std::string_view text) = 0;

 protected:
  ~Downstream() = default;
};

enum class Flow : std::uint8_t {
  /// `context.record` goes on to the next step.
  Next,
  Filtered,
  /// The step has emitted its records itself.
  Emitted,
};

/// One run's state of a step that holds records back. It counts its memory against `context.held`.
class Collector {
 public:
  virtual ~Collector() = default;
  /// Evaluates all that `add` needs of `context.record`. It may fail, and changes nothing, as the input
  /// record may yet be rejected.
  virtual Value prepare(Context& context) = 0;
  /// Takes in a prepared record, copying what it keeps. A failure here ends the run.
  virtual void add(Context& context, const Value& prepared, const Origin& origin) = 0;
  /// No more records will come.
  virtual void finish(Context& context) = 0;
  /// The next record that is complete, if any. It stays valid until the next call to this collector.
  virtual bool take(Context& context, Value& record, Origin& origin) = 0;
};

/// A compiled step. The plan owns it; it holds no state of any run.
class Step {
 public:
  virtual ~Step() = default;
  /// Changes `context.record`. Not called for a step that has a collector.
  virtual Flow apply(Context& /*context*/, Downstream& /*downstream*/) const { return Flow::Next; }
  [[nodiscard]] virtual std::unique_ptr<Collector> collector(Context& /*context*/) const { return nullptr; }
};

enum class StepRole : std::uint8_t {
  OneRecord,
  /// Calls `Downstream::emit`.
  Emits,
  Collects,
  /// Collects all records into one, which implies `single` output.
  CollectsIntoOne,
};

struct StepSpec {
  const char* verb = nullptr;
  /// What the verb takes, in the notation of `OptionSpec::type`. It is checked before `compile` is called.
  const char* type = nullptr;
  std::span<const OptionSpec> options;
  /// May return null after reporting a mistake.
  std::unique_ptr<Step> (*compile)(Compiler& compiler, const Setting& setting) = nullptr;
  Doc doc;
  StepRole role = StepRole::OneRecord;
};

std::span<const StepSpec* const> stepSpecs();

}  // namespace fieldwright
