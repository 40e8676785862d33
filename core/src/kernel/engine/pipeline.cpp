#include "engine/pipeline.hpp"

#include <algorithm>
#include <utility>

#include "json/json.hpp"
#include "runtime/json_selection.hpp"
#include "runtime/reference.hpp"

namespace fieldwright {

namespace {

constexpr std::uint64_t kWorkOfReleasing = 20;

}  // namespace

bool Pipeline::startRecord(const Value& record) {
  // The `{}` of `ifEmpty: once` was not read, and is not checked.
  if (faults_.checksInput() && counts.read > 0 && !faults_.checkInput(record, fault_)) return false;
  if (tracer_) tracer_->startInput(record);
  for (const std::uint32_t slot : plan_.tree.localSlots) context_.slots[slot] = Value();
  return true;
}

bool Pipeline::attempt(const Value& record, std::size_t from, bool released) {
  const Counts before = counts;
  const std::size_t eventCount = events.size();
  for (Sink& sink : sinks_) {
    sink.bytesBefore = sink.bytes.size();
    sink.writtenBefore = sink.written;
  }
  waitingBefore_ = waitingBytes_;
  eventStart_ = eventBytes_;
  context_.record = record;
  context_.restoreWork();
  ++context_.generation;
  try {
    if (released) {
      const PlannedStep& planned = plan_.steps[step_ = from];
      context_.site = &planned.tree->site;
      planned.step->apply(context_, *this);
      released_ = context_.record;
      if (tracer_) tracer_->addResult(from, context_.record);
      from = planned.next;
    }
    runSteps(from);
    variables_.keep();
  } catch (Failure& failure) {
    undo(failure, before);
    return false;
  } catch (const Postponement&) {
    postpone(before, eventCount);
    throw;
  } catch (const std::bad_alloc&) {
    takeBackOutput();
    throw;
  }
  batchWork_ += context_.limits.work - context_.workLeft();
  if (newStatus_ || !context_.states.empty() || !handovers_.empty()) accept();
  return true;
}

void Pipeline::runSteps(std::size_t step) {
  for (; step < plan_.steps.size(); step = next_) {
    const PlannedStep& planned = plan_.steps[step];
    const Site* site = &planned.tree->site;
    step_ = step;
    next_ = planned.next;
    context_.site = site;
    context_.spend(planned.cost);
    if (tracer_) tracer_->startVisit(step);
    if (planned.when == nullptr || planned.when->test(context_)) {
      context_.site = site;
      if (suspicion_ != nullptr) refuseSuspect(planned.tree);
      if (collects(planned.role)) return handOver(step);
      const JsonSelection* selection = planned.step->jsonSelection;
      if (selection != nullptr && jsonSeparator_ != 0 && next_ == plan_.steps.size() &&
          suspicion_ == nullptr && sinks_.back().written > 0) {
        if (writeSelected(*selection)) return;
        continue;
      }
      const Flow flow = planned.step->apply(context_, *this);
      if (flow == Flow::Filtered) {
        ++counts.filtered;
        if (tracer_) tracer_->noteFiltered(step);
      }
      if (flow != Flow::Next) return;
      if (tracer_) tracer_->noteVariables(step);
    } else if (tracer_) {
      tracer_->noteSkipped(step);
    }
    if (tracer_) tracer_->addResult(step, context_.record);
  }
  if (step == kEndOfNested) return nested_->add(context_.record);
  step_ = step;
  if (sinks_.back().writer) return write(sinks_.size() - 1);
  ++counts.filtered;
  if (tracer_) tracer_->noteFiltered(step);
}

// False if the record is only selected, and is still to be written. Inlined, it would swell a frame that
// recurs.
[[gnu::noinline]] bool Pipeline::writeSelected(const JsonSelection& selection) {
  Sink& sink = sinks_.back();
  const std::size_t start = sink.bytes.size();
  if (jsonSeparator_ == ',') sink.bytes.push(',');
  if (const Value record = selection.write(context_, sink.bytes); !record.isMissing()) {
    sink.bytes.truncate(start);
    context_.record = record;
    // The next records are likely to be alike.
    jsonSeparator_ = 0;
    return false;
  }
  if (jsonSeparator_ == '\n') sink.bytes.push('\n');
  step_ = next_;
  context_.site = &plan_.tree.outputs.back().site;
  countWritten(sink, start);
  return true;
}

void Pipeline::emit(const Value& record, std::size_t position, std::size_t count) {
  if (tracer_) tracer_->enterItem(step_, record, position, count);
  runApart(record, plan_.steps[step_].next);
  if (tracer_) tracer_->leaveItem();
}

void Pipeline::emitInto(std::size_t branch, const Value& record) {
  if (tracer_) tracer_->addResult(step_, record);
  runApart(record, plan_.steps[step_].cases[branch]);
}

FW_COLD void Pipeline::runNested(const Value& part, std::size_t position, NestedResults& results) {
  const PlannedStep& planned = plan_.steps[step_];
  NestedResults* const outer = std::exchange(nested_, &results);
  const std::uint64_t filtered = counts.filtered;
  if (tracer_) tracer_->enterItem(step_, part, position, position + 1);
  runApart(part, planned.cases[0]);
  if (tracer_) tracer_->leaveItem();
  counts.filtered = filtered;
  nested_ = outer;
  next_ = planned.next;
  context_.site = &planned.tree->site;
}

// What one of several records sets with `let` must not reach the next, unless it is declared.
[[gnu::always_inline]] inline void Pipeline::runApart(const Value& record, std::size_t from) {
  const std::size_t step = step_;
  const std::vector<std::uint32_t>& locals = plan_.tree.localSlots;
  Value* saved = context_.arena.allocate<Value>(locals.size());
  for (std::size_t index = 0; index < locals.size(); ++index) saved[index] = context_.slots[locals[index]];
  context_.record = record;
  runSteps(from);
  for (std::size_t index = 0; index < locals.size(); ++index) context_.slots[locals[index]] = saved[index];
  if (variables_.pointIntoRecord()) context_.arena.pin();
  step_ = step;
}

void Pipeline::handOver(std::size_t step) {
  const std::vector<std::uint32_t>& held = plan_.holding.heldSlots;
  const std::vector<std::uint32_t>& declared = plan_.holding.variables.held[step];
  // This may fail, so it comes before `prepare`, which may add the record for good.
  Value* const locals = context_.allocateItems(held.size() + declared.size());
  const Value prepared = collectors_[step]->prepare(context_);
  if (prepared.isMissing()) return;
  std::size_t count = 0;
  for (const std::uint32_t slot : held) locals[count++] = context_.slots[slot];
  for (const std::uint32_t slot : declared) locals[count++] = context_.slots[slot];
  context_.arena.pin();
  handovers_.push_back({step, prepared, {locals, count}});
  if (tracer_) tracer_->noteHeld(step);
}

void Pipeline::write(std::size_t output) {
  Sink& sink = sinks_[output];
  context_.site = &plan_.tree.outputs[output].site;
  if (suspicion_ != nullptr) refuseSuspect(nullptr);
  if (plan_.tree.outputs[output].schema) faults_.checkOutput(output);
  if (sink.format->single && sink.written > 0 && !tracer_) {
    failRun(Code::NotSingle, {"the output must be a single record, but this is a second one"},
            {"Leave out 'single', or fold the records into one with 'nest'."});
  }
  const std::size_t start = sink.bytes.size();
  sink.writer->write(context_, sink.written, sink.bytes);
  if (tracer_) {
    sink.bytes.truncate(start);
    tracer_->noteWritten(step_);
  }
  countWritten(sink, start);
}

[[gnu::always_inline]] inline void Pipeline::countWritten(Sink& sink, std::size_t start) {
  ++sink.written;
  ++counts.written;
  waitingBytes_ += sink.bytes.size() - start;
  checkPending(waitingBytes_ - waitingBefore_);
}

FW_COLD void Pipeline::copyInput(std::string_view bytes) {
  for (Sink& sink : sinks_) {
    if (sink.format == nullptr || !sink.format->copiesInput) continue;
    sink.bytes.append(bytes);
    waitingBytes_ += bytes.size();
  }
}

void Pipeline::passText(std::string_view text) {
  for (Sink& sink : sinks_) {
    if (sink.format == nullptr || !sink.format->preserves) continue;
    sink.writer->passText(text, sink.written, sink.bytes);
    waitingBytes_ += text.size();
  }
}

void Pipeline::passRecord(const InputRecord& record) {
  for (Sink& sink : sinks_) {
    if (sink.writer) sink.writer->passRecord(record, sink.written, sink.bytes);
  }
}

void Pipeline::checkPending(std::uint64_t bytes) const {
  const std::uint64_t allowed = context_.limits.heldBytes;
  if (bytes > allowed) failLimit(Limit::HeldBytes, allowed, "the output of this one record");
}

[[gnu::noinline]] void Pipeline::accept() {
  if (newStatus_) status_ = std::exchange(newStatus_, std::nullopt);
  for (auto& [identity, state] : context_.states) state->recordAccepted();
  if (handovers_.empty()) return;
  for (const Handover& handover : handovers_) collect(handover);
  handovers_.clear();
}

void Pipeline::collect(const Handover& handover) {
  Collector& collector = *collectors_[handover.step];
  context_.site = &plan_.steps[handover.step].tree->site;
  context_.origin.locals = handover.locals;
  context_.origin.ticket = ++tickets_;
  try {
    const std::uint64_t ticket = collector.add(context_, handover.prepared, context_.origin);
    if (tracer_) tracer_->noteCollected(handover.step, ticket);
  } catch (Failure& failure) {
    blameCollector(handover.step, failure.diagnostic);
    throw;
  }
  counts.filtered += std::exchange(collector.dropped, 0);
}

bool Pipeline::takeReleased(std::size_t step, Value& record) {
  context_.restoreWork();
  try {
    context_.site = &plan_.steps[step].tree->site;
    return collectors_[step]->take(context_, record, context_.origin);
  } catch (Failure& failure) {
    blameCollector(step, failure.diagnostic);
    throw;
  }
}

bool Pipeline::mapReleased(std::size_t first) {
  // Later steps first: a record must be gone before the step that made it is called again.
  for (std::size_t step = collectors_.size(); step-- > first;) {
    Value record;
    if (!collectors_[step] || !takeReleased(step, record)) continue;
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
  for (const std::uint32_t slot : plan_.tree.localSlots) context_.slots[slot] = Value();
  // A group of no records has kept no values.
  if (!context_.origin.locals.empty()) {
    const Value* kept = context_.origin.locals.data();
    for (const std::uint32_t slot : plan_.holding.heldSlots) context_.slots[slot] = *kept++;
    for (const std::uint32_t slot : plan_.holding.variables.held[step]) variables_.lend(slot, *kept++);
  }
  if (tracer_) tracer_->startReleased();
  released_ = record;
  if (!attempt(record, step, true)) reject(std::move(*fault_), keepGoing_ ? toJson(released_) : "");
  // Without this, each explode between two groups would multiply the work allowed.
  releasedWork_ += std::min(usual.work, kWorkOfReleasing + context_.limits.work - context_.workLeft());
  if (plan_.steps[step].tree->effect.addsRecords) ++addedRecords_;
  if (releasedWork_ / std::max<std::uint64_t>(counts.read + addedRecords_, 1) > usual.work)
    failLimit(Limit::Work, usual.work, "mapping what is grouped from each record", Reach::Run);
  context_.limits = usual;
  context_.arena.boundByRecordBytes(usual.recordBytes);
}

void Pipeline::clearOutput() {
  for (Sink& sink : sinks_) sink.bytes.clear();
  waitingBytes_ = 0;
  events.clear();
  eventBytes_ = 0;
  batchWork_ = 0;
}

}  // namespace fieldwright
