#include "mapping/plan.hpp"

#include <algorithm>

#include "base/utf8.hpp"
#include "expression/lexer.hpp"
#include "imports/import.hpp"
#include "json/json.hpp"
#include "mapping/compile_sections.hpp"
#include "mapping/sections.hpp"
#include "value/operations.hpp"

namespace fieldwright {

namespace {

// The levels that a mapping's own structure adds around its shapes and tables.
constexpr std::uint64_t kFrameDepth = 8;

constexpr OptionSpec kCompileOptions[] = {
    {"tables", "object", {}}, {"limits", "object", {}},    {"input", "object", {}},
    {"output", "object", {}}, {"only", "text|text[]", {}},
};

class PlanBuilder {
 public:
  explicit PlanBuilder(Plan& plan) : plan_(plan) {}

  void build(std::string_view mappingText, std::string_view optionsText) {
    try {
      if (!optionsText.empty()) readOptions(optionsText);
      const Setting mapping = report_.root(readMapping(mappingText));
      if (!mapping.value.isMissing()) compileMapping(mapping);
    } catch (Failure& failure) {
      report_.diagnostics.push_back(std::move(failure.diagnostic));
    }
    if (report_.failed()) throw Error(std::move(report_.diagnostics));
    plan_.warnings = std::move(report_.diagnostics);
  }

 private:
  void readOptions(std::string_view text) {
    options_ = report_.root(parseJson(plan_.arena, text, Limits::kMaxDepth));
    report_.check(options_, "options", kCompileOptions);
    const Setting limits = options_["limits"];
    if (limits.value.isObject()) report_.check(limits, "options", limitOptions());
    readLimit(limits["depth"], &Limits::depth, Limits::kMaxDepth);
    readLimit(limits["recordBytes"], &Limits::recordBytes, 1024 * kMiB);
    readLimit(limits["heldBytes"], &Limits::heldBytes, INT64_MAX);
    readLimit(limits["work"], &Limits::work, INT64_MAX);
    readLimit(limits["entityBytes"], &Limits::entityBytes, INT64_MAX);
    // Pointers lead into the mapping, and these mistakes are not there.
    for (Diagnostic& diagnostic : report_.diagnostics) {
      diagnostic.message =
          concat({"in the options at ", diagnostic.pointer.value_or(""), ": ", diagnostic.message});
      diagnostic.pointer.reset();
    }
  }

  void readLimit(const Setting& setting, std::uint64_t Limits::*limit, std::uint64_t most) {
    if (setting.count(-1) < 0) return;
    const auto allowed = static_cast<std::uint64_t>(setting.count());
    if (allowed == 0 && limit != &Limits::entityBytes)
      return report_.error(setting, "bad_option", {"this limit must be at least 1"});
    if (allowed > most)
      return report_.error(setting, "bad_option", {"this limit can be ", std::to_string(most), " at most"});
    plan_.limits.*limit = plan_.streamLimits.*limit = allowed;
  }

  Value parseMapping(std::string_view text) {
    Value repeatedKey;
    const std::uint64_t depth =
        std::min(Limits::kMaxDepth, std::max(plan_.limits.depth, Limits().depth) + kFrameDepth);
    const Value mapping = parseJson(plan_.arena, text, depth, &repeatedKey);
    if (!repeatedKey.isMissing()) {
      report_.diagnostics.push_back(makeDiagnostic(
          "repeated_key", {"an object in the mapping has the key ", previewValue(repeatedKey), " twice"}));
    }
    return mapping;
  }

  // The native mapping; missing if it was another system's and could not be lowered.
  Value readMapping(std::string_view text) {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
    const bool isXml = text.substr(std::min(text.size(), text.find_first_not_of(" \t\r\n"))).starts_with('<');
    ImportRequest request{text,         isXml ? Value() : parseMapping(text),
                          {},           options_["tables"].value,
                          plan_.limits, plan_.host,
                          plan_.arena,  report_};
    for (const Setting& name : options_["only"].oneOrMany()) request.only.push_back(name.text());
    std::optional<Imported> imported = importConfiguration(request);
    if (imported) {
      if (report_.failed()) return {};
      sources_ = std::move(imported->sources);
      return parseMapping(imported->mapping);
    }
    if (isXml)
      fail("bad_option", {"this XML is no export that Fieldwright knows"}, {"A native mapping is JSON."});
    if (!request.only.empty()) {
      report_.diagnostics.push_back(makeDiagnostic(
          "bad_option", {"'only' picks stages of another system's export, but this is a native mapping"}));
    }
    return request.json;
  }

