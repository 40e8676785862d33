#include "support/check_case.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <set>
#include <string>

#include "api/internals.hpp"
#include "base/failure.hpp"
#include "json/json.hpp"
#include "record/operations.hpp"
#include "support/case.hpp"
#include "support/pieces.hpp"

namespace fieldwright::testing {
namespace {

using namespace std::string_view_literals;

constexpr std::array kKeys = {"name"sv,          "basis"sv,         "mapping"sv,    "tables"sv,
                              "limits"sv,        "only"sv,          "system"sv,     "now"sv,
                              "seed"sv,          "variables"sv,     "input"sv,      "inputHex"sv,
                              "documents"sv,     "expect"sv,        "expectText"sv, "rejects"sv,
                              "rejectsWith"sv,   "rejectPaths"sv,   "allErrors"sv,  "expectVariables"sv,
                              "warns"sv,         "refused"sv,       "fails"sv,      "quiet"sv,
                              "functions"sv,     "references"sv,    "fileNames"sv,  "expectContains"sv,
                              "expectOutputs"sv, "expectWithout"sv, "expectHex"sv,  "rejectsWithout"sv,
                              "files"sv,         "inspect"sv};
constexpr std::array<std::size_t, 3> kChunkSizes = {1, 7, 64};

std::string describe(const Diagnostic& diagnostic) {
  return diagnostic.code + ": " + diagnostic.message + " " + diagnostic.hint + " (" +
         diagnostic.pointer.value_or("") + " record " + std::to_string(diagnostic.record) + " at " +
         std::to_string(diagnostic.line) + ":" + std::to_string(diagnostic.column) + ")\n";
}

std::string describe(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += describe(diagnostic);
  return text;
}

std::string describeRejects(const Outcome& outcome) {
  std::string text;
  for (const Event& reject : outcome.rejects) text += describe(reject.diagnostic) + "  " + reject.text + "\n";
  return text;
}

std::string describeError(const Outcome& outcome) {
  return outcome.error ? outcome.error->what() : "";
}

void checkContains(const char* what, const std::string& text, const Value& word) {
  const bool found = text.find(word.asText()) != std::string::npos;
  CHECK_MESSAGE(found, std::string(what) << " should contain " << toJson(word) << " but is: " << text);
}

void checkLacks(const char* what, const std::string& text, const Value& word) {
  const bool found = text.find(word.asText()) != std::string::npos;
  CHECK_MESSAGE(!found, std::string(what) << " should not contain " << toJson(word) << " but is: " << text);
}

std::string hexOf(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  for (const char byte : bytes) {
    const auto code = static_cast<unsigned char>(byte);
    hex += {kDigits[code >> 4], kDigits[code & 0xF]};
  }
  return hex;
}

std::string inLowerCase(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) byte = byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte + ('a' - 'A')) : byte;
  return lower;
}

void checkEqualJson(const char* what, const std::string& json, const Value& expected) {
  Arena arena;
  Limits limits;
  limits.depth = 1024;
  Workspace workspace(arena, limits);
  const bool equal = equalValues(workspace, parseCases(arena, json), expected);
  CHECK_MESSAGE(equal, std::string(what) << "\n  expected " << toJson(expected) << "\n  but got  " << json);
}

/// The output as one JSON list.
std::string recordsOf(std::string_view format, bool single, std::string output) {
  if (format == "json") return single || !output.starts_with('[') ? "[" + output + "]" : output;
  if (output.ends_with('\n')) output.pop_back();
  std::replace(output.begin(), output.end(), '\n', ',');
  return "[" + output + "]";
}

