// How a step is run.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "base/wire.hpp"
#include "runtime/context.hpp"

namespace fieldwright {

class JsonSelection;

/// Gets the records that come out of the case of a step that nests.
class NestedResults {
 public:
  virtual void add(const Value& record) = 0;

 protected:
  ~NestedResults() = default;
};

/// The rest of the pipeline, as a step sees it.
class Downstream {
 public:
  /// Sends one of `count` records through the later steps. What they allocate may be freed on return.
  virtual void emit(const Value& record, std::size_t position, std::size_t count) = 0;
  /// The same, but through one of the step's cases first.
  virtual void emitInto(std::size_t branch, const Value& record) = 0;
  /// Makes `context.record` go through one of the step's cases when the step is done.
  virtual void goInto(std::size_t branch) = 0;
  /// Sends a part of the record through the step's one case, and no further. It changes `context.record`.
  virtual void runNested(const Value& part, std::size_t position, NestedResults& results) = 0;
  /// Writes `context.record` to one of the plan's outputs.
  virtual void write(std::size_t output) = 0;
  virtual void log(Event::Kind kind, std::string_view text) = 0;

 protected:
  ~Downstream() = default;
};

enum class Flow : std::uint8_t {
  /// `context.record` goes on to the next step.
  Next,
  Filtered,
  /// The step has passed its records on itself.
  Emitted,
};

/// One run's state of a step that holds records back. It counts its memory against `context.held`.
class Collector : public RunState {
 public:
  /// Evaluates all that `add` needs of `context.record`. It may fail, and changes nothing that
  /// `recordRejected` does not undo, as the input record may yet be rejected. It gives a missing value only
  /// if it `addsAtOnce` and has left nothing to add.
  virtual Value prepare(Context& context) = 0;
  /// Takes in a prepared record, copying what it keeps. A failure here ends the run. Returns the ticket of
  /// the origin that it will be released with.
  virtual std::uint64_t add(Context& context, const Value& prepared, const Origin& origin) = 0;
  /// No more records will come.
  virtual void finish(Context& context) = 0;
  /// The next record that is complete, if any. It stays valid until the next call to this collector.
  virtual bool take(Context& context, Value& record, Origin& origin) = 0;
  /// Whether `take` may give a record before `finish`.
  [[nodiscard]] virtual bool releasesEarly() const { return true; }
  /// What would avoid holding so much, for the error.
  [[nodiscard]] virtual std::string_view hintOnMemory() const = 0;

  // For a step whose effect `mergesPieces`. One run forgets what it holds, takes a piece of the input and
  // saves what it then holds; another, which has had all the input before that piece, merges it.
  virtual void forget() {}
  /// False if it holds what cannot be saved.
  virtual bool save(WireWriter& /*wire*/) const { return false; }
  /// False, with no change, unless the result is exactly that of taking the records in. `shift` is what their
  /// origins lack.
  virtual bool merge(Context& /*context*/, WireReader /*wire*/, const Origin& /*shift*/) { return false; }

  /// No record is rejected once it is prepared here, so `prepare` may add what cannot fail.
  bool addsAtOnce = false;
  /// Records that it has let go for good, which count as filtered.
  std::uint64_t dropped = 0;
  /// `finish` has done only a part of its work, and is to be called again after a pause.
  bool unfinished = false;
};

/// A planned step. The plan owns it; it holds no state of any run.
class Step {
 public:
  virtual ~Step() = default;
  /// Changes `context.record`. A step that has a collector is applied to each record that it releases.
  virtual Flow apply(Context& /*context*/, Downstream& /*downstream*/) const { return Flow::Next; }
  [[nodiscard]] virtual std::unique_ptr<Collector> collector(Context& /*context*/) const { return nullptr; }

  /// If there is one, it does the work of this step and of a JSON output that follows.
  const JsonSelection* jsonSelection = nullptr;
};

}  // namespace fieldwright
