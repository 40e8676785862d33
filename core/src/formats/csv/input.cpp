#include <utility>

#include "formats/csv/dialect.hpp"
#include "formats/csv/reader.hpp"
#include "formats/formats.hpp"

namespace fieldwright {
namespace {

class CsvInput final : public InputFormat {
 public:
  explicit CsvInput(CsvInputOptions options) : options_(std::move(options)) {}

  [[nodiscard]] std::unique_ptr<Reader> open(const ReaderSetup& setup) const override {
    return openCsvReader(options_, setup);
  }

 private:
  CsvInputOptions options_;
};

std::unique_ptr<InputFormat> compileCsvInput(Planner& planner, const Setting& section,
                                             const Projection& projection) {
  return std::make_unique<CsvInput>(CsvInputOptions{
      .delimiter = compileDelimiter(planner.report, section["delimiter"]),
      .columns = compileColumns(planner.report, section["columns"], /*allowsUnnamed=*/true),
      .skipRows = static_cast<std::uint64_t>(section["skipRows"].count()),
      .read = projection,
  });
}

constexpr OptionSpec kInputOptions[] = {
    {"delimiter", "text",
     FW_DOC("One ASCII character. By default the comma, semicolon, tab or `|` that the header uses.")},
    {"columns", "text[]",
     FW_DOC("The columns' names, for a file without a header. A column with an empty name is left out.")},
    {"skipRows", "count", FW_DOC("How many rows, blank ones included, come before the header.")},
};

}  // namespace

const InputSpec kCsvInput{
    .name = "csv",
    .options = kInputOptions,
    .plan = compileCsvInput,
    .doc =
        FW_DOC("RFC 4180, with a header row. Every cell is text. Blank rows are skipped, and a row with the "
               "wrong number of cells is one reject."),
};

}  // namespace fieldwright
