#include "formats/json/records_path.hpp"

namespace fieldwright {

JsonRecordsPath compileJsonPath(Report& report, const Setting& setting) {
  JsonRecordsPath path{setting.text(), {}};
  if (!setting.value.isText() || path.text == "/") return path;
  if (!path.text.starts_with('/') || path.text.ends_with('/') ||
      path.text.find("//") != std::string_view::npos) {
    report.error(setting, Code::BadOption, {"'", path.text, "' is not a records path"},
                 {"Put a slash before each key, as in /data/items."});
    return path;
  }
  for (std::size_t at = 0; at < path.text.size(); ++at) {
    const std::string_view rest = path.text.substr(at);
    if (rest[0] == '/') {
      path.keys.emplace_back();
    } else if (rest.starts_with("~0") || rest.starts_with("~1")) {
      path.keys.back() += path.text[++at] == '0' ? '~' : '/';
    } else {
      path.keys.back() += rest[0];
    }
  }
  return path;
}

}  // namespace fieldwright
