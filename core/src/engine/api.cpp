// The public classes.
#include <algorithm>

#include "engine/engine.hpp"

namespace fieldwright {

Run::Run(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}
Run::Run(Run&& other) noexcept = default;
Run& Run::operator=(Run&& other) noexcept = default;
Run::~Run() = default;

std::size_t Run::wantedInput() const {
  return engine_->wantedInput();
}

void Run::write(std::string_view bytes) {
  copyBytes(reserve(bytes.size()), bytes.data(), bytes.size());
  commit(bytes.size());
}

char* Run::reserve(std::size_t capacity) {
  return engine_->reserve(capacity);
}

void Run::commit(std::size_t size) {
  engine_->commit(size);
}

void Run::markDecoded() {
  engine_->markDecoded();
}

void Run::endDocument(bool last) {
  engine_->endDocument(last);
}

Run::State Run::advance() {
  return engine_->advance();
}

std::string_view Run::output() const {
  return engine_->pipeline().output.view();
}

std::span<const Event> Run::events() const {
  return engine_->pipeline().events;
}

Counts Run::counts() const {
  return engine_->pipeline().counts;
}

Summary Run::summary() const {
  return engine_->pipeline().summary();
}

Mapper::Mapper(std::shared_ptr<const Plan> plan) : plan_(std::move(plan)) {}

Mapper Mapper::compile(std::string_view mapping, std::string_view options, Host& host) {
  return Mapper(compilePlan(mapping, options, host));
}

const std::string& Mapper::mapping() const {
  return plan_->mapping;
}

const std::vector<Diagnostic>& Mapper::warnings() const {
  return plan_->warnings;
}

std::string Mapper::lineage() const {
  return plan_->lineage.toJson();
}

std::vector<std::string> Mapper::inputNames() const {
  std::vector<std::string> names;
  for (const PlannedInput& input : plan_->inputs) {
    if (input.name.isText()) names.emplace_back(input.name.asText());
  }
  return names;
}

std::string_view Mapper::outputFormat() const {
  return plan_->outputName;
}

bool Mapper::writesSingleRecord() const {
  return plan_->output->single;
}

Run Mapper::start(const RunOptions& options) const {
  try {
    return Run(std::make_unique<Engine>(plan_, options));
  } catch (Failure& failure) {
    throw Error({std::move(failure.diagnostic)});
  }
}

Result Mapper::run(std::string_view document, const RunOptions& options) const {
  constexpr std::size_t kSliceBytes = 64 * kKiB;
  if (plan_->inputs.size() > 1 && !options.recordsIn) {
    throw Error({makeDiagnostic("misuse", {"this mapping reads several inputs"},
                                {"Use start() and give each its document."})});
  }
  Run run = start(options);
  Result result;
  for (Run::State state = Run::State::NeedsInput; state != Run::State::Done;) {
    if (state == Run::State::NeedsInput) {
      run.write(document.substr(0, kSliceBytes));
      document.remove_prefix(std::min(document.size(), kSliceBytes));
      if (document.empty()) run.endDocument();
    }
    state = run.advance();
    result.output += run.output();
    result.events.insert(result.events.end(), run.events().begin(), run.events().end());
  }
  result.summary = run.summary();
  return result;
}

}  // namespace fieldwright
