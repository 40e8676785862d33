#include <algorithm>

#include "formats/envelope/envelope.hpp"
#include "formats/formats.hpp"
#include "formats/json/json_formats.hpp"
#include "formats/json/preserving_writer.hpp"
#include "formats/json/records_path.hpp"
#include "json/json.hpp"

namespace fieldwright {

namespace {

constexpr std::int64_t kWidestIndent = 16;

class JsonValuesWriter final : public Writer {
 public:
  explicit JsonValuesWriter(unsigned indent) : indent_(indent) { jsonSeparator = indent == 0 ? '\n' : 0; }

  void write(Context& context, std::uint64_t /*index*/, Buffer& out) override {
    writeJson(context, context.record, out, indent_);
    out.push('\n');
  }

 private:
  unsigned indent_;
};

/// Writes a list, inside one object for each key of the envelope's path.
class JsonListWriter final : public Writer {
 public:
  JsonListWriter(const Envelope& envelope, unsigned indent)
      : envelope_(envelope), indent_(indent), depth_(static_cast<unsigned>(envelope.path().size())) {
    jsonSeparator = indent == 0 ? ',' : 0;
  }

  void write(Context& context, std::uint64_t index, Buffer& out) override {
    index == 0 ? start(context, out) : out.push(',');
    if (indent_ != 0) breakLine(depth_ + 1, out);
    writeJson(context, context.record, out, indent_, depth_ + 1);
  }

  FW_COLD void finish(Context& context, std::uint64_t count, Buffer& out) override {
    context.restoreWork();
    count == 0 ? start(context, out) : breakLine(depth_, out);
    out.push(']');
    const Value tail = envelope_.tail(context);
    for (unsigned level = depth_; level-- > 0;) {
      writeFields(context, tail, level, true, out);
      breakLine(level, out);
      out.push('}');
    }
    out.push('\n');
  }

 private:
  FW_COLD void start(Context& context, Buffer& out) const {
    const Value head = envelope_.head(context);
    for (unsigned level = 0; level < depth_; ++level) {
      out.push('{');
      writeFields(context, head, level, false, out);
      writeKey(envelope_.path()[level], level, out);
    }
    out.push('[');
  }

  /// Those of `fields` that stand beside the path's key at that level.
  FW_COLD void writeFields(Context& context, Value fields, unsigned level, bool afterRecords,
                           Buffer& out) const {
    for (const std::string_view key : envelope_.path().first(level)) fields = fields.field(key);
    if (!fields.isObject()) return;
    for (const Member& field : fields.members()) {
      if (field.name() == envelope_.path()[level]) continue;
      if (afterRecords) out.push(',');
      writeKey(field.name(), level, out);
      writeJson(context, field.value, out, indent_, level + 1);
      if (!afterRecords) out.push(',');
    }
  }

  FW_COLD void writeKey(std::string_view key, unsigned level, Buffer& out) const {
    breakLine(level + 1, out);
    writeJsonString(key, out);
    out.append(indent_ != 0 ? ": " : ":");
  }

  void breakLine(unsigned level, Buffer& out) const {
    if (indent_ == 0) return;
    out.push('\n');
    for (unsigned column = 0; column < indent_ * level; ++column) out.push(' ');
  }

  const Envelope& envelope_;
  unsigned indent_;
  unsigned depth_;
};

class NdjsonOutput final : public OutputFormat {
 public:
  NdjsonOutput() { joins = Joins::Always; }

  [[nodiscard]] std::unique_ptr<Writer> open(Context& /*context*/) const override {
    return std::make_unique<JsonValuesWriter>(0);
  }
};

class JsonOutput final : public OutputFormat {
 public:
  [[nodiscard]] std::unique_ptr<Writer> open(Context& /*context*/) const override {
    if (preserves) return makePreservingJsonWriter(indent);
    if (single) return std::make_unique<JsonValuesWriter>(indent);
    return envelope.around(std::make_unique<JsonListWriter>(envelope, indent));
  }

  Envelope envelope;
  unsigned indent = 0;
};

FW_COLD std::unique_ptr<OutputFormat> compileNdjson(Planner& /*planner*/, const OutputTree& /*output*/,
                                                    const OutputShape& /*shape*/) {
  return std::make_unique<NdjsonOutput>();
}

FW_COLD std::vector<std::string_view> compileOutputPath(Planner& planner, const Setting& records) {
  std::vector<std::string_view> path;
  for (const std::string& key : compileJsonPath(planner.report, records).keys)
    path.push_back(planner.arena().copy(key));
  if (records.text() == "/" || std::find(path.begin(), path.end(), "*") != path.end()) {
    planner.report.error(
        records, Code::BadOption, {"'", records.text(), "' does not name a list for the records"},
        {"Name each key, as in /data/items. Without 'records' the list is the whole document."});
  }
  return path;
}

FW_COLD std::unique_ptr<OutputFormat> compileJson(Planner& planner, const OutputTree& tree,
                                                  const OutputShape& shape) {
  const Setting& section = tree.section;
  const Setting indent = section["indent"];
  if (indent.count() > kWidestIndent)
    planner.report.error(indent, Code::BadOption, {"indent can be 16 at most"});
  auto format = std::make_unique<JsonOutput>();
  format->indent = static_cast<unsigned>(indent.count());
  format->preserves = planPreserving(planner, tree);
  format->single = section["single"].flag(shape.folded && !section["records"].present());
  format->envelope = Envelope(planner, tree, compileOutputPath(planner, section["records"]));
  if (!format->single && !format->preserves) format->joins = OutputFormat::Joins::AfterFirstRecord;
  return format;
}

FW_COLD void describeJson(Describer& describer, OutputTree& output) {
  output.reads =
      output.section["indent"].count() == 0 ? OutputTree::Reads::CompactJson : OutputTree::Reads::Value;
  describeEnvelope(describer, output);
}

constexpr OptionSpec kJsonOptions[] = {
    {"single", "boolean",
     FW_DOC("Write the one record and not a list, and fail unless there is exactly one. The default after "
            "`nest`.")},
    {"indent", "count", FW_DOC("Pretty-print with this many spaces per level, up to 16.")},
    {"records", "text", FW_DOC("Where the list of records stands in the document, such as `/data/items`.")},
    kHeadOption,
    kTailOption,
    kPreserveOption,
};

}  // namespace

const OutputSpec kNdjsonOutput{
    .name = "ndjson",
    .options = {},
    .plan = compileNdjson,
    .doc = FW_DOC("One compact JSON record per line."),
    .describe = describeJson,
    .extensions = {".ndjson", ".jsonl"},
    .mediaType = "application/x-ndjson",
};
const OutputSpec kJsonOutput{
    .name = "json",
    .options = kJsonOptions,
    .plan = compileJson,
    .doc = FW_DOC("A JSON list of the records."),
    .describe = describeJson,
    .extensions = {".json", ".geojson"},
    .mediaType = "application/json",
};

const OutputFormat& recordLinesOutput() {
  static const NdjsonOutput kOutput;
  return kOutput;
}

}  // namespace fieldwright
