// Prints the catalog, as JSON, from the descriptions of the steps, functions and formats.
#include <cstdio>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/format.hpp"
#include "functions/function.hpp"
#include "json/json.hpp"
#include "mapping/sections.hpp"
#include "steps/step.hpp"

namespace fieldwright {
namespace {

using Json = std::string;

Json text(const char* value) {
  return quoteJson(value != nullptr ? value : "");
}

Json flag(bool value) {
  return value ? "true" : "false";
}

Json joined(const char* open, const std::vector<Json>& items, const char* close) {
  Json json;
  for (const Json& item : items) json += (json.empty() ? "" : ",") + item;
  return open + json + close;
}

Json list(const std::vector<Json>& items) {
  return joined("[", items, "]");
}

/// Leaves out a member whose value is empty.
Json object(std::initializer_list<std::pair<const char*, Json>> members) {
  std::vector<Json> items;
  for (const auto& [key, value] : members) {
    if (!value.empty()) items.push_back(text(key) + ":" + value);
  }
  return joined("{", items, "}");
}

std::string_view trimmed(std::string_view words) {
  while (words.starts_with(' ')) words.remove_prefix(1);
  return words;
}

Json describeOptions(std::span<const OptionSpec> options) {
  std::vector<Json> items;
  for (const OptionSpec& option : options) {
    std::string_view name = option.name;
    const bool required = name.ends_with('!');
    if (required) name.remove_suffix(1);
    items.push_back(object({{"name", quoteJson(name)},
                            {"type", text(option.type)},
                            {"required", flag(required)},
                            {"text", text(option.doc.text)}}));
  }
  return list(items);
}

Json describeSteps() {
  std::vector<Json> items;
  for (const StepSpec* step : stepSpecs()) {
    std::vector<Json> examples;
    for (const Example& example : step->doc.examples) {
      if (example.source == nullptr) continue;
      examples.push_back(object({{"step", text(example.source)},
                                 {"input", text(example.input != nullptr ? example.input : "{}")},
                                 {"output", text(example.result)}}));
    }
    items.push_back(object({{"verb", text(step->verb)},
                            {"type", text(step->type)},
                            {"text", text(step->doc.text)},
                            {"options", describeOptions(step->options)},
                            {"examples", list(examples)}}));
  }
  return list(items);
}

/// `parameter` is `name: type`, `name?: type` or `...name: type`.
Json describeParameter(std::string_view parameter) {
  const std::size_t colon = parameter.find(':');
  std::string_view name = trimmed(parameter.substr(0, colon));
  const bool repeats = name.starts_with("...");
  const bool optional = name.ends_with('?');
  if (repeats) name.remove_prefix(3);
  if (optional) name.remove_suffix(1);
  return object({{"name", quoteJson(name)},
                 {"type", quoteJson(trimmed(parameter.substr(colon + 1)))},
                 {"optional", flag(optional || repeats)},
                 {"repeats", flag(repeats)}});
}

Json describeParameters(std::string_view signature) {
  const std::size_t end = signature.rfind(')');
  std::vector<Json> items;
  for (std::size_t start = signature.find('(') + 1; start < end;) {
    const std::size_t stop = signature.find_first_of(",)", start);
    items.push_back(describeParameter(signature.substr(start, stop - start)));
    start = stop + 1;
  }
  return list(items);
}

Json describeFunction(const FunctionFamily& family, const FunctionSpec& function) {
  std::vector<Json> examples;
  for (const Example& example : function.doc.examples) {
    if (example.source == nullptr) continue;
    examples.push_back(object({{"expression", text(example.source)},
                               {"result", text(example.result)},
                               {"input", example.input != nullptr ? text(example.input) : ""}}));
  }
  return object({{"name", quoteJson(functionName(function))},
                 {"family", text(family.name)},
                 {"signature", text(function.signature)},
                 {"parameters", describeParameters(function.signature)},
                 {"text", text(function.doc.text)},
                 {"examples", list(examples)}});
}

Json describeFunctions(bool compat) {
  std::vector<Json> items;
  for (const FunctionFamily& family : functionFamilies()) {
    if ((std::string_view(family.name) == "compat") != compat) continue;
    for (const FunctionSpec& function : family.functions) items.push_back(describeFunction(family, function));
  }
  return list(items);
}

template <typename Spec>
Json describeFormats(std::span<const Spec* const> formats) {
  std::vector<Json> items;
  for (const Spec* format : formats) {
    items.push_back(object({{"name", text(format->name)},
                            {"text", text(format->doc.text)},
                            {"options", describeOptions(format->options)}}));
  }
  return list(items);
}

Json describeCatalog() {
  return object({{"steps", describeSteps()},
                 {"functions", describeFunctions(false)},
                 {"compat", describeFunctions(true)},
                 {"inputs", describeFormats(inputSpecs())},
                 {"outputs", describeFormats(outputSpecs())},
                 {"sections", object({{"mapping", describeOptions(mappingOptions())},
                                      {"step", describeOptions(stepOptions())},
                                      {"input", describeOptions(inputOptions())},
                                      {"output", describeOptions(outputOptions())},
                                      {"limits", describeOptions(limitOptions())}})}});
}

}  // namespace
}  // namespace fieldwright

int main() {
  return std::puts(fieldwright::describeCatalog().c_str()) < 0 ? 1 : 0;
}
