#include "expression/context.hpp"

#include "expression/lexer.hpp"
#include "formats/input_buffer.hpp"
#include "value/operations.hpp"

namespace fieldwright {

Position Origin::place() const {
  return input == nullptr ? position : input->positionOf(start);
}

Origin Origin::keptIn(Workspace& workspace, Arena& target) const {
  Origin kept = *this;
  kept.position = place();
  kept.input = nullptr;
  if (locals.empty()) return kept;
  auto* copies = target.allocate<Value>(locals.size());
  for (std::size_t index = 0; index < locals.size(); ++index)
    copies[index] = copyValue(workspace, target, locals[index]);
  kept.locals = {copies, locals.size()};
  return kept;
}

void Site::locate(Diagnostic& diagnostic) const {
  if (diagnostic.pointer) return;
  diagnostic.pointer = pointer;
  if (!expression.empty()) diagnostic.span = spanOf(expression, start, end);
}

void Context::warnOnce(Diagnostic warning) {
  for (const Diagnostic& earlier : warnings) {
    if (earlier.code == warning.code && earlier.pointer == warning.pointer) return;
  }
  warning.severity = Severity::Warning;
  warnings.push_back(std::move(warning));
}

std::int64_t Context::now() {
  if (!fixedNow) fixedNow = host.now();
  return *fixedNow;
}

std::uint64_t Context::randomBits() {
  if (seed) {
    // SplitMix64.
    std::uint64_t bits = *seed += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }
  if (entropy_.empty()) {
    constexpr std::size_t kWordsPerRequest = 256;
    entropy_.resize(kWordsPerRequest);
    host.fillRandom(std::as_writable_bytes(std::span(entropy_)));
  }
  const std::uint64_t bits = entropy_.back();
  entropy_.pop_back();
  return bits;
}

}  // namespace fieldwright
