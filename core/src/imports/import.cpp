// Tells which system a configuration is for. Only this file is in the main module.
#include "imports/import.hpp"

#include "base/second_module.hpp"
#include "imports/systems.hpp"
#include "json/json.hpp"

namespace fieldwright {
namespace {

/// A key that no native mapping has, and the system that it gives away.
struct Mark {
  const char* key;
  const char* system;
};

constexpr Mark kMarks[] = {
    {"className", "wizzie"},
    {"streams", "wizzie"},
    {"stageName", "streamsets"},
    {"pipelineConfig", "streamsets"},
    {"pipelineFragmentConfig", "streamsets"},
    {"plugin", "cdap"},
};

std::string_view systemOfObject(const Value& json) {
  if (!json.field("steps").isMissing()) return {};
  for (const Mark& mark : kMarks) {
    if (!json.field(mark.key).isMissing()) return mark.system;
  }
  if (json.field("config").field("stages").isList()) return "cdap";
  if (const Value stages = json.field("stages"); stages.isList()) {
    const bool hasPlugins = !stages.items().empty() && stages.items()[0].field("plugin").isObject();
    return hasPlugins || json.field("connections").isList() ? "cdap" : "streamsets";
  }
  if (json.field("name").isText() && json.field("type").isText()) return "cdap";
  // A function object that lacks its class, so that the refusal can say so.
  return json.field("properties").isObject() ? "wizzie" : "";
}

std::string_view systemOf(const Value& json) {
  if (json.isMissing()) return "geoevent";
  if (!json.isList()) return systemOfObject(json);
  for (const Value& item : json.items()) {
    if (const std::string_view system = systemOfObject(item); !system.empty()) return system;
  }
  return {};
}

}  // namespace

std::optional<Imported> importConfiguration(const ImportRequest& request) {
  const std::string_view system = request.system.empty() ? systemOf(request.json) : request.system;
  if (system.empty()) return std::nullopt;
  requireSecondModule();
  // A direct call would keep the importers in the main module.
  static Imported (*volatile const importer)(const ImportRequest&, std::string_view) = importFrom;
  return importer(request, system);
}

std::string outlineConfiguration(std::string_view text, std::string_view system, Host& host) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  Arena arena;
  Report report;
  const Limits limits;
  try {
    const bool isXml = start < text.size() && text[start] == '<';
    const Value json = isXml ? Value() : parseJson(arena, text, Limits::kMaxDepth);
    std::optional<Imported> imported =
        importConfiguration({text, json, {}, {}, limits, host, arena, report, system});
    return imported ? std::move(imported->outline) : "{}";
  } catch (const Failure&) {
    return "{}";
  }
}

}  // namespace fieldwright
