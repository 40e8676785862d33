#include "engine/faults.hpp"

#include <algorithm>

#include "record/cells.hpp"
#include "record/editor.hpp"
#include "types/contract.hpp"

namespace fieldwright {

namespace {

/// Whether a path or pointer is `outer`, or leads on from it.
bool liesIn(std::string_view inner, std::string_view outer, std::string_view separators) {
  return inner.starts_with(outer) &&
         (inner.size() == outer.size() || separators.find(inner[outer.size()]) != std::string_view::npos);
}

}  // namespace

Faults::Faults(const Plan& plan, Context& context, bool allErrors) : plan_(plan), context_(context) {
  context.allErrors = allErrors;
  for (const InputTree& input : plan.tree.inputs) checksInput_ = checksInput_ || input.schema;
}

[[gnu::noinline]] bool Faults::checkInput(const Value& record, std::optional<Diagnostic>& first) {
  found_.clear();
  context_.restoreWork();
  for (const InputTree& input : plan_.tree.inputs) {
    const Value own = input.name ? record.field(*input.name) : record;
    // Of inputs side by side, one that has ended gives null.
    if (!input.schema || (input.name && own.isAbsent())) continue;
    try {
      if (!input.schema->accepts(context_, own)) addInputFaults(input, own);
    } catch (Failure& failure) {
      failure.diagnostic.pointer = input.section.pointer.text() + "/schema";
      found_.push_back(std::move(failure.diagnostic));
    }
  }
  if (found_.empty()) return true;
  first = takeFirst();
  return false;
}

FW_COLD void Faults::addInputFaults(const InputTree& input, const Value& record) {
  for (FieldFault& fault : input.schema->faultsOf(context_, record)) {
    Diagnostic& diagnostic = found_.emplace_back(std::move(fault.diagnostic));
    if (input.name) {
      fault.path.insert(fault.path.begin(), Value::text(*input.name));
      diagnostic.path = pathText(fault.path);
      diagnostic.input = *input.name;
      diagnostic.message += concat({" (in input '", *input.name, "')"});
    }
    diagnostic.sources.push_back(pathText(fault.path));
  }
}

void Faults::checkOutput(std::size_t output) {
  if (plan_.tree.outputs[output].schema->accepts(context_, context_.record)) return;
  found_.clear();
  addOutputFaults(output, context_.record);
  throw Failure{Reach::Record, takeFirst()};
}

// A field that could not be made has its fault already.
FW_COLD void Faults::addOutputFaults(std::size_t output, const Value& record) {
  const std::size_t failed = found_.size();
  for (FieldFault& fault : plan_.tree.outputs[output].schema->faultsOf(context_, record)) {
    const std::string& path = *fault.diagnostic.path;
    const bool lacks = readPath(record, fault.path).isMissing();
    if (std::any_of(found_.data(), found_.data() + failed, [&](const Diagnostic& earlier) {
          const std::string target = earlier.path.value_or("");
          return liesIn(path, target, ".[") || (lacks && liesIn(target, path, ".["));
        }))
      continue;
    fault.diagnostic.sources = lineage().sourcesOf(output, fault.path);
    found_.push_back(std::move(fault.diagnostic));
  }
}

void Faults::explain(std::size_t step, Failure& failure) {
  Diagnostic& first = failure.diagnostic;
  context_.site->locate(first);
  if (hasCode(first, Code::Schema)) return;
  found_ = std::exchange(context_.faults, {});
  if (failure.reach != Reach::Expression || step >= plan_.steps.size()) return found_.clear();
  const PlannedStep& planned = plan_.steps[step];
  const StepTree& tree = *planned.tree;
  blame(tree, first);
  for (Diagnostic& fault : found_) blame(tree, fault);
  try {
    // A fault in a function's body does not say which target called it.
    const bool seeksTarget =
        !first.path && !liesIn(*first.pointer, "/steps", "/") && plan_.tree.hostFunctions.empty();
    if (found_.empty() && planned.role == StepRole::OneRecord && (context_.allErrors || seeksTarget))
      retryWrites(tree, first);
    const std::optional<std::size_t> output = outputAfter(planned);
    if (context_.allErrors && !found_.empty() && output && plan_.tree.outputs[*output].schema)
      addOutputFaults(*output, context_.record);
  } catch (const Failure&) {
    // Past a limit, the faults that were found until then will do.
  }
  if (!found_.empty()) first = takeFirst();
}

// Gives a step's fault its target and sources. A step may have named the field itself.
void Faults::blame(const StepTree& step, Diagnostic& fault) {
  const std::string& pointer = *fault.pointer;
  for (const Write& write : step.effect.writes) {
    if (fault.path ? !liesIn(*fault.path, pathText(write.target), ".[")
                   : write.site.pointer == step.site.pointer || !liesIn(pointer, write.site.pointer, "/"))
      continue;
    if (!fault.path) fault.path = pathText(write.target);
    fault.sources = lineage().sourcesOf(*write.value);
    return;
  }
  for (const Expr* consulted : step.effect.consults) {
    if (consulted->site.pointer == pointer) fault.sources = lineage().sourcesOf(*consulted);
  }
}

// Leaves `found_` empty unless a write fails as `first` did. Otherwise `context.record` gets the other
// writes.
void Faults::retryWrites(const StepTree& step, Diagnostic& first) {
  const std::vector<Write>& writes = step.effect.writes;
  const Value record = context_.record;
  std::vector<std::pair<const Write*, Value>> values;
  for (const auto& [write, node] : plan_.writes) {
    if (std::less<>()(write, writes.data()) || !std::less<>()(write, writes.data() + writes.size())) continue;
    if (write->ifAbsent && !isAbsentOrBlank(readPath(record, write->target))) continue;
    try {
      context_.site = &write->site;
      values.emplace_back(write, node->result(context_));
    } catch (Failure& failure) {
      Diagnostic& fault = failure.diagnostic;
      context_.site->locate(fault);
      if (failure.reach != Reach::Expression) throw;
      if (found_.empty() && (fault.pointer != first.pointer || fault.message != first.message)) return;
      fault.path = pathText(write->target);
      fault.sources = lineage().sourcesOf(*write->value);
      found_.push_back(std::move(fault));
      if (!context_.allErrors) return;
      context_.spend(kWorkOfCatching);
    }
  }
  if (found_.empty()) return;
  RecordEditor editor(context_,
                      step.effect.record == Effect::Record::Replaced ? Value::object(nullptr, 0) : record);
  for (const auto& [write, value] : values) {
    if (!value.isMissing()) editor.write(write->target, value);
  }
  context_.record = editor.read({});
}

// Nothing if another step may change the record first.
std::optional<std::size_t> Faults::outputAfter(const PlannedStep& step) const {
  if (step.next == kEndOfNested) return {};
  if (step.next == plan_.steps.size()) return plan_.tree.mainOutput();
  const StepTree& next = *plan_.steps[step.next].tree;
  return next.when == nullptr ? next.effect.output : std::nullopt;
}

Diagnostic Faults::takeFirst() {
  Diagnostic first = std::move(found_.front());
  found_.erase(found_.begin());
  return first;
}

std::vector<Diagnostic> Faults::takeAll(const Diagnostic& first) {
  std::vector<Diagnostic> all{first};
  for (Diagnostic& fault : std::exchange(found_, {})) {
    if (all.size() == Contract::kMostFaults) break;
    fault.record = first.record;
    if (fault.line == 0) {
      fault.line = first.line;
      fault.column = first.column;
    }
    fault.file = first.file;
    fault.recordInFile = first.recordInFile;
    pointIntoSource(plan_.sources, fault);
    all.push_back(std::move(fault));
  }
  return all;
}

Lineage& Faults::lineage() {
  if (!lineage_) lineage_ = std::make_unique<Lineage>(plan_.tree);
  return *lineage_;
}

}  // namespace fieldwright
