#include <type_traits>

#include "formats/formats.hpp"
#include "formats/json/document_reader.hpp"
#include "formats/json/json_formats.hpp"
#include "formats/json/line_reader.hpp"

namespace fieldwright {

namespace {

JsonRecordsPath compilePath(Report& report, const Setting& setting) {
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

template <typename JsonReader>
class JsonInput final : public InputFormat {
 public:
  explicit JsonInput(JsonRecordsPath path) : path_(std::move(path)) {
    splits = std::is_same_v<JsonReader, JsonLineReader>;
  }

  static std::unique_ptr<InputFormat> compile(Planner& planner, const Setting& section,
                                              const Projection& /*projection*/) {
    return std::make_unique<JsonInput>(compilePath(planner.report, section["records"]));
  }

  [[nodiscard]] std::unique_ptr<Reader> open(const ReaderSetup& setup) const override {
    return std::make_unique<JsonReader>(setup, path_);
  }

 private:
  JsonRecordsPath path_;
};

constexpr OptionSpec kInputOptions[] = {
    {"records", "text",
     FW_DOC("The list, or lone value, that holds the records, such as `/data/items`. Lists on the way are "
            "walked, "
            "`*` is any key, and `~1` is a slash in a key. `/` takes the document whole.")},
};

}  // namespace

const InputSpec kJsonInput{"json", kInputOptions, JsonInput<JsonDocumentReader>::compile,
                           FW_DOC("One JSON value, or several in a row. A top-level list gives its items as "
                                  "records. Invalid JSON ends the run.")};

const InputSpec kNdjsonInput{
    "ndjson", kInputOptions, JsonInput<JsonLineReader>::compile,
    FW_DOC("One record per line. Blank lines are skipped, and a broken line is one reject.")};

const InputFormat& recordLinesInput() {
  static const JsonInput<JsonLineReader> kInput({});
  return kInput;
}

}  // namespace fieldwright
