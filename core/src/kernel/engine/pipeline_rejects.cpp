// What the pipeline does with a record that fails or must wait, and the events that it reports.
#include <algorithm>
#include <utility>

#include "engine/diagnostics.hpp"
#include "engine/pipeline.hpp"

namespace fieldwright {

FW_COLD void Pipeline::refuseSuspect(const StepTree* step) const {
  const auto isCarried = [this](const Assignment& assignment) {
    return assignment.slot < plan_.tree.variables.size();
  };
  if (step == nullptr || step->spec->keeps != Keeps::Nothing ||
      std::any_of(step->effect.assigns.begin(), step->effect.assigns.end(), isCarried))
    failRecord(suspicion_->code, {suspicion_->message}, {suspicion_->hint});
}

FW_COLD void Pipeline::log(Event::Kind kind, std::string_view text) {
  context_.spendBytes(text.size());
  if (kind == Event::Kind::Status) newStatus_ = text;
  if (!reportLogs_) return;
  Event event{kind, std::string(text), {}};
  event.diagnostic.record = context_.origin.recordNo;
  addEvent(std::move(event));
  checkPending(eventBytes_ - eventStart_);
}

FW_COLD void Pipeline::addEvent(Event event) {
  eventBytes_ += sizeof event * std::max<std::size_t>(event.diagnostics.size(), 1) + event.text.size();
  (eventsOfPiece_ ? *eventsOfPiece_ : events).push_back(std::move(event));
}

FW_COLD void Pipeline::blameCollector(std::size_t step, Diagnostic& diagnostic) const {
  if (hasCode(diagnostic, Code::LimitHeldBytes))
    diagnostic.hint = concat({collectors_[step]->hintOnMemory(), " ", diagnostic.hint});
  context_.site->locate(diagnostic);
  pointIntoSource(plan_.sources, diagnostic);
}

FW_COLD void Pipeline::takeBackOutput() {
  for (Sink& sink : sinks_) {
    sink.bytes.truncate(sink.bytesBefore);
    sink.written = sink.writtenBefore;
  }
  waitingBytes_ = waitingBefore_;
}

FW_COLD void Pipeline::takeBack(const Counts& before) {
  counts = before;
  batchWork_ += kWorkOfCatching + context_.limits.work - context_.workLeft();
  takeBackOutput();
  handovers_.clear();
  for (const std::unique_ptr<Collector>& collector : collectors_) {
    if (collector) collector->recordRejected();
  }
  newStatus_.reset();
  variables_.undo();
}

FW_COLD void Pipeline::postpone(const Counts& before, std::size_t eventCount) {
  takeBack(before);
  for (auto& [identity, state] : context_.states) state->recordPostponed();
  events.erase(events.begin() + static_cast<std::ptrdiff_t>(eventCount), events.end());
  eventBytes_ = eventStart_;
  suspicion_ = nullptr;
}

FW_COLD void Pipeline::undo(Failure& failure, const Counts& before) {
  faults_.explain(step_, failure);
  takeBack(before);
  for (auto& [identity, state] : context_.states) state->recordRejected();

  Diagnostic& diagnostic = failure.diagnostic;
  context_.site->locate(diagnostic);
  if (step_ < plan_.steps.size() && !plan_.steps[step_].tree->name.empty()) {
    diagnostic.message += concat({" (in step '", plan_.steps[step_].tree->name, "')"});
  }
  context_.noteRecord(context_.origin.recordNo, diagnostic);
  pointIntoSource(plan_.sources, diagnostic);
  if (failure.reach == Reach::Run) throw std::move(failure);
  fault_ = std::move(diagnostic);
}

FW_COLD void Pipeline::rejectMapped(const InputRecord& input) {
  reject(std::move(*fault_), input.source);
}

FW_COLD void Pipeline::reject(Diagnostic&& diagnostic, std::string_view source) {
  const bool unreadable = diagnostic.record == 0;
  // What failed first may only be a symptom.
  if (const Suspicion* suspicion = std::exchange(suspicion_, nullptr);
      suspicion && !hasCode(diagnostic, suspicion->code))
    diagnostic.hint +=
        concat({diagnostic.hint.empty() ? "" : " ", "Also, ", suspicion->message, ". ", suspicion->hint});
  context_.noteRecord(context_.origin.recordNo, diagnostic);
  if (!unreadable || diagnostic.line == 0) {
    const Position position = context_.origin.place();
    diagnostic.line = position.line;
    diagnostic.column = position.column;
  }
  ++counts.rejected;
  if (tracer_)
    return unreadable ? tracer_->addInputFault(source, diagnostic) : tracer_->addFault(step_, diagnostic);
  if (!keepGoing_) throw Failure{Reach::Run, std::move(diagnostic)};
  addEvent({Event::Kind::Reject, std::string(source), diagnostic, faults_.takeAll(diagnostic)});
}

}  // namespace fieldwright
