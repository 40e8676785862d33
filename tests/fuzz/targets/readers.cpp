#include "base/utf8.hpp"
#include "json/json.hpp"
#include "targets.hpp"
#include "targets/runs.hpp"

namespace fieldwright::fuzzing {
namespace {

/// Each repeated key once, with its last value. One that is only copied may be written twice.
std::string folded(std::string_view lines) {
  static const Mapper folding =
      Mapper::compile(R"({"input":{"format":"ndjson"},"output":{"format":"json","indent":1}})");
  return transcribe(folding, lines).output;
}

/// Mappers that read one way and differ in the rest of their mapping.
class ReaderUnderTest {
 public:
  ReaderUnderTest(const Input& input, std::string_view format, std::string_view forced = "")
      : document_(input[2]) {
    const Value section = parseObject(arena_, input[0]);
    const bool hasLines = format == "json" && toJson(section).find("\"ndjson\"") != std::string::npos;
    section_ = section.isMissing() ? "{}" : toJson(section);
    options_ = cappedOptions(
        parseObject(arena_, input[1]),
        concat({R"("input":{"ifEmpty":"none","format":")", hasLines ? "ndjson" : format, "\"", forced, "}"}));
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
        with(R"x("steps":[{"filter":"toJson($) != ''"},{"select":{"a":"try(a[0].b[*], 0)"}}])x");
    if (!some || !all) return;  // The limits may be too low for these expressions.
    const Transcript projected = transcribe(*some, document_);
    const Transcript whole = transcribe(*all, document_);
    // Limits count what is built, and a CSV name may repeat if it is not read.
    if (whole.remarks.find("limit_") != std::string::npos || whole.failure == "name_collision") return;
    if (whole.remarks.find("repeated_key") == std::string::npos) {
      requireSame(whole.output, projected.output, "reading some fields gives the same values");
    } else {
      requireSame(folded(whole.output), folded(projected.output),
                  "reading some fields gives the same last values");
    }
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
    requireSame(folded(whole.output), folded(verbatim.output), "members left as text are the same members");
  }

  /// Reading by the layouts of earlier records must give what reading by tokens does.
  void requireLayoutsChangeNothing() const {
    for (const std::string_view rest :
         {R"x("steps":[{"select":{"a":"try(a[0].b[*], 0)","id":"id"}}])x",
          R"("steps":[{"remove":["b.a","id"]}])", R"("output":{"format":"json","indent":1})",
          R"x("steps":[{"select":{"all":"$..a"}}])x"}) {
      const std::optional<Mapper> mapper = with(rest);
      if (!mapper) continue;
      const Transcript byLayouts = transcribe(*mapper, document_, SIZE_MAX, Projecting::Always);
      const Transcript byTokens = transcribe(*mapper, document_, SIZE_MAX, Projecting::AlwaysWithoutLayouts);
      requireSame(byTokens.output, byLayouts.output, "layouts give the same records");
      requireSame(byTokens.remarks, byLayouts.remarks, "layouts give the same faults");
    }
  }

  /// Without steps `preserve` copies the document. With some, its output reads back as the edited records.
  void requirePreserving(std::string_view format, std::string_view edits, bool readsBack) const {
    const std::string output = concat({R"("output":{"preserve":true,"format":")", format, "\"}"});
    const std::optional<Mapper> copying = with(output);
    const std::optional<Mapper> editing = with(concat({edits, ",", output}));
    const std::optional<Mapper> plain = with(edits);
    if (!copying || !editing || !plain) return;
    const Transcript copied = transcribe(*copying, document_);
    const bool recoded = section_.find("encoding") != std::string::npos ||
                         document_.find("encoding") != std::string_view::npos ||
                         document_.find('\0') != std::string_view::npos ||
                         findInvalidUtf8(document_) != std::string_view::npos;
    if (!copied.failure.empty() || copied.counts.rejected > 0 || recoded) return;
    // A record is rewritten if it repeats a key that a schema has checked only once.
    const bool isRewritten = section_.find("\"schema\"") != std::string::npos &&
                             copied.remarks.find("repeated_key") != std::string::npos;
    if (!isRewritten) requireSame(document_, copied.output, "preserve copies the document");
    const Transcript edited = transcribe(*editing, document_);
    if (!edited.failure.empty() || edited.counts.rejected > 0) return;
    requireSame(edited.output, transcribe(*editing, document_, 3).output,
                "preserve writes the same from chunks");
    const Transcript read = transcribe(with(R"("steps":[])").value(), edited.output);
    if (read.remarks.find("limit_") != std::string::npos) return;
    // Without its records, a document may have their name only at another place.
    if (read.failure == "no_records" && edited.counts.written == 0) return;
    require(read.failure.empty() && read.counts.read == edited.counts.written,
            {"the edited document has the records that were written: ", read.remarks, edited.output});
    if (readsBack)
      requireSame(transcribe(*plain, document_).output, read.output, "the edited records read back");
  }