void checkNamedOutputs(const Value& expected, const Mapper& mapper, const Outcome& outcome) {
  const std::vector<std::string> names = mapper.outputNames();
  for (const Member& output : expected.members()) {
    const auto named =
        static_cast<std::size_t>(std::find(names.begin(), names.end(), output.name()) - names.begin());
    INFO("the output ", std::string(output.name()));
    REQUIRE(named < names.size());
    if (output.value.isText()) {
      CHECK(outcome.outputs[named] == std::string(output.value.asText()));
    } else {
      checkEqualJson(
          "the records",
          recordsOf(mapper.outputFormat(named), mapper.writesSingleRecord(named), outcome.outputs[named]),
          output.value);
    }
  }
}

void checkOutcome(const Case& test, const Mapper& mapper, const Outcome& outcome) {
  INFO("rejects: ", describeRejects(outcome));
  if (test.has("expectText")) CHECK(outcome.output == std::string(test["expectText"].asText()));
  if (test.has("expectHex")) CHECK(hexOf(outcome.output) == inLowerCase(test["expectHex"].asText()));
  if (test.has("fails")) {
    CHECK_MESSAGE(outcome.error.has_value(), "the run should fail, but wrote: " << outcome.output);
    if (outcome.error) checkContains("the error", describeError(outcome), test["fails"]);
  } else if (outcome.error) {
    FAIL_CHECK("the run failed: " << describeError(outcome));
    return;
  }
  if (test.has("expect"))
    checkEqualJson("the records",
                   recordsOf(mapper.outputFormat(), mapper.writesSingleRecord(), outcome.output),
                   test["expect"]);
  if (test.has("expectOutputs")) checkNamedOutputs(test["expectOutputs"], mapper, outcome);
  const Value parts = test["expectContains"];
  for (const Value& part : itemsOf(parts)) checkContains("the output", outcome.output, part);
  const Value unwanted = test["expectWithout"];
  for (const Value& part : itemsOf(unwanted)) checkLacks("the output", outcome.output, part);
  if (test.has("rejects") || !test.has("fails")) {
    const std::size_t expectedRejects = test.has("rejects") ? std::stoul(toJson(test["rejects"])) : 0;
    CHECK(outcome.rejects.size() == expectedRejects);
  }
  if (test.has("rejectsWith")) {
    const Diagnostic first = outcome.rejects.empty() ? Diagnostic{} : outcome.rejects[0].diagnostic;
    checkContains("the first reject", first.code + " " + first.message + " " + first.hint,
                  test["rejectsWith"]);
  }
  if (test.has("rejectsWithout")) {
    CHECK(!outcome.rejects.empty());
    if (!outcome.rejects.empty())
      checkLacks("the first reject", describe(outcome.rejects[0].diagnostic), test["rejectsWithout"]);
  }
  if (test.has("rejectPaths") && !outcome.rejects.empty()) {
    std::set<std::string> found;
    std::set<std::string> expected;
    for (const Diagnostic& fault : outcome.rejects[0].diagnostics) found.insert(fault.path.value_or(""));
    for (const Value& path : test["rejectPaths"].items()) expected.emplace(path.asText());
    CHECK_MESSAGE(found == expected, describe(outcome.rejects[0].diagnostics));
  }
  if (test.has("expectVariables")) {
    checkEqualJson("the variables", outcome.summary.variables, test["expectVariables"]);
  }
  const std::string warnings = describe(mapper.warnings()) + describe(outcome.summary.warnings);
  if (test.has("warns"))
    checkContains("a warning", inLowerCase(warnings), Value::text(inLowerCase(test["warns"].asText())));
  if (test.has("quiet")) CHECK(warnings == "");
}

void checkProjected(const Case& test, const Mapper& mapper, const Outcome& usual) {
  for (const Projecting projecting :
       {Projecting::Never, Projecting::Always, Projecting::AlwaysWithoutLayouts}) {
    INFO("with the projecting ", static_cast<int>(projecting));
    const Outcome other = test.run(mapper, Case::kWhole, projecting);
    CHECK(other.output == usual.output);
    CHECK(other.outputs == usual.outputs);
    CHECK(describeRejects(other) == describeRejects(usual));
    CHECK(describeError(other) == describeError(usual));
    CHECK(other.summary.variables == usual.summary.variables);
  }
}

