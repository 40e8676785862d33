#include "formats/formats.hpp"

namespace fieldwright {
namespace {

class SilentWriter final : public Writer {
 public:
  void write(Context& /*context*/, std::uint64_t /*index*/, Buffer& /*out*/) override {}
};

class SourceOutput final : public OutputFormat {
 public:
  [[nodiscard]] std::unique_ptr<Writer> open(Context& /*context*/) const override {
    return std::make_unique<SilentWriter>();
  }
};

std::unique_ptr<OutputFormat> compileSourceOutput(Compiler& /*compiler*/, const Setting& /*section*/,
                                                  bool /*folded*/) {
  auto format = std::make_unique<SourceOutput>();
  format->copiesInput = true;
  return format;
}

}  // namespace

const OutputSpec kSourceOutput{
    .name = "source",
    .options = {},
    .compile = compileSourceOutput,
    .doc = FW_DOC("The input's bytes, unchanged, for a mapping that is run for its variables and log."),
};

}  // namespace fieldwright
