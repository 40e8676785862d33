#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/tracer.hpp"
#include "engine/variables.hpp"
#include "mapping/plan.hpp"

namespace fieldwright {

/// Takes records through the steps to the writer. A record has all its effects or, if rejected, none.
class Pipeline final : private Downstream {
 public:
  Pipeline(const Plan& plan, Context& context, const RunOptions& options);

  /// Maps a record whose origin is in the context.
  void map(const Value& record, std::string_view source);
  /// Counts and reports a bad record; throws unless the run is to go on.
  void reject(Diagnostic diagnostic, std::string_view source);
  /// Maps one record that a step has stopped holding back. False if there is none.
  bool mapReleased();
  /// Tells the next step that holds records that no more will come. False if all have been told.
  bool finishNextCollector();
  void finishOutput();

  /// Whether enough is waiting that the caller should take it.
  [[nodiscard]] bool isFull() const { return output.size() + eventBytes_ >= kBatchBytes; }
  void clearOutput();
  [[nodiscard]] bool copiesInput() const { return format_.copiesInput && !tracer_; }
  [[nodiscard]] Summary summary() const;

  Buffer output;
  std::vector<Event> events;
  Counts counts;

 private:
  static constexpr std::size_t kBatchBytes = 64 * kKiB;
  /// A record on its way into a collector.
  struct Handover {
    std::size_t step;
    Value prepared;
    std::span<const Value> locals;
  };

  std::optional<Diagnostic> attempt(const Value& record, std::size_t firstStep);
  void runSteps(std::size_t firstStep);
  void handOver(std::size_t step);
  void write();
  void accept();
  Diagnostic undo(Failure failure, const Counts& before);
  void mapCollected(const Value& record, std::size_t step);
  void checkPending(std::uint64_t bytes) const;
  void addEvent(Event event);

  void emit(const Value& record) override;
  void log(Event::Kind kind, std::string_view text) override;

  const Plan& plan_;
  Context& context_;
  const OutputFormat& format_;
  const bool keepGoing_;
  const bool reportLogs_;
  CarriedVariables variables_;
  std::unique_ptr<Writer> writer_;
  std::unique_ptr<Tracer> tracer_;
  /// By step; empty if no step holds records.
  std::vector<std::unique_ptr<Collector>> collectors_;
  std::size_t finishedSteps_ = 0;
  std::size_t eventBytes_ = 0;
  /// What the records released by collectors have spent.
  std::uint64_t releasedWork_ = 0;
  std::optional<std::string> status_;

  // Of the record being mapped.
  std::size_t step_ = 0;
  std::size_t outputStart_ = 0;
  std::size_t eventStart_ = 0;
  std::vector<Handover> handovers_;
  std::optional<std::string> newStatus_;
};

}  // namespace fieldwright