void checkChunked(const Case& test, const Mapper& mapper, const Outcome& whole) {
  for (const std::size_t chunkSize : kChunkSizes) {
    INFO("in chunks of ", chunkSize, " bytes");
    const Outcome chunked = test.run(mapper, chunkSize);
    CHECK(chunked.output == whole.output);
    CHECK(chunked.outputs == whole.outputs);
    CHECK(describeRejects(chunked) == describeRejects(whole));
    CHECK(describeError(chunked) == describeError(whole));
    CHECK(describe(chunked.summary.warnings) == describe(whole.summary.warnings));
    CHECK(chunked.summary.variables == whole.summary.variables);
  }
}

/// A run is cut only after its first few dozen records, so the case's lines are repeated.
void checkOnThreads(const Case& test, const Mapper& mapper, const Outcome& whole) {
  constexpr std::size_t kMostBytes = 2000;
  constexpr std::ptrdiff_t kLines = 90;
  std::string document = test.document().value_or("");
  const auto isCostly = [](const Event& reject) { return reject.diagnostic.code.starts_with("limit_"); };
  if (!Internals::planOf(mapper)->splits || whole.error || document.empty() || document.size() > kMostBytes ||
      test.has("inputHex") || std::any_of(whole.rejects.begin(), whole.rejects.end(), isCostly))
    return;
  if (!document.ends_with('\n')) document += '\n';
  const std::size_t secondLine = document.find('\n') + 1;
  const bool hasHeader = !test["input"].isList() && secondLine < document.size();
  const std::string lines = document.substr(hasHeader ? secondLine : 0);
  for (std::ptrdiff_t count = 0; count < kLines; count += std::count(lines.begin(), lines.end(), '\n'))
    document += lines;
  INFO("in pieces, with its lines repeated");
  checkInPieces(mapper, document, document.size() / 4);
}

void checkNativeForm(const Case& test, const Mapper& mapper, const Outcome& original) {
  INFO("through the native form ", mapper.mapping());
  const Outcome again = test.run(test.recompile(mapper), Case::kWhole);
  CHECK(again.output == original.output);
  CHECK(again.outputs == original.outputs);
  CHECK(again.rejects.size() == original.rejects.size());
  CHECK(again.error.has_value() == original.error.has_value());
}

void checkRefused(const Case& test) {
  try {
    const Mapper mapper = test.compile();
    FAIL_CHECK("the mapping should be refused, but compiled to " << mapper.mapping());
  } catch (const Error& error) {
    checkContains("the error", error.what(), test["refused"]);
  }
}

}  // namespace

void checkCase(const Value& fields) {
  const Case test(fields);
  for (const Member& member : fields.members()) {
    CHECK_MESSAGE(std::count(kKeys.begin(), kKeys.end(), member.name()) == 1,
                  "a case has no key " << std::string(member.name()));
  }
  if (test.has("refused")) return checkRefused(test);
  CHECK_MESSAGE(
      (test.has("expect") || test.has("expectText") || test.has("expectContains") ||
       test.has("expectOutputs") || test.has("expectWithout") || test.has("expectHex") || test.has("fails")),
      "a case needs something to expect");
  try {
    const Mapper mapper = test.compile();
    const Outcome whole = test.run(mapper, Case::kWhole);
    checkOutcome(test, mapper, whole);
    checkChunked(test, mapper, whole);
    checkOnThreads(test, mapper, whole);
    checkProjected(test, mapper, whole);
    checkNativeForm(test, mapper, whole);
  } catch (const Error& error) {
    FAIL_CHECK("the mapping was refused: " << std::string(error.what()));
  } catch (const Failure& failure) {
    FAIL_CHECK("a failure escaped, or the output is not JSON: " << describe(failure.diagnostic));
  }
}

}  // namespace fieldwright::testing
