#include "engine/tracer.hpp"

#include <algorithm>

#include "engine/diagnostics.hpp"
#include "json/json.hpp"

namespace fieldwright {

Tracer::Entry& Tracer::current() {
  const auto index = static_cast<std::size_t>(std::max<std::uint64_t>(context_.origin.recordNo, 1) - 1);
  while (entries_.size() <= index)
    entries_.push_back({"{}", std::vector<std::string>(plan_.steps.size() + 1)});
  return entries_[index];
}

void Tracer::addInput(std::string json) {
  context_.held.take(json.size());
  current().input = std::move(json);
}

void Tracer::addResult(std::size_t step, const Value& record) {
  Buffer json;
  writeJson(context_, record, json);
  context_.spend(20 + json.size() / 2);
  context_.held.take(json.size());
  std::string& results = current().results[step];
  results += concat({results.empty() ? "" : ",", quoteJson(json.view())});
}

void Tracer::addFault(std::size_t step, const Diagnostic& diagnostic) {
  Entry& entry = current();
  entry.fault = diagnosticToJson(diagnostic);
  entry.faultStep = step;
  entry.results[step].clear();
}

void Tracer::addInputFault(std::string_view source, const Diagnostic& diagnostic) {
  addInput(std::string(source));
  addFault(0, diagnostic);
  current().unreadable = true;
}

void Tracer::write(Buffer& out) const {
  out.push('[');
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    const Entry& entry = entries_[index];
    out.append(concat({index == 0 ? "" : ",", R"({"record":)", std::to_string(index + 1), R"(,"input":)",
                       quoteJson(entry.input), R"(,"steps":[)"}));
    const std::size_t steps = entry.fault.empty() ? plan_.steps.size() : entry.faultStep + 1;
    for (std::size_t step = 0; step < steps; ++step) writeStep(entry, step, out);
    out.append("]}");
  }
  out.push(']');
}

void Tracer::writeStep(const Entry& entry, std::size_t step, Buffer& out) const {
  std::string_view pointer = step < plan_.steps.size() ? plan_.steps[step].site.pointer : "/output";
  if (entry.unreadable) pointer = "/input";
  out.append(concat({step == 0 ? "" : ",", R"({"pointer":)", quoteJson(pointer), R"(,"records":[)",
                     entry.results[step], "]"}));
  if (step == entry.faultStep) out.append(concat({R"(,"diagnostic":)", entry.fault}));
  out.push('}');
}

}  // namespace fieldwright
