// What the pipeline does before its first record and after its last.
#include <algorithm>
#include <utility>

#include "engine/diagnostics.hpp"
#include "engine/pipeline.hpp"
#include "formats/json/json_formats.hpp"

namespace fieldwright {

Pipeline::Pipeline(const Plan& plan, Context& context, const RunOptions& options, bool takesShortcuts)
    : plan_(plan),
      context_(context),
      keepGoing_(options.keepGoing),
      reportLogs_(options.reportLogs),
      variables_(plan, context, options.variables),
      faults_(plan, context, options.allErrors),
      sinks_(plan.outputs.size() + (plan.tree.mainOutput() ? 0 : 1)) {
  for (std::size_t number = 0; number < plan.outputs.size(); ++number) {
    Sink& sink = sinks_[number];
    sink.format = options.recordsOut ? &recordLinesOutput() : plan.outputs[number].get();
    sink.writer = sink.format->open(context);
    copiesInput_ = copiesInput_ || (sink.format->copiesInput && !options.trace);
    preserves_ = preserves_ || (sink.format->preserves && !options.trace && !options.recordsIn);
  }
  if (options.trace) {
    const Pack* tracing = Registry::instance().tracing;
    PackGate().require(tracing, {"trace()"});
    tracer_ = tracing->tracer(plan, context, *options.trace);
  }
  startsRecords_ = faults_.checksInput() || tracer_ || !plan.tree.localSlots.empty();
  takesShortcuts = takesShortcuts && !tracer_;
  if (const Sink& main = sinks_.back();
      takesShortcuts && main.writer && !main.format->single && !plan.tree.outputs.back().schema)
    jsonSeparator_ = main.writer->jsonSeparator;
  if (!plan.holding.collects) return;
  // Keeping a variable may fail, a lookup may take a record back, and one of several records may fail the
  // rest.
  bool isFinal = takesShortcuts && plan.tree.variables.empty() && plan.indexes.empty();
  for (const PlannedStep& planned : plan.steps) {
    const auto& collector = collectors_.emplace_back(planned.step->collector(context));
    releasesEarly_ = releasesEarly_ || (collector && collector->releasesEarly());
    if (collector) collector->addsAtOnce = isFinal;
    isFinal = isFinal && passesRecordOn(planned.role);
  }
}

bool Pipeline::finishNextCollector() {
  for (; finishedSteps_ < collectors_.size(); ++finishedSteps_) {
    const std::unique_ptr<Collector>& collector = collectors_[finishedSteps_];
    if (!collector) continue;
    context_.restoreWork();
    try {
      context_.site = &plan_.steps[finishedSteps_].tree->site;
      collector->finish(context_);
    } catch (Failure& failure) {
      blameCollector(finishedSteps_, failure.diagnostic);
      throw;
    }
    counts.filtered += std::exchange(collector->dropped, 0);
    if (collector->unfinished) {
      batchWork_ = kBatchWork;
    } else {
      ++finishedSteps_;
    }
    return true;
  }
  return false;
}

bool Pipeline::finishOutput() {
  if (tracer_) {
    tracer_->write(sinks_.back().bytes);
    return true;
  }
  for (; finishedOutputs_ < plan_.outputs.size(); ++finishedOutputs_) {
    const std::size_t number = finishedOutputs_;
    Sink& sink = sinks_[number];
    if (sink.format->single && sink.written == 0) {
      const std::optional<std::string_view> name = plan_.tree.outputs[number].name;
      failRun(Code::NotSingle,
              {"the output ", name ? concat({"'", *name, "' "}) : "",
               "must be a single record, but there is none"},
              {counts.rejected > 0 ? "It was rejected." : "Leave out 'single' to allow any number."});
    }
    const std::size_t start = sink.bytes.size();
    if (sink.writer->drain(context_, sink.written, sink.bytes)) {
      waitingBytes_ += sink.bytes.size() - start;
      return false;
    }
    sink.writer->finish(context_, sink.written, sink.bytes);
  }
  return true;
}

Counts Pipeline::allCounts() const {
  Counts all = counts;
  all.read += context_.skippedRows;
  all.filtered += context_.skippedRows;
  return all;
}

std::vector<std::uint64_t> Pipeline::writtenByOutput() const {
  std::vector<std::uint64_t> written(sinks_.size());
  std::ranges::transform(sinks_, written.begin(), &Sink::written);
  return written;
}

Summary Pipeline::summary() const {
  std::vector<std::uint64_t> written = writtenByOutput();
  written.pop_back();
  return {allCounts(), std::move(written), variables_.toJson(), status_,
          runWarnings(plan_, context_, counts)};
}

}  // namespace fieldwright
