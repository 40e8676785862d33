#include "reply.hpp"

#include <string>

#include "engine/diagnostics.hpp"
#include "json/json.hpp"

namespace fieldwright {

std::string_view Reply::finish() {
  if (json_.size() != 0) json_.push('}');
  return json_.view();
}

void Reply::addText(std::string_view key, std::string_view text) {
  writeKey(key);
  writeJsonString(text, json_);
}

void Reply::addMapper(const Mapper& mapper) {
  addText("outputFormat", mapper.outputFormat());
  writeKey("writesSingleRecord");
  json_.append(mapper.writesSingleRecord() ? "true" : "false");
  writeKey("inputNames");
  json_.push('[');
  for (const std::string& name : mapper.inputNames()) {
    separate();
    writeJsonString(name, json_);
  }
  json_.push(']');
  addDiagnostics("warnings", mapper.warnings());
}

void Reply::addEvents(std::span<const Event> events) {
  if (events.empty()) return;
  writeKey("events");
  json_.push('[');
  for (const Event& event : events) {
    separate();
    json_.push('{');
    if (event.kind == Event::Kind::Reject) {
      writeKey("diagnostic");
      json_.append(diagnosticToJson(event.diagnostic));
      addText("source", event.text);
    } else {
      addText("kind", event.kind == Event::Kind::Log ? "log" : "status");
      addText("text", event.text);
      addNumber("record", event.diagnostic.record);
    }
    json_.push('}');
  }
  json_.push(']');
}

void Reply::addSummary(const Summary& summary) {
  if (summary.variables.size() > std::string_view("{}").size()) addText("variables", summary.variables);
  if (summary.status) addText("status", *summary.status);
  if (!summary.warnings.empty()) addDiagnostics("warnings", summary.warnings);
}

FW_COLD void Reply::addError(const Error& error) {
  addText("message", error.what());
  addDiagnostics("errors", error.diagnostics());
}

void Reply::addNumber(std::string_view key, std::uint64_t number) {
  writeKey(key);
  json_.append(std::to_string(number));
}

void Reply::addDiagnostics(std::string_view key, std::span<const Diagnostic> diagnostics) {
  writeKey(key);
  json_.push('[');
  for (const Diagnostic& diagnostic : diagnostics) {
    separate();
    json_.append(diagnosticToJson(diagnostic));
  }
  json_.push(']');
}

void Reply::writeKey(std::string_view key) {
  separate();
  writeJsonString(key, json_);
  json_.push(':');
}

/// Writes what must come before the next member or item.
void Reply::separate() {
  if (json_.size() == 0) return json_.push('{');
  const char previous = json_.view().back();
  if (previous != '{' && previous != '[') json_.push(',');
}

}  // namespace fieldwright
