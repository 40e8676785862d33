#include "imports/geoevent/geoevent.hpp"

#include <string_view>
#include <vector>

#include "formats/xml/document.hpp"
#include "imports/flow.hpp"
#include "imports/geoevent/processors.hpp"
#include "json/json.hpp"

namespace fieldwright {
namespace {

using Role = FlowStage::Role;

constexpr std::string_view kEsriProcessors = "com.esri.ges.processor/";

/// The inputs, nodes and outputs of all services.
struct Graph {
  std::vector<FlowStage> stages;
  std::vector<pugi::xml_node> elements;
};

FlowStage describeNode(pugi::xml_node node) {
  const std::string_view uri = node.child("processor").attribute("uri").as_string("a filter");
  if (!uri.starts_with(kEsriProcessors)) return {.role = Role::Unsupported, .kind = uri};
  const std::string_view kind = uri.substr(kEsriProcessors.size(), uri.rfind('/') - kEsriProcessors.size());
  return {.role = GeoProcessors::supports(kind) ? Role::Supported : Role::Unsupported, .kind = kind};
}

void addService(const ImportRequest& request, const XmlDocument& document, pugi::xml_node service,
                Graph& graph) {
  KeyIndex references;
  std::vector<std::size_t> positions;
  for (const char* section : {"inputs", "nodes", "outputs"}) {
    for (const pugi::xml_node element : service.child(section).children()) {
      if (element.type() != pugi::node_element) continue;
      const bool isNode = std::string_view(element.name()) == "node";
      FlowStage stage = isNode ? describeNode(element) : FlowStage{.role = Role::Endpoint};
      stage.alias = element.attribute(isNode ? "name" : "ref").value();
      stage.name = element.attribute("label").value();
      if (stage.name.empty()) stage.name = stage.alias;
      stage.flow = service.attribute("name").value();
      stage.place = document.positionOf(element);
      if (references.add(request.arena, stage.alias) == positions.size())
        positions.push_back(graph.stages.size());
      graph.stages.push_back(std::move(stage));
      graph.elements.push_back(element);
    }
  }
  for (const pugi::xml_node from : service.child("flow").children("from")) {
    for (const pugi::xml_node to : from.children("to")) {
      const std::uint32_t start = references.find(from.attribute("ref").value());
      const std::uint32_t end = references.find(to.attribute("ref").value());
      if (start != KeyIndex::kAbsent && end != KeyIndex::kAbsent) {
        graph.stages[positions[start]].next.push_back(positions[end]);
        continue;
      }
      const pugi::xml_node link = start == KeyIndex::kAbsent ? from : to;
      Place(document.positionOf(link))
          .report(request.report,
                  makeWarning(Code::BadOption, {"the flow links '", link.attribute("ref").value(),
                                                "', which its service does not have"}));
    }
  }
}

}  // namespace

void importGeoEvent(const ImportRequest& request, MappingBuilder& mapping) {
  const XmlDocument document(request.text, request.limits);
  const pugi::xml_node root = document.root();
  const Place start = document.positionOf(root);
  if (!root.child("geoEventServices") && !root.child("geoEventDefinitions")) {
    start.refuse(request.report, Code::Unsupported,
                 {"<", root.name(), "> holds no GeoEvent services or definitions"},
                 {"A mapping is JSON, or else a GeoEvent configuration export. Is this the input?"});
    return;
  }
  Graph graph;
  for (const pugi::xml_node service : root.child("geoEventServices").children("geoEventService"))
    addService(request, document, service, graph);

  GeoProcessors processors(request, document, mapping);
  const std::vector<std::size_t> line = chooseStages(graph.stages, request.only, request.report);
  for (const std::size_t position : line) {
    const FlowStage& stage = graph.stages[position];
    mapping.beginStage(stage.name, stage.place);
    processors.lower(stage.kind, graph.elements[position].child("processor"));
  }
  if (!line.empty()) mapping.section("description", quoteJson(graph.stages[line.front()].flow));
  if (line.empty() && !request.report.failed())
    start.report(
        request.report,
        makeWarning(Code::NoSteps, {"the export has no processor to run, so records pass unchanged"}));
  processors.writeDefinitions(line.empty());
}

}  // namespace fieldwright
