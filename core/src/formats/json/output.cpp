#include "formats/formats.hpp"
#include "formats/json/json_formats.hpp"
#include "json/json.hpp"

namespace fieldwright {

namespace {

constexpr std::int64_t kWidestIndent = 16;

class JsonWriter final : public Writer {
 public:
  JsonWriter(bool asList, unsigned indent) : asList_(asList), indent_(indent) {}

  void write(Context& context, std::uint64_t index, Buffer& out) override {
    if (asList_) {
      out.push(index == 0 ? '[' : ',');
      if (indent_ != 0) out.push('\n');
      for (unsigned column = 0; column < indent_; ++column) out.push(' ');
    }
    writeJson(context, context.record, out, indent_, asList_ ? 1 : 0);
    if (!asList_) out.push('\n');
  }

  void finish(Context& /*context*/, std::uint64_t count, Buffer& out) override {
    if (!asList_) return;
    if (count == 0) {
      out.push('[');
    } else if (indent_ != 0) {
      out.push('\n');
    }
    out.append("]\n");
  }

 private:
  bool asList_;
  unsigned indent_;
};

class JsonOutput final : public OutputFormat {
 public:
  JsonOutput(bool asList, unsigned indent) : asList_(asList), indent_(indent) {
    joins = asList ? Joins::AfterFirstRecord : Joins::Always;
  }

  [[nodiscard]] std::unique_ptr<Writer> open(Context& /*context*/) const override {
    return std::make_unique<JsonWriter>(asList_, indent_);
  }

 private:
  bool asList_;
  unsigned indent_;
};

FW_COLD std::unique_ptr<OutputFormat> compileNdjson(Planner& /*planner*/, const OutputTree& /*output*/,
                                                    const OutputShape& /*shape*/) {
  return std::make_unique<JsonOutput>(false, 0);
}

FW_COLD std::unique_ptr<OutputFormat> compileJson(Planner& planner, const OutputTree& tree,
                                                  const OutputShape& shape) {
  const Setting& section = tree.section;
  const Setting indent = section["indent"];
  if (indent.count() > kWidestIndent)
    planner.report.error(indent, Code::BadOption, {"indent can be 16 at most"});
  const bool single = section["single"].flag(shape.folded);
  std::unique_ptr<OutputFormat> format =
      std::make_unique<JsonOutput>(!single, static_cast<unsigned>(indent.count()));
  format->single = single;
  if (single) format->joins = OutputFormat::Joins::Never;
  return format;
}

FW_COLD void describeJson(Describer& /*describer*/, OutputTree& output) {
  output.reads =
      output.section["indent"].count() == 0 ? OutputTree::Reads::CompactJson : OutputTree::Reads::Value;
}

constexpr OptionSpec kJsonOptions[] = {
    {"single", "boolean",
     FW_DOC("Write the one record and not a list, and fail unless there is exactly one. The default after "
            "`nest`.")},
    {"indent", "count", FW_DOC("Pretty-print with this many spaces per level, up to 16.")},
};

}  // namespace

const OutputSpec kNdjsonOutput{
    "ndjson", {}, compileNdjson, FW_DOC("One compact JSON record per line."), describeJson};
const OutputSpec kJsonOutput{"json", kJsonOptions, compileJson, FW_DOC("A JSON list of the records."),
                             describeJson};

const OutputFormat& recordLinesOutput() {
  static const JsonOutput kOutput(false, 0);
  return kOutput;
}

}  // namespace fieldwright