  void compileMapping(const Setting& mapping) {
    if (!mapping.value.isObject()) {
      return report_.error(mapping, "bad_option",
                           {"a mapping must be an object, not ", previewValue(mapping.value)},
                           {"Put a list of steps under the key 'steps'."});
    }
    const std::size_t importDiagnostics = report_.diagnostics.size();
    report_.check(mapping, "options", mappingOptions());
    if (mapping["version"].count(1) != 1) {
      report_.error(
          mapping["version"], "unsupported_version",
          {"version ", previewValue(mapping["version"].value), " of the mapping format is not known"},
          {"This release reads version 1."});
    }
    addTables(options_["tables"]);
    addTables(mapping["tables"]);
    declareVariables(mapping["variables"]);
    Compiler compiler(plan_, report_, mapping);
    compileSteps(compiler);
    compileOutput(compiler, options_["output"].value);
    compileInputs(compiler, options_["input"].value);
    plan_.mapping = toJson(mapping.value);
    for (Diagnostic& diagnostic : std::span(report_.diagnostics).subspan(importDiagnostics))
      pointIntoSource(sources_, diagnostic);
    plan_.sources = std::move(sources_);
  }

  // Of two tables with one name, the first is found.
  void addTables(const Setting& tables) {
    if (!tables.value.isObject()) return;
    for (const Setting& setting : tables.children()) {
      Table& table = plan_.tables.emplace_back(Table{setting.key, {}, {}});
      if (!report_.check(setting, "object")) continue;
      table.rows = setting.value.members();
      if (const KeyIndex* index = setting.value.index()) {
        table.index = *index;
        continue;
      }
      table.index.reserve(plan_.arena, table.rows.size());
      for (const Member& row : table.rows) table.index.add(plan_.arena, row.name());
    }
  }

  void declareVariables(const Setting& variables) {
    if (!variables.value.isObject()) return;
    for (const Setting& variable : variables.children()) {
      checkVariableName(report_, variable);
      plan_.variables.push_back({variable.key, variable.value});
    }
  }

  Plan& plan_;
  Report report_;
  Setting options_;
  std::vector<Imported::Source> sources_;
};

}  // namespace

void checkVariableName(Report& report, const Setting& variable) {
  const std::string_view name = variable.key;
  if (name.empty() || name[0] == '@' || name[0] == '#' || nameSize(name, false) != name.size()) {
    report.error(variable, "bad_option", {"'", name, "' cannot name a variable"},
                 {name.starts_with('$') ? "Leave out the $ here."
                                        : "Use letters, digits and _, and do not start with a digit."});
  }
}

void pointIntoSource(std::span<const Imported::Source> sources, Diagnostic& diagnostic) {
  if (sources.empty() || !diagnostic.pointer) return;
  const std::string pointer = concat({*diagnostic.pointer, "/"});
  const Imported::Source* nearest = nullptr;
  for (const Imported::Source& source : sources) {
    if (!pointer.starts_with(concat({source.nativePointer, "/"}))) continue;
    if (nearest == nullptr || source.nativePointer.size() > nearest->nativePointer.size()) nearest = &source;
  }
  diagnostic.span.reset();
  diagnostic.pointer = nearest == nullptr ? std::nullopt : nearest->pointer;
  // In a run's diagnostics the line and column are the input's.
  if (nearest != nullptr && diagnostic.line == 0 && diagnostic.record == 0) {
    diagnostic.line = nearest->position.line;
    diagnostic.column = nearest->position.column;
  }
}

std::shared_ptr<const Plan> compilePlan(std::string_view mapping, std::string_view options, Host& host) {
  auto plan = std::make_shared<Plan>(host);
  PlanBuilder(*plan).build(mapping, options);
  return plan;
}

}  // namespace fieldwright
