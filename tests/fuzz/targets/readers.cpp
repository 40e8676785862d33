#include "json/json.hpp"
#include "targets.hpp"
#include "targets/runs.hpp"

namespace fieldwright::fuzzing {
namespace {

/// Mappers that read one way and differ in the rest of their mapping.
class ReaderUnderTest {
 public:
  ReaderUnderTest(const Input& input, std::string_view format) : document_(input[2]) {
    const Value section = parseObject(arena_, input[0]);
    const bool hasLines = format == "json" && toJson(section).find("\"ndjson\"") != std::string::npos;
    section_ = section.isMissing() ? "{}" : toJson(section);
    options_ = cappedOptions(parseObject(arena_, input[1]), concat({R"("input":{"ifEmpty":"none","format":")",
                                                                    hasLines ? "ndjson" : format, "\"}"}));
  }

  [[nodiscard]] std::optional<Mapper> with(std::string_view rest) const {
    return tryCompile(concat({R"({"input":)", section_, ",", rest, "}"}), options_);
  }

  /// Passes the records through; nothing if the section is refused.
  [[nodiscard]] std::optional<Transcript> copy(std::string_view rest = R"("steps":[])") const {
    const std::optional<Mapper> mapper = with(rest);
    if (!mapper) return std::nullopt;
    Transcript run = transcribeInChunks(*mapper, document_);
    requireCountsAddUp(run);
    requireWellFormed(*mapper, run);
    return run;
  }

  /// Reading only some fields must find the same records and the same faults as reading them all.
  void requireProjectionChangesNothing() const {
    const std::optional<Mapper> some = with(R"x("steps":[{"select":{"a":"try(a[0].b[*], 0)"}}])x");
    const std::optional<Mapper> all =
        with(R"x("steps":[{"let":{"all":"[$]"}},{"select":{"a":"try($all[0].a[0].b[*], 0)"}}])x");
    if (!some || !all) return;  // The limits may be too low for these expressions.
    const Transcript projected = transcribe(*some, document_);
    const Transcript whole = transcribe(*all, document_);
    // Limits count what is built, and a CSV name may repeat if it is not read.
    if (whole.remarks.find("limit_") != std::string::npos || whole.failure == "name_collision") return;
    requireSame(whole.output, projected.output, "reading some fields gives the same values");
    requireSame(whole.failure, projected.failure, "reading some fields finds the same fault");
  }

  /// Editing among members that stay as text must give what editing them all does, once repeated keys are
  /// folded.
  void requireVerbatimChangesNothing() const {
    constexpr std::string_view kEdits = R"({"rename":{"a":"c"}},{"remove":["b.a"]},{"set":{"b.x":1}}])";
    const std::optional<Mapper> some = with(concat({R"("steps":[)", kEdits}));
    const std::optional<Mapper> all =
        with(concat({R"x("steps":[{"let":{"all":"try(keys($), 0)"}},)x", kEdits}));
    if (!some || !all) return;
    const Transcript verbatim = transcribe(*some, document_);
    const Transcript whole = transcribe(*all, document_);
    if (concat({whole.remarks, verbatim.remarks}).find("limit_") != std::string::npos) return;
    static const Mapper folding =
        Mapper::compile(R"({"input":{"format":"ndjson"},"output":{"format":"json","indent":1}})");
    requireSame(transcribe(folding, whole.output).output, transcribe(folding, verbatim.output).output,
                "members left as text are the same members");
  }

 private:
  Arena arena_;
  std::string_view document_;
  std::string section_;
  std::string options_;
};

constexpr std::string_view kWithParent =
    R"x("steps":[{"select":{"r":"$","p":"$parent","b":"$parent.b[*]"}}])x";

}  // namespace

bool checkJson(const Input& input) {
  const ReaderUnderTest reader(input, "json");
  const std::optional<Transcript> run = reader.copy();
  if (!run) return false;
  reader.requireProjectionChangesNothing();
  reader.requireVerbatimChangesNothing();
  static_cast<void>(reader.copy(kWithParent));
  static const Mapper lines = Mapper::compile(R"({"input":{"format":"ndjson"}})");
  requireSame(run->output, transcribe(lines, run->output).output, "the records read back as they are");
  return run->counts.written > 0;
}

bool checkXml(const Input& input) {
  const ReaderUnderTest reader(input, "xml");
  const std::optional<Transcript> run = reader.copy();
  if (!run) return false;
  if (input[0].find("repeats") == std::string_view::npos) reader.requireProjectionChangesNothing();
  static_cast<void>(reader.copy(input[2].size() % 2 == 0 ? kWithParent : R"("output":{"format":"xml"})"));
  return run->counts.written > 0;
}

bool checkCsv(const Input& input) {
  const ReaderUnderTest reader(input, "csv");
  const std::optional<Transcript> run = reader.copy();
  if (!run) return false;
  reader.requireProjectionChangesNothing();
  const Transcript written =
      reader.copy(R"("output":{"format":"csv","guardFormulas":false,"bom":true})").value();
  if (!run->failure.empty() || run->counts.written == 0 || written.counts.written != run->counts.written)
    return false;
  // A first row with a zero byte is refused as UTF-16.
  if (written.output.find('\0') != std::string::npos) return false;
  static const Mapper rows = Mapper::compile(R"({"input":{"format":"csv","delimiter":","}})");
  requireSame(run->output, transcribe(rows, written.output).output,
              "the rows written read back as they were");
  return true;
}

}  // namespace fieldwright::fuzzing
