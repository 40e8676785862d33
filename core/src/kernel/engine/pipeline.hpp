#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/faults.hpp"
#include "engine/surroundings.hpp"
#include "engine/tracer.hpp"
#include "engine/variables.hpp"
#include "plan/plan.hpp"

namespace fieldwright {

/// Takes records through the steps to the writers. A record has all its effects or, if rejected, none.
class Pipeline final : private Downstream, public Surroundings::Receiver {
 public:
  /// Without `takesShortcuts`, each step does its own work and no other's.
  Pipeline(const Plan& plan, Context& context, const RunOptions& options, bool takesShortcuts);

  /// Maps a record whose origin is in the context.
  [[gnu::always_inline]] void map(const InputRecord& input) {
    suspicion_ = input.suspicion;
    if ((startsRecords_ && !startRecord(input.value)) || !attempt(input.value, 0, false)) rejectMapped(input);
    suspicion_ = nullptr;
  }
  /// Counts and reports a bad record; throws unless the run is to go on.
  void reject(Diagnostic&& diagnostic, std::string_view source);
  /// Maps one record that the step `first`, or a later one, has stopped holding back. False if there is none.
  bool mapReleased(std::size_t first = 0);
  // The parts of that, for a caller that holds such records up. The record's origin is in the context.
  [[nodiscard]] bool releasesAt(std::size_t step) const {
    return step < collectors_.size() && collectors_[step];
  }
  bool takeReleased(std::size_t step, Value& record);
  void mapCollected(const Value& record, std::size_t step);
  /// Whether a step may stop holding records back before the input ends.
  [[nodiscard]] bool releasesEarly() const { return releasesEarly_; }
  /// Tells the next step that holds records that no more will come. False if all have been told.
  bool finishNextCollector();
  /// False if an output has more to give, so that this must be called again.
  bool finishOutput();

  /// Whether enough is waiting that the caller should take it, or it is time to let the caller breathe.
  [[nodiscard]] bool isFull() const {
    return waitingBytes_ + eventBytes_ >= kBatchBytes || batchWork_ >= kBatchWork;
  }
  [[nodiscard]] std::string_view output(std::size_t number) const { return sinks_.at(number).bytes.view(); }
  /// For a trace, the trace.
  [[nodiscard]] std::string_view mainOutput() const { return sinks_.back().bytes.view(); }
  void clearOutput();
  /// Whether some output is the input's bytes, which must then be given to `copyInput`.
  [[nodiscard]] bool copiesInput() const { return copiesInput_; }
  void copyInput(std::string_view bytes);
  /// Whether some output keeps the input's document, which must then be given to the next two in its order.
  [[nodiscard]] bool preserves() const { return preserves_; }
  void passText(std::string_view text) override;
  void passRecord(const InputRecord& record);
  [[nodiscard]] Summary summary() const;
  /// The last is that of the main output.
  [[nodiscard]] std::vector<std::uint64_t> writtenByOutput() const;
  /// `counts`, with the rows that readers skipped.
  [[nodiscard]] Counts allCounts() const;

  std::vector<Event> events;
  Counts counts;

 private:
  /// For pieces, which move a run's whole state.
  friend class Engine;
  static constexpr std::size_t kBatchBytes = 64 * kKiB;
  static constexpr std::uint64_t kBatchWork = 1'000'000;
  /// One output of the run.
  struct Sink {
    /// Null for the main one of a mapping that has none.
    const OutputFormat* format = nullptr;
    std::unique_ptr<Writer> writer;
    Buffer bytes;
    std::uint64_t written = 0;
    /// The same two before the record that is being mapped.
    std::size_t bytesBefore = 0;
    std::uint64_t writtenBefore = 0;
  };
  /// A record on its way into a collector.
  struct Handover {
    std::size_t step;
    Value prepared;
    std::span<const Value> locals;
  };

  // If one of these two is false, `fault_` says why.
  [[gnu::noinline]] bool startRecord(const Value& record);
  /// With `released`, the record comes out of the step `from`, rather than goes in.
  bool attempt(const Value& record, std::size_t from, bool released);
  void rejectMapped(const InputRecord& input);
  void runSteps(std::size_t step);
  bool writeSelected(const JsonSelection& selection);
  /// Rejects a suspect record, unless the step keeps nothing of it. Null stands for an output.
  void refuseSuspect(const StepTree* step) const;
  void countWritten(Sink& sink, std::size_t start);
  void runApart(const Value& record, std::size_t from);
  void handOver(std::size_t step);
  void accept();
  void collect(const Handover& handover);
  void blameCollector(std::size_t step, Diagnostic& diagnostic) const;
  void takeBackOutput();
  void takeBack(const Counts& before);
  void undo(Failure& failure, const Counts& before);
  void postpone(const Counts& before, std::size_t eventCount);
  void checkPending(std::uint64_t bytes) const;
  void addEvent(Event event);

  void emit(const Value& record, std::size_t position, std::size_t count) override;
  void emitInto(std::size_t branch, const Value& record) override;
  void goInto(std::size_t branch) override { next_ = plan_.steps[step_].cases[branch]; }
  void runNested(const Value& part, std::size_t position, NestedResults& results) override;
  void write(std::size_t output) override;
  void log(Event::Kind kind, std::string_view text) override;

  const Plan& plan_;
  Context& context_;
  const bool keepGoing_;
  const bool reportLogs_;
  CarriedVariables variables_;
  Faults faults_;
  /// One for each of the plan's outputs; the last is the main one.
  std::vector<Sink> sinks_;
  bool copiesInput_ = false;
  bool preserves_ = false;
  bool releasesEarly_ = false;
  /// Whether `startRecord` has anything to do.
  bool startsRecords_ = false;
  /// That of the main output's writer, while a last `select` may write for it.
  char jsonSeparator_ = 0;
  std::unique_ptr<Tracer> tracer_;
  /// By step; empty if no step holds records.
  std::vector<std::unique_ptr<Collector>> collectors_;
  std::size_t finishedSteps_ = 0;
  std::size_t finishedOutputs_ = 0;
  std::size_t waitingBytes_ = 0;
  std::size_t eventBytes_ = 0;
  std::uint64_t batchWork_ = 0;
  std::uint64_t tickets_ = 0;
  /// What the records released by collectors have spent.
  std::uint64_t releasedWork_ = 0;
  /// Those that no input record stands behind, and that may cost as much as one.
  std::uint64_t addedRecords_ = 0;
  std::optional<std::string> status_;
  /// While a piece is mapped, its events go here.
  std::optional<std::vector<Event>> eventsOfPiece_;

  // Of the record being mapped.
  const Suspicion* suspicion_ = nullptr;
  std::size_t step_ = 0;
  std::size_t next_ = 0;
  NestedResults* nested_ = nullptr;
  std::size_t waitingBefore_ = 0;
  std::size_t eventStart_ = 0;
  /// As the step that held it back made it.
  Value released_;
  std::vector<Handover> handovers_;
  std::optional<std::string> newStatus_;
  std::optional<Diagnostic> fault_;
};

}  // namespace fieldwright
