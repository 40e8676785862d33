#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/backlog.hpp"
#include "engine/pipeline.hpp"
#include "engine/source.hpp"

namespace fieldwright {

/// One run: pulls records from its sources, holds back those that must wait, and hands them to the pipeline.
class Engine {
 public:
  Engine(std::shared_ptr<const Plan> plan, const RunOptions& options, Projecting projecting);

  [[nodiscard]] std::size_t wantedInput() const { return wanted_; }
  char* reserve(std::size_t capacity);
  void commit(std::size_t size);
  void markDecoded();
  void endDocument(bool last);
  Run::State advance();

  [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }

 private:
  enum class Phase : std::uint8_t { Reading, Draining, Done, Failed };

  /// The source that may be given input now.
  Source& waitingSource();
  Run::State work();
  /// False if it needs input.
  bool read();
  bool readPastTrace();
  ReadResult readSideBySide();
  void joinSideBySide();
  void take(InputRecord& record, Source* source);
  [[nodiscard]] bool mayMap(const Scope* parent) const;
  void map(InputRecord& record, Source* source);
  void endInput();
  Diagnostic explain(Failure& failure);

  // Members are freed in reverse order, and each may still use those above it.
  std::shared_ptr<const Plan> plan_;
  Arena arena_;
  Context context_;
  Pipeline pipeline_;
  Backlog backlog_;
  /// Null unless an output preserves the document.
  std::unique_ptr<Surroundings> surroundings_;
  std::vector<std::unique_ptr<Source>> sources_;
  /// A record that no one source holds: one from the backlog, or those of several inputs joined.
  InputRecord joined_;

  const bool sideBySide_;
  /// How many records a trace shows. It stops after them, unless the fate of one may depend on those that
  /// follow.
  const std::uint64_t traced_;
  const std::uint64_t mostRecords_;
  std::uint64_t mapped_ = 0;
  std::size_t wanted_ = 0;
  /// For inputs side by side: whether each has a record in the row being read.
  std::vector<std::uint8_t> inRow_;
  Phase phase_ = Phase::Reading;
  bool waiting_ = true;
  const char* reserved_ = nullptr;
  /// For the `source` output: input bytes that are not yet passed on.
  Buffer copied_;
};

}  // namespace fieldwright
