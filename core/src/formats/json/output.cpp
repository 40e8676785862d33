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
    writesCompactJson = indent == 0;
  }

  [[nodiscard]] std::unique_ptr<Writer> open(Context& /*context*/) const override {
    return std::make_unique<JsonWriter>(asList_, indent_);
  }

 private:
  bool asList_;
  unsigned indent_;
};

FW_COLD std::unique_ptr<OutputFormat> compileNdjson(Compiler& /*compiler*/, const Setting& /*section*/,
                                                    bool /*folded*/) {
  return std::make_unique<JsonOutput>(false, 0);
}

FW_COLD std::unique_ptr<OutputFormat> compileJson(Compiler& compiler, const Setting& section, bool folded) {
  const Setting indent = section["indent"];
  if (indent.count() > kWidestIndent)
    compiler.report.error(indent, "bad_option", {"indent can be 16 at most"});
  const bool single = section["single"].flag(folded);
  std::unique_ptr<OutputFormat> format =
      std::make_unique<JsonOutput>(!single, static_cast<unsigned>(indent.count()));
  format->single = single;
  return format;
}

constexpr OptionSpec kJsonOptions[] = {
    {"single", "boolean",
     FW_DOC("Write the one record and not a list, and fail unless there is exactly one. The default after "
            "`nest`.")},
    {"indent", "count", FW_DOC("Pretty-print with this many spaces per level, up to 16.")},
};

}  // namespace

const OutputSpec kNdjsonOutput{"ndjson", {}, compileNdjson, FW_DOC("One compact JSON record per line.")};
const OutputSpec kJsonOutput{"json", kJsonOptions, compileJson, FW_DOC("A JSON list of the records.")};

const OutputFormat& recordLinesOutput() {
  static const JsonOutput kOutput(false, 0);
  return kOutput;
}

}  // namespace fieldwright
