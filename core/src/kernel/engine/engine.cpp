#include "engine/engine.hpp"

#include <algorithm>

namespace fieldwright {

namespace {

Context& prepared(Context& context, const Plan& plan, const RunOptions& options) {
  context.arena.boundByRecordBytes(context.limits.recordBytes);
  context.slots.resize(plan.tree.slotCount);
  context.generations.resize(plan.tree.variables.size());
  for (const std::string& name : options.fileNames) context.files.push_back({name});
  if (!plan.references.empty() || !options.references.empty())
    context.indexes = indexReferences(plan, options.references, context.limits);
  context.probes.resize(plan.probeCount);
  context.attributeOwners = plan.attributeOwners;
  context.fixedNow = options.now;
  context.seed = options.seed;
  context.traced = options.trace.has_value();
  return context;
}

FW_COLD [[noreturn]] void failMisuse(const char* message) {
  throw Error({makeDiagnostic(Code::Misuse, {message})});
}

FW_COLD void noteInput(const Source& source, Diagnostic& diagnostic) {
  diagnostic.input = source.planned.name.asText();
  diagnostic.message += concat({" (in input '", diagnostic.input, "')"});
}

}  // namespace

FW_COLD Engine::Engine(std::shared_ptr<const Plan> plan, const RunOptions& options, Projecting projecting)
    : plan_(std::move(plan)),
      context_(arena_, options.streaming ? plan_->streamLimits : plan_->tree.limits, plan_->host),
      pipeline_(*plan_, prepared(context_, *plan_, options), options, projecting != Projecting::Never),
      backlog_(context_),
      sideBySide_(plan_->inputs[0].name.isText() && !options.recordsIn),
      traced_(options.trace.value_or(UINT64_MAX)),
      mostRecords_(plan_->holding.collects && traced_ > 0 ? UINT64_MAX : traced_) {
  if (pipeline_.preserves()) surroundings_ = std::make_unique<Surroundings>(pipeline_, context_.held);
  for (const PlannedInput& input : plan_->inputs) {
    sources_.push_back(std::make_unique<Source>(*plan_, input, context_, plan_->holding.parentNeeds,
                                                options.trace ? Projecting::Never : projecting,
                                                options.recordsIn));
    sources_.back()->skipsBadDocuments = options.skipBadFiles && !surroundings_;
    sources_.back()->cutShort = options.cutShort;
    if (!sideBySide_) break;
    inRow_.push_back(0);
  }
  if (!plan_->indexes.empty())
    lookups_ =
        Registry::instance().references->start({*plan_, context_, pipeline_, surroundings_.get(), options});
}

FW_COLD Lookups& Engine::askingLookups() const {
  if (!lookups_ || lookups_->lookup() == nullptr) failMisuse("the run is not waiting for a lookup");
  return *lookups_;
}

Source& Engine::waitingSource() {
  if (!waiting_) failMisuse("the run takes input only while it says that it needs some");
  return *sources_[wanted_];
}

FW_COLD char* Engine::reserve(std::size_t capacity) {
  char* room = waitingSource().decoder().reserve(capacity);
  reserved_ = room;
  return room;
}

FW_COLD void Engine::commit(std::size_t size) {
  Decoder& decoder = waitingSource().decoder();
  if (pipeline_.copiesInput()) copied_.append({reserved_, size});
  if (surroundings_) surroundings_->noteBytes({reserved_, size});
  decoder.commit(size);
}

void Engine::markDecoded() {
  waitingSource().decoder().markDecoded();
}

FW_COLD void Engine::endDocument(bool last) {
  waitingSource().endDocument(last);
  waiting_ = false;
}

FW_COLD void Engine::breakDocument(std::string_view cause, bool last) {
  waitingSource().breakDocument(cause, last);
  waiting_ = false;
}

FW_COLD Run::State Engine::advance() {
  if (phase_ == Phase::Failed) failMisuse("this run has failed, and cannot go on");
  pipeline_.clearOutput();
  waiting_ = false;
  try {
    if (copied_.size() > 0) pipeline_.copyInput(copied_.view());
    copied_.clear();
    const Run::State state = work();
    waiting_ = state == Run::State::NeedsInput;
    return state;
  } catch (Failure& failure) {
    phase_ = Phase::Failed;
    throw Error({explain(failure)});
  } catch (const std::bad_alloc&) {
    phase_ = Phase::Failed;
    throw;
  }
}

Run::State Engine::work() {
  while (phase_ != Phase::Done) {
    if (pipeline_.isFull()) return Run::State::Paused;
    const Lookups::Next next = lookups_ ? lookups_->advance() : Lookups::Next::NeedsRecords;
    if (next == Lookups::Next::NeedsAnswer) return Run::State::NeedsLookup;
    if (next == Lookups::Next::GoesOn) continue;
    if (plan_->holding.collects && !lookups_ && pipeline_.mapReleased()) {
      arena_.reset();
    } else if (!backlog_.empty() && mapped_ < mostRecords_ && mayMap(backlog_.firstParent())) {
      backlog_.pop(joined_);
      map(joined_, nullptr);
      backlog_.release();
    } else if (lookups_ && lookups_->gathersKeys()) {
      if (!readAhead()) return Run::State::NeedsInput;
    } else if (faultAhead_) {
      throw std::move(*faultAhead_);
    } else if (phase_ == Phase::Reading) {
      if (!(mapped_ >= traced_ ? readPastTrace() : isSimple() ? readAndMap() : read()))
        return Run::State::NeedsInput;
    } else if (!pipeline_.finishNextCollector() && pipeline_.finishOutput()) {
      phase_ = Phase::Done;
    }
  }
  return Run::State::Done;
}

// A trace is often given only the start of a document, so a fault past the records that it shows just ends
// the input.
FW_COLD bool Engine::readPastTrace() {
  try {
    if (mapped_ < mostRecords_) return read();
  } catch (const Failure& failure) {
    if (failure.diagnostic.pointer) throw;
  }
  phase_ = Phase::Draining;
  return true;
}

FW_COLD bool Engine::readAhead() {
  try {
    if (phase_ == Phase::Reading && !faultAhead_) return read();
    lookups_->askNow();
  } catch (Failure& failure) {
    faultAhead_ = std::move(failure);
  }
  return true;
}

[[gnu::always_inline]] inline void Engine::noteOrigin(const InputRecord& record, Source* source) {
  Origin& origin = context_.origin;
  origin.recordNo = ++mapped_;
  origin.position = record.position;
  origin.input = source == nullptr || record.start == nullptr ? nullptr : &source->text;
  origin.start = record.start;
}

[[gnu::always_inline]] inline void Engine::mapInline(InputRecord& record, Source* source) {
  noteOrigin(record, source);
  if (record.fault) {
    pipeline_.reject(std::move(*record.fault), record.source);
  } else {
    pipeline_.map(record);
  }
  context_.origin.input = nullptr;
}

bool Engine::isSimple() const {
  return !sideBySide_ && !surroundings_ && !lookups_ && traced_ == UINT64_MAX &&
         !plan_->holding.needsRecordCount && backlog_.empty();
}

// What `work` would do for as long as records come that need not wait, without its questions between them.
[[gnu::noinline]] bool Engine::readAndMap() {
  Source& source = *sources_[0];
  context_.origin.parent.reset();
  for (;;) {
    const ReadResult result = source.nextInline();
    if (result != ReadResult::Record || source.record.parent) return follow(result);
    ++pipeline_.counts.read;
    mapInline(source.record, &source);
    arena_.reset();
    if (pipeline_.isFull() || pipeline_.releasesEarly()) return true;
  }
}

bool Engine::read() {
  Source& first = *sources_[0];
  return follow(sideBySide_ ? readSideBySide() : surroundings_ ? surroundings_->read(first) : first.next());
}

bool Engine::follow(ReadResult result) {
  Source& first = *sources_[0];
  if (result == ReadResult::Record) {
    sideBySide_ ? take(joined_, nullptr) : take(first.record, &first);
  } else if (result == ReadResult::ScopeChanged) {
    arena_.reset();
  } else if (result == ReadResult::End) {
    endInput();
  }
  return result != ReadResult::NeedsInput;
}

FW_COLD ReadResult Engine::readSideBySide() {
  for (; wanted_ < sources_.size(); ++wanted_) {
    ReadResult result = ReadResult::ScopeChanged;
    while (result == ReadResult::ScopeChanged) result = sources_[wanted_]->next();
    if (result == ReadResult::NeedsInput) return result;
    inRow_[wanted_] = result == ReadResult::Record ? 1 : 0;
  }
  wanted_ = 0;
  if (std::find(inRow_.begin(), inRow_.end(), 1) == inRow_.end()) return ReadResult::End;
  joinSideBySide();
  return ReadResult::Record;
}

// The row's source text is that of its records, one per line; its position is the first one's.
FW_COLD void Engine::joinSideBySide() {
  joined_ = {};
  ObjectBuilder row(context_, sources_.size());
  Buffer& text = context_.scratch;
  text.clear();
  for (std::size_t index = 0; index < sources_.size(); ++index) {
    Source& source = *sources_[index];
    InputRecord& record = source.record;
    row.append(source.planned.name, inRow_[index] == 0 || record.fault ? Value::null() : record.value);
    if (inRow_[index] == 0) continue;
    if (joined_.position.line == 0) {
      joined_.position = record.start == nullptr ? record.position : source.text.positionOf(record.start);
    } else {
      text.push('\n');
    }
    text.append(record.source);
    if (record.suspicion != nullptr) joined_.suspicion = record.suspicion;
    if (record.fault && !joined_.fault) {
      joined_.fault = std::move(record.fault);
      noteInput(source, *joined_.fault);
    }
  }
  joined_.value = row.finish();
  joined_.source = arena_.copy(text.view());
}

void Engine::take(InputRecord& record, Source* source) {
  ++pipeline_.counts.read;
  if (backlog_.empty() && mayMap(record.parent.get())) return map(record, source);
  if (pipeline_.counts.read <= mostRecords_) {
    if (record.start != nullptr) record.position = source->text.positionOf(record.start);
    backlog_.push(record);
  }
  arena_.reset();
}

bool Engine::mayMap(const Scope* parent) const {
  if (phase_ != Phase::Reading) return true;
  return !plan_->holding.needsRecordCount && (parent == nullptr || plan_->holding.parentNeeds.metBy(parent));
}

[[gnu::noinline]] void Engine::map(InputRecord& record, Source* source) {
  context_.origin.parent = std::move(record.parent);
  if (lookups_) {
    noteOrigin(record, source);
    lookups_->hold(record);
    context_.origin.input = nullptr;
  } else {
    if (surroundings_) pipeline_.passRecord(record);
    mapInline(record, source);
    if (surroundings_) surroundings_->recordMapped();
  }
  arena_.reset();
}

FW_COLD void Engine::endInput() {
  phase_ = Phase::Draining;
  context_.recordCount = pipeline_.counts.read;
  bool runsOnce = false;
  for (const std::unique_ptr<Source>& source : sources_) {
    if (source->recordCount > 0) continue;
    runsOnce = runsOnce || source->planned.ifEmpty == IfEmpty::Once;
    if (source->planned.ifEmpty != IfEmpty::Error) continue;
    Diagnostic empty = makeDiagnostic(Code::EmptyInput, {"the input has no records"});
    empty.pointer = concat({source->planned.pointer, "/ifEmpty"});
    throw Failure{Reach::Run, std::move(empty)};
  }
  if (!runsOnce || pipeline_.counts.read > 0) return;
  joined_ = {Value::object(nullptr, 0)};
  if (sideBySide_) joinSideBySide();
  map(joined_, nullptr);
}

FW_COLD Diagnostic Engine::explain(Failure& failure) {
  Diagnostic& diagnostic = failure.diagnostic;
  if (diagnostic.record != 0) return std::move(diagnostic);
  const Source& source = *sources_[std::min(wanted_, sources_.size() - 1)];
  if (diagnostic.line != 0 && sideBySide_) noteInput(source, diagnostic);
  const bool isNamed = wanted_ == 0 && source.documentNo > 0 && source.documentNo <= context_.files.size();
  if (isNamed && diagnostic.line != 0) diagnostic.file = context_.files[source.documentNo - 1].name;
  if (diagnostic.line != 0 && source.documentNo > 1 && diagnostic.file.empty())
    diagnostic.message += concat({" (in document ", std::to_string(source.documentNo), ")"});
  return std::move(diagnostic);
}

}  // namespace fieldwright
