#include "engine/pipeline.hpp"

#include <algorithm>
#include <utility>

#include "engine/diagnostics.hpp"
#include "formats/json/json_formats.hpp"
#include "json/json.hpp"

namespace fieldwright {

namespace {

constexpr Site kOutputSite{"/output"};
constexpr std::uint64_t kWorkOfReleasing = 20;

}  // namespace

FW_COLD Pipeline::Pipeline(const Plan& plan, Context& context, const RunOptions& options)
    : plan_(plan),
      context_(context),
      format_(options.recordsOut ? recordLinesOutput() : *plan.output),
      keepGoing_(options.keepGoing),
      reportLogs_(options.reportLogs),
      variables_(plan, context, options.variables),
      writer_(format_.open(context)) {
  if (options.trace) tracer_ = std::make_unique<Tracer>(plan, context);
  if (!plan.collects) return;
  for (const PlannedStep& planned : plan.steps) collectors_.push_back(planned.step->collector(context));
}

void Pipeline::map(const Value& record, std::string_view source) {
  if (tracer_) tracer_->addInput(toJson(record));
  for (const std::uint32_t slot : plan_.localSlots) context_.slots[slot] = Value();
  if (std::optional<Diagnostic> fault = attempt(record, 0)) reject(std::move(*fault), source);
}

std::optional<Diagnostic> Pipeline::attempt(const Value& record, std::size_t firstStep) {
  const Counts before = counts;
  outputStart_ = output.size();
  eventStart_ = eventBytes_;
  context_.record = record;
  context_.restoreWork();
  try {
    runSteps(firstStep);
    variables_.keep();
  } catch (Failure& failure) {
    return undo(std::move(failure), before);
  } catch (const std::bad_alloc&) {
    output.truncate(outputStart_);
    throw;
  }
  accept();
  return {};
}

void Pipeline::runSteps(std::size_t firstStep) {
  for (std::size_t step = firstStep; step < plan_.steps.size(); ++step) {
    const PlannedStep& planned = plan_.steps[step];
    step_ = step;
    context_.site = &planned.site;
    context_.spend(planned.cost);
    if (planned.when == nullptr || planned.when->test(context_)) {
      context_.site = &planned.site;
      if (planned.role >= StepRole::Collects) return handOver(step);
      const Flow flow = planned.step->apply(context_, *this);
      if (flow == Flow::Filtered) ++counts.filtered;
      if (flow != Flow::Next) return;
    }
    if (tracer_) tracer_->addResult(step, context_.record);
  }
  write();
}

void Pipeline::emit(const Value& record) {
  const std::size_t step = step_;
  if (tracer_) tracer_->addResult(step, record);
  // What one item sets with `let` must not reach the next, unless it is declared.
  const std::vector<std::uint32_t>& locals = plan_.localSlots;
  Value* saved = context_.arena.allocate<Value>(locals.size());
  for (std::size_t index = 0; index < locals.size(); ++index) saved[index] = context_.slots[locals[index]];
  context_.record = record;
  runSteps(step + 1);
  for (std::size_t index = 0; index < locals.size(); ++index) context_.slots[locals[index]] = saved[index];
  if (variables_.pointIntoRecord()) context_.arena.pin();
  step_ = step;
}

void Pipeline::handOver(std::size_t step) {
  const Value prepared = collectors_[step]->prepare(context_);
  const std::size_t count = plan_.heldSlots.size();
  Value* locals = context_.allocateItems(count);
  for (std::size_t index = 0; index < count; ++index) locals[index] = context_.slots[plan_.heldSlots[index]];
  context_.arena.pin();
  handovers_.push_back({step, prepared, {locals, count}});
}

void Pipeline::write() {
  step_ = plan_.steps.size();
  context_.site = &kOutputSite;
  if (format_.single && counts.written > 0 && !tracer_) {
    failRun("not_single", {"the output must be a single record, but this is a second one"},
            {"Leave out 'single', or fold the records into one with 'nest'."});
  }
  writer_->write(context_, counts.written, output);
  ++counts.written;
  if (tracer_) output.truncate(outputStart_);
  checkPending(output.size() - outputStart_);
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

void Pipeline::checkPending(std::uint64_t bytes) const {
  const std::uint64_t allowed = context_.limits.heldBytes;
  if (bytes > allowed) failLimit(Limit::HeldBytes, allowed, "the output of this one record");
}

FW_COLD void Pipeline::addEvent(Event event) {
  eventBytes_ += sizeof event + event.text.size();
  events.push_back(std::move(event));
}

void Pipeline::accept() {
  if (newStatus_) status_ = std::exchange(newStatus_, std::nullopt);
  for (auto& [identity, state] : context_.states) state->recordAccepted();
  if (handovers_.empty()) return;
  for (const Handover& handover : handovers_) {
    context_.site = &plan_.steps[handover.step].site;
    context_.origin.locals = handover.locals;
    collectors_[handover.step]->add(context_, handover.prepared, context_.origin);
  }
  handovers_.clear();
}

FW_COLD Diagnostic Pipeline::undo(Failure failure, const Counts& before) {
  counts = before;
  output.truncate(outputStart_);
  handovers_.clear();
  newStatus_.reset();
  variables_.undo();
  for (auto& [identity, state] : context_.states) state->recordRejected();

  Diagnostic& diagnostic = failure.diagnostic;
  context_.site->locate(diagnostic);
  if (step_ < plan_.steps.size() && !plan_.steps[step_].name.empty()) {
    diagnostic.message += concat({" (in step '", plan_.steps[step_].name, "')"});
  }
  diagnostic.record = context_.origin.recordNo;
  pointIntoSource(plan_.sources, diagnostic);
  if (failure.reach == Reach::Run) throw std::move(failure);
  return std::move(diagnostic);
}

FW_COLD void Pipeline::reject(Diagnostic diagnostic, std::string_view source) {
  const bool unreadable = diagnostic.record == 0;
  diagnostic.record = context_.origin.recordNo;
  if (!unreadable || diagnostic.line == 0) {
    const Position position = context_.origin.place();
    diagnostic.line = position.line;
    diagnostic.column = position.column;
  }
  ++counts.rejected;
  if (tracer_)
    return unreadable ? tracer_->addInputFault(source, diagnostic) : tracer_->addFault(step_, diagnostic);
  if (!keepGoing_) throw Failure{Reach::Run, std::move(diagnostic)};
  addEvent({Event::Kind::Reject, std::string(source), std::move(diagnostic)});
}

bool Pipeline::mapReleased() {
  // Later steps first: a record must be gone before the step that made it is called again.
  for (std::size_t step = collectors_.size(); step-- > 0;) {
    if (!collectors_[step]) continue;
    Value record;
    context_.restoreWork();
    if (!collectors_[step]->take(context_, record, context_.origin)) continue;
    mapCollected(record, step);
    return true;
  }
  return false;
}

void Pipeline::mapCollected(const Value& record, std::size_t step) {
  const Limits usual = context_.limits;
  // It stands for all the records it was made of, so it may cost as much as they did.
  context_.limits.work = std::max(usual.work, context_.held.used());
  if (plan_.steps[step].role == StepRole::CollectsIntoOne) {
    context_.limits.recordBytes = std::max(usual.recordBytes, std::min(usual.heldBytes, 1024 * kMiB));
  }
  context_.arena.boundByRecordBytes(context_.limits.recordBytes);
  context_.origin.recordNo = std::max<std::uint64_t>(context_.origin.recordNo, 1);
  for (const std::uint32_t slot : plan_.localSlots) context_.slots[slot] = Value();
  for (std::size_t index = 0; index < context_.origin.locals.size(); ++index) {
    context_.slots[plan_.heldSlots[index]] = context_.origin.locals[index];
  }
  if (tracer_) tracer_->addResult(step, record);
  if (std::optional<Diagnostic> fault = attempt(record, step + 1))
    reject(std::move(*fault), keepGoing_ ? toJson(record) : "");
  // Without this, each explode between two groups would multiply the work allowed.
  releasedWork_ += std::min(usual.work, kWorkOfReleasing + context_.limits.work - context_.workLeft());
  if (releasedWork_ / std::max<std::uint64_t>(counts.read, 1) > usual.work)
    failLimit(Limit::Work, usual.work, "mapping what is grouped from each record", Reach::Run);
  context_.limits = usual;
  context_.arena.boundByRecordBytes(usual.recordBytes);
}

FW_COLD bool Pipeline::finishNextCollector() {
  while (finishedSteps_ < collectors_.size()) {
    if (const std::unique_ptr<Collector>& collector = collectors_[finishedSteps_++]) {
      context_.restoreWork();
      collector->finish(context_);
      return true;
    }
  }
  return false;
}

FW_COLD void Pipeline::finishOutput() {
  if (tracer_) return tracer_->write(output);
  if (format_.single && counts.written == 0) {
    failRun("not_single", {"the output must be a single record, but there is none"},
            {counts.rejected > 0 ? "It was rejected." : "Leave out 'single' to allow any number."});
  }
  writer_->finish(context_, counts.written, output);
}

void Pipeline::clearOutput() {
  output.clear();
  events.clear();
  eventBytes_ = 0;
}

FW_COLD Summary Pipeline::summary() const {
  return {counts, variables_.toJson(), status_, runWarnings(plan_, context_, counts)};
}

}  // namespace fieldwright
