#include "imports/import.hpp"

#include "base/second_module.hpp"
#include "imports/cdap/cdap.hpp"
#include "imports/geoevent/geoevent.hpp"
#include "imports/mapping_builder.hpp"
#include "imports/streamsets/streamsets.hpp"
#include "imports/wizzie/wizzie.hpp"

namespace fieldwright {
namespace {

using Importer = void (*)(const ImportRequest& request, MappingBuilder& mapping);

/// A key that no native mapping has, and the system that it gives away.
struct Mark {
  const char* key;
  Importer importer;
};

constexpr Mark kMarks[] = {
    {"className", importWizzie},          {"streams", importWizzie}, {"stageName", importStreamSets},
    {"pipelineConfig", importStreamSets}, {"plugin", importCdap},
};

Importer importerOfObject(const Value& json) {
  if (!json.field("steps").isMissing()) return nullptr;
  for (const Mark& mark : kMarks) {
    if (!json.field(mark.key).isMissing()) return mark.importer;
  }
  if (json.field("config").field("stages").isList()) return importCdap;
  if (json.field("stages").isList()) return importStreamSets;
  if (json.field("name").isText() && json.field("type").isText()) return importCdap;
  // A function object that lacks its class, so that the refusal can say so.
  if (json.field("properties").isObject()) return importWizzie;
  return nullptr;
}

Importer importerOf(const Value& json) {
  if (json.isMissing()) return importGeoEvent;
  if (!json.isList()) return importerOfObject(json);
  for (const Value& item : json.items()) {
    if (const Importer importer = importerOfObject(item)) return importer;
  }
  return nullptr;
}

}  // namespace

std::optional<Imported> importConfiguration(const ImportRequest& request) {
  const Importer importer = importerOf(request.json);
  if (importer == nullptr) return std::nullopt;
  requireSecondModule();
  MappingBuilder mapping;
  try {
    importer(request, mapping);
  } catch (Failure& failure) {
    request.report.diagnostics.push_back(std::move(failure.diagnostic));
  }
  return mapping.finish();
}

}  // namespace fieldwright
