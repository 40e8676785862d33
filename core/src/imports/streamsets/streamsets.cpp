#include "imports/streamsets/streamsets.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "functions/compat/streamsets_path.hpp"
#include "imports/expressions.hpp"
#include "imports/flow.hpp"
#include "imports/streamsets/field_mapper.hpp"
#include "json/json.hpp"
#include "record/operations.hpp"
#include "syntax/lexer.hpp"

namespace fieldwright {
namespace {

using Role = FlowStage::Role;

constexpr std::string_view kFieldMapper =
    "com_streamsets_pipeline_stage_processor_mapper_FieldMapperDProcessor";

bool isOfType(const Setting& stage, std::string_view type, std::string_view classSuffix) {
  const Setting stated = stage["uiInfo"]["stageType"];
  return stated.value.isText() ? stated.text() == type : stage["stageName"].text().ends_with(classSuffix);
}

bool isOrigin(const Setting& stage) {
  return isOfType(stage, "SOURCE", "Source");
}

FlowStage describeStage(const Setting& stage) {
  const std::string_view className = stage["stageName"].text("no stageName");
  const std::string_view kind = className.substr(className.rfind('_') + 1);
  const std::string_view label = stage["uiInfo"]["label"].text();
  const bool isEndpoint =
      isOrigin(stage) || isOfType(stage, "TARGET", "Target") || isOfType(stage, "EXECUTOR", "Executor");
  return {.name = stage["instanceName"].text(label.empty() ? kind : label),
          .role = className == kFieldMapper ? Role::Supported
                  : isEndpoint              ? Role::Endpoint
                                            : Role::Unsupported,
          .place = stage,
          .kind = kind,
          .alias = label};
}

/// Event lanes carry no records, so they link nothing.
void linkByLanes(Arena& arena, std::span<const Setting> stages, std::span<FlowStage> flow) {
  KeyIndex lanes;
  std::vector<std::size_t> writers;
  for (std::size_t position = 0; position < stages.size(); ++position) {
    for (const Setting& lane : stages[position]["outputLanes"].children()) {
      if (lanes.add(arena, lane.text()) == writers.size()) writers.push_back(position);
    }
  }
  for (std::size_t position = 0; position < stages.size(); ++position) {
    for (const Setting& lane : stages[position]["inputLanes"].children()) {
      const std::uint32_t number = lanes.find(lane.text());
      if (number != KeyIndex::kAbsent) flow[writers[number]].next.push_back(position);
    }
  }
}

/// An origin keeps its data format's options in a service or among its own, under a prefix that varies.
Setting formatOption(const Setting& origin, std::string_view name) {
  std::vector<Setting> owners = origin["services"].children();
  owners.push_back(origin);
  for (const Setting& owner : owners) {
    for (const Setting& entry : owner["configuration"].children()) {
      const std::string_view key = entry["name"].text();
      if (key.substr(key.rfind('.') + 1) == name) return entry["value"];
    }
  }
  return {Value(), origin.pointer, {}};
}

/// Whether any of a stage's expressions holds that text. To say so needlessly costs only plainness.
bool says(const Setting& stage, std::string_view text) {
  for (const Setting& entry : stage["configuration"].children()) {
    for (const Setting& value : entry["value"].oneOrMany()) {
      if (value.text().find(text) != std::string_view::npos) return true;
    }
  }
  return false;
}

class PipelineImporter {
 public:
  PipelineImporter(const ImportRequest& request, MappingBuilder& mapping)
      : request_(request), mapping_(mapping) {}

  void import() {
    const Setting root = request_.report.root(request_.json);
    const Setting pipeline = root["pipelineConfig"].present() ? root["pipelineConfig"] : root;
    const bool isPipeline = root["pipelineConfig"].present() || root["stages"].present();
    if (isPipeline && !pipeline["stages"].value.isList())
      request_.report.error(pipeline, Code::BadOption, {"the pipeline has no list of 'stages'"});
    stages_ = isPipeline ? pipeline["stages"].children() : root.oneOrMany();
    for (const Setting& stage : stages_) flow_.push_back(describeStage(stage));
    isPipeline ? linkByLanes(request_.arena, stages_, flow_) : linkInOrder(flow_);
    line_ = chooseStages(flow_, request_.only, request_.report);

    if (!pipeline["title"].text().empty()) mapping_.section("description", toJson(pipeline["title"].value));
    const auto origin = std::find_if(stages_.begin(), stages_.end(), isOrigin);
    if (origin != stages_.end()) readOrigin(*origin);
    if (isPipeline) readConstants(configured(pipeline, "constants"));
    lowerStages();
  }

