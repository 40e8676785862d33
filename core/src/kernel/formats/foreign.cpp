#include "formats/foreign.hpp"

#include "base/bytes.hpp"
#include "base/failure.hpp"
#include "text/casing.hpp"

namespace fieldwright {
namespace {

struct ForeignFormat {
  std::string_view signature;
  std::string_view name;
  /// It can be read as lines, or as CSV with its own delimiter.
  bool isText;
};

constexpr ForeignFormat kForeignFormats[] = {
    {"PAR1\x15", "Parquet", false}, {"%PDF-", "PDF", false},       {"ISA*0", "X12 EDI", true},
    {"ISA|0", "X12 EDI", true},     {"ISA~0", "X12 EDI", true},    {"ISA^0", "X12 EDI", true},
    {"UNA:+", "EDIFACT EDI", true}, {"UNB+", "EDIFACT EDI", true}, {"MSH|^~", "HL7", true},
    {"\vMSH|^~", "HL7", true},      {"FHS|^~", "HL7", true},       {"BHS|^~", "HL7", true},
};

/// Matches the start of a document, and notes if it was too short to tell.
struct DocumentStart {
  std::string_view rest;
  bool ranOut = false;

  bool take(std::string_view text) {
    const bool found = rest.starts_with(text);
    ranOut = ranOut || (!found && text.starts_with(rest));
    if (found) rest.remove_prefix(text.size());
    return found;
  }
  bool takeLineEnd() { return take("\n") || take("\r\n"); }

  /// A plain `key: value` is left alone, as the title of a table may be one.
  bool takeYaml() {
    constexpr std::size_t kLongestKey = 64;
    if (take("%YAML ")) return true;
    const bool hasMarker = take("---");
    if (hasMarker && !takeLineEnd()) return false;
    const bool isItem = take("- ");
    std::size_t size = 0;
    while (size < rest.size() && size < kLongestKey && (isAsciiLetter(rest[size]) || rest[size] == '_'))
      ++size;
    rest.remove_prefix(size);
    if (!take(":") || size == 0) return false;
    if (hasMarker || isItem) return take(" ") || takeLineEnd();
    return takeLineEnd() && (take("- ") || take("  - "));
  }
};

[[noreturn]] void failOnForeign(std::string_view name, std::string_view hint) {
  failRun(Code::Unsupported, {"the input is ", name, ", a format that Fieldwright does not read"}, {hint},
          {1, 1});
}

}  // namespace

bool refuseForeignFormat(std::string_view head, bool ended, bool orText) {
  // A run for each small JSON document would spend a twentieth of its time here.
  if (!head.empty() && (head[0] == '{' || head[0] == '[')) return true;
  DocumentStart start{head};
  for (const ForeignFormat& format : kForeignFormats) {
    if ((format.isText && !orText) || !start.take(format.signature)) continue;
    failOnForeign(format.name,
                  format.isText ? "Convert it to JSON or XML first, or cut up its lines with `format: text`."
                                : "Convert it to CSV or JSON first.");
  }
  if (orText && start.takeYaml()) failOnYaml();
  return ended || !start.ranOut;
}

void failOnYaml() {
  failOnForeign("YAML", "Convert it to JSON first.");
}

}  // namespace fieldwright