  /// `lenient` reads strict JSON as it is read without.
  void requireLenientChangesNothing(const Transcript& strict) const {
    if (!strict.failure.empty() || strict.counts.rejected > 0 ||
        section_.find("lenient") != std::string::npos)
      return;
    const std::string rest = section_ == "{}" ? "}" : concat({",", std::string_view(section_).substr(1)});
    const std::optional<Mapper> lenient =
        tryCompile(concat({R"({"input":{"lenient":true)", rest, "}"}), options_);
    requireSame(strict.output, transcribeInChunks(lenient.value(), document_).output,
                "lenient reads strict JSON alike");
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
  reader.requireLayoutsChangeNothing();
  reader.requireLenientChangesNothing(*run);
  reader.requirePreserving("json", R"x("steps":[{"filter":"$recordNo % 3 != 1"},{"set":{"b":1}}])x", true);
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
  reader.requirePreserving(
      "xml",
      R"x("steps":[{"filter":"$recordNo != 2"},{"rename":{"a":"z9"}},{"remove":"b[0]"},{"set":{"@k":"'<'","c.d":1}}])x",
      false);
  return run->counts.written > 0;
}

bool checkCsv(const Input& input) {
  Arena arena;
  const Value section = parseObject(arena, input[0]);
  const auto has = [&section](std::string_view option) { return !section.field(option).isMissing(); };
  const ReaderUnderTest reader(input, input[0].find("\"text\"") == std::string_view::npos ? "csv" : "text");
  const std::optional<Transcript> run = reader.copy();
  if (!run) return false;
  // The header that is found depends on what is read, and so do the columns that may be lacking.
  if (input[0].find("\"text\"") != std::string_view::npos) {
    reader.requireProjectionChangesNothing();
  } else if (!section.field("header").isText()) {
    ReaderUnderTest(input, "csv", R"(,"verbatim":true)").requireProjectionChangesNothing();
  }
  static_cast<void>(
      reader.copy(R"x("steps":[{"remove":"total"},{"filter":"exists(a) or (k ?? n) != 'x'"}])x"));
  static_cast<void>(
      reader.copy(R"("steps":[{"set":{"c":"[a, b]"}}],"output":{"format":"csv","columns":"all"})"));
  // Null and missing are written as empty cells.
  if (has("nulls") || has("ragged")) return run->counts.written > 0;
  const Transcript written =
      reader.copy(R"("output":{"format":"csv","guardFormulas":false,"bom":true})").value();
  if (!run->failure.empty() || run->counts.written == 0 || written.counts.written != run->counts.written)
    return false;
  // A first row with a zero byte is refused as UTF-16.
  if (written.output.find('\0') != std::string::npos) return false;
  static const Mapper rows = Mapper::compile(R"({"input":{"format":"csv","delimiter":",","verbatim":true}})");
  requireSame(run->output, transcribe(rows, written.output).output,
              "the rows written read back as they were");
  return true;
}

bool checkFixed(const Input& input) {
  const ReaderUnderTest reader(input, "fixed");
  const std::optional<Transcript> run = reader.copy();
  if (!run || !run->failure.empty() || run->counts.written == 0) return false;
  Arena arena;
  const Value section = parseObject(arena, input[0]);
  const std::string_view key = section.field("fields").isMissing() ? "layouts" : "fields";
  const std::string layouts = concat({R"({"format":"fixed",")", key, "\":", toJson(section.field(key)), "}"});
  const std::optional<Transcript> written = reader.copy(concat({R"("output":)", layouts}));
  if (!written || written->counts.written != run->counts.written) return false;
  // Padding can make a line start as another layout's does, or as a file of another kind.
  const Transcript read =
      transcribe(Mapper::compile(concat({R"({"input":)", layouts, "}"})), written->output);
  if (key == "layouts" || !read.failure.empty() || read.counts.read != run->counts.written) return true;
  const Mapper both = Mapper::compile(concat({R"({"input":)", layouts, R"(,"output":)", layouts, "}"}));
  require(read.counts.rejected == 0, {"each line that is written can be read: ", read.remarks});
  if (written->output.starts_with(kByteOrderMark)) return true;
  const Transcript again = transcribe(both, written->output);
  requireSame(read.output,
              transcribe(Mapper::compile(concat({R"({"input":)", layouts, "}"})), again.output).output,
              "the lines written read back as they were");
  return true;
}

}  // namespace fieldwright::fuzzing