 private:
  /// The number of stages up to the last that says it.
  [[nodiscard]] std::size_t stagesUntilLastSaying(std::string_view text) const {
    std::size_t count = line_.size();
    while (count > 0 && !says(stages_[line_[count - 1]], text)) --count;
    return count;
  }

  void readOrigin(const Setting& origin) {
    const Setting format = formatOption(origin, "dataFormat");
    if (format.text() == "XML") {
      readXmlOrigin(origin);
    } else if (format.text("JSON") != "JSON") {
      request_.report.warn(
          format, Code::Unsupported,
          {"the origin's ", format.text(), " format is not imported: records are read as JSON"},
          {"Choose another format with the option 'input' (--from)."});
    }
  }

  void readXmlOrigin(const Setting& origin) {
    const Setting keepsRoot = formatOption(origin, "preserveRootElement");
    if (keepsRoot.flag())
      request_.report.error(keepsRoot, Code::Unsupported, {"preserveRootElement is not supported"},
                            {"Turn it off, and leave the root element out of the stages' paths."});
    JsonObject input = JsonObject().text("format", "xml");
    const Setting element = formatOption(origin, "xmlRecordElement");
    const std::string_view path = element.text();
    if (path.find_first_of("[(@") != std::string_view::npos || path.find("//") != std::string_view::npos) {
      request_.report.error(element, Code::Unsupported,
                            {"xmlRecordElement must be a name or a path of names"});
    } else if (!path.empty()) {
      input.text("records", concat({path.front() == '/' ? "" : "/*/", path}));
    }
    mapping_.section("input", input.finish(), origin);

    const bool areFields = !formatOption(origin, "outputFieldAttributes").flag();
    hidesAttributes_ = !areFields && stagesUntilLastSaying("ttribute") > 0;
    const SyntaxLeaf prefix = stringSyntax(areFields ? "attr|" : kStreamSetsAttributePrefix);
    mapping_.beginStage(describeStage(origin).name, origin);
    mapping_.step("select", expressionJson(fill(areFields || hidesAttributes_ ? "compatXmlRecord($, _1)"
                                                                              : "compatXmlRecord($)",
                                                {prefix})));
  }

  /// Constants become variables, which a caller can set as it would the pipeline's parameters.
  void readConstants(const Setting& constants) {
    KeyIndex names;
    Workspace workspace(request_.arena, request_.limits);
    for (const Setting& constant : constants.children()) {
      const std::string_view name = constant["key"].text();
      if (name.empty()) continue;
      // Of two with one name, the last counts.
      const std::uint32_t position = names.add(request_.arena, name);
      constants_.resize(names.size());
      constants_[position] = {name, stringSyntax(textOf(workspace, constant["value"].value))};
    }
    JsonObject variables;
    for (auto& [name, syntax] : constants_) {
      // The names of Fieldwright's own variables all start in lower case.
      if (name.front() < 'A' || name.front() > 'Z' || nameSize(name, false) != name.size()) continue;
      variables.text(name, syntax.text);
      syntax = {Syntax::Type::Variable, name};
    }
    if (!variables.empty()) mapping_.section("variables", variables.finish(), constants);
  }

  void lowerStages() {
    const std::size_t typeReaders = stagesUntilLastSaying("type");
    for (std::size_t index = 0; index < line_.size(); ++index) {
      const Setting& stage = stages_[line_[index]];
      const bool exactTypes = index + 1 < typeReaders || says(stage, "record:type");
      mapping_.beginStage(flow_[line_[index]].name, stage);
      lowerFieldMapper(request_, stage, {constants_, hidesAttributes_, exactTypes}, mapping_);
    }
    if (hidesAttributes_) mapping_.step("select", expressionJson(fill("compatWithoutAttributes($)")));
  }

  const ImportRequest& request_;
  MappingBuilder& mapping_;
  std::vector<Setting> stages_;
  std::vector<FlowStage> flow_;
  std::vector<std::size_t> line_;
  std::vector<ElConstant> constants_;
  bool hidesAttributes_ = false;
};

}  // namespace

void importStreamSets(const ImportRequest& request, MappingBuilder& mapping) {
  PipelineImporter(request, mapping).import();
}

}  // namespace fieldwright
