#include "targets/runs.hpp"

#include <algorithm>

#include "api/internals.hpp"
#include "base/failure.hpp"
#include "base/utf8.hpp"
#include "formats/decoder.hpp"
#include "formats/output_encoding.hpp"
#include "json/json.hpp"
#include "number/number.hpp"
#include "targets.hpp"

namespace fieldwright::fuzzing {
namespace {

constexpr std::int64_t kFixedNow = 1700000000000;

void requireExplained(const std::vector<Diagnostic>& diagnostics) {
  require(!diagnostics.empty(), {"an error has a diagnostic"});
  for (const Diagnostic& diagnostic : diagnostics) {
    require(!diagnostic.code.empty() && !diagnostic.message.empty(),
            {"a diagnostic has a code and a message"});
    require(!diagnostic.span || diagnostic.span->start <= diagnostic.span->end, {"a span runs forward"});
  }
}

std::string spellOut(const Diagnostic& diagnostic) {
  return concat({diagnostic.code, " ", Error({diagnostic}).what(), "\n"});
}

void takeOutput(const Run& run, Transcript& transcript, std::uint64_t& rejects) {
  transcript.output += run.output();
  for (std::size_t named = 0; named < transcript.outputs.size(); ++named)
    transcript.outputs[named] += run.output(named);
  transcript.counts = run.counts();
  for (const Event& event : run.events()) {
    transcript.remarks += concat({spellOut(event.diagnostic), "  ", event.text, "\n"});
    if (event.kind == Event::Kind::Reject) ++rejects;
  }
}

void requireLenientJson(std::string_view output) {
  static const Mapper reader = Mapper::compile(R"({"input":{"lenient":true},"steps":[{"filter":false}]})",
                                               {R"({"limits":{"depth":1024}})"});
  const Transcript read = transcribe(reader, output);
  require(read.failure.empty() && read.counts.rejected == 0,
          {"the output is lenient JSON: ", read.remarks, output});
}

std::string decoded(const OutputEncoding& encoding, std::string_view bytes) {
  if (encoding.charset == Charset::Utf8) return std::string(bytes);
  InputBuffer text;
  Decoder decoder(systemHost(), text, encoding.name(), /*readsDeclaration=*/false);
  decoder.write(bytes);
  decoder.end();
  require(!decoder.fault(), {"the output is in its encoding"});
  return std::string(text.pending());
}

void requireFormat(std::string_view format, std::string_view output) {
  if (format == "source") return;
  if (format == "xlsx") return require(output.starts_with("PK"), {"the output is a zip archive"});
  require(findInvalidUtf8(output) == std::string_view::npos, {"the output is UTF-8\n", output});
  if (format == "json") requireJson(output, "the output");
  for (std::string_view rest = output; format == "ndjson" && !rest.empty();)
    requireJson(takeUntil(rest, "\n"), "a line");
  if (format == "xml") {
    static const Mapper reader =
        Mapper::compile(R"({"input":{"format":"xml","encoding":"utf-8"},"steps":[{"filter":false}]})",
                        {R"({"limits":{"depth":1024}})"});
    const Transcript read = transcribe(reader, output);
    require(read.failure.empty(), {"the output is well-formed XML: ", read.remarks, output});
  }
}

}  // namespace

Input splitInput(std::string_view bytes) {
  const std::string_view separator("\0", 1);
  const std::string_view first = takeUntil(bytes, separator);
  const std::string_view second = takeUntil(bytes, separator);
  return {first, second, bytes};
}

Value parseObject(Arena& arena, std::string_view text) {
  try {
    const Value value = parseJson(arena, text, Limits::kMaxDepth);
    return value.isObject() ? value : Value();
  } catch (const Failure&) {
    return {};
  }
}

std::string cappedOptions(const Value& options, std::string_view more) {
  struct Cap {
    std::string_view limit;
    std::int64_t most;
  };
  static constexpr Cap kCaps[] = {
      {"depth", 256}, {"recordBytes", 32768}, {"work", 50000}, {"entityBytes", 32768}};
  std::string text = R"({"limits":{"heldBytes":16000000)";
  for (const Cap& cap : kCaps) {
    const Value given = options.field("limits").field(cap.limit);
    const std::int64_t wanted = given.isNumber() ? toInteger(given).value_or(cap.most) : cap.most;
    text += concat({",\"", cap.limit, "\":", std::to_string(std::clamp<std::int64_t>(wanted, 1, cap.most))});
  }
  text += "}";
  if (options.field("tables").isObject()) text += ",\"tables\":" + toJson(options.field("tables"));
  return concat({text, more.empty() ? "" : ",", more, "}"});
}

std::optional<Mapper> tryCompile(std::string_view mapping, std::string_view options,
                                 std::vector<Diagnostic>* refusal, const Value& references) {
  CompileOptions all{std::string(options)};
  for (const Member& each : references.isObject() ? references.members() : std::span<const Member>()) {
    if (each.value.isText()) all.references.push_back({std::string(each.name()), each.value.asText(), true});
  }
  try {
    return Mapper::compile(mapping, all);
  } catch (const Error& error) {
    requireExplained(error.diagnostics());
    if (refusal != nullptr) *refusal = error.diagnostics();
    return std::nullopt;
  }
}

Transcript transcribe(const Mapper& mapper, std::string_view document, std::size_t chunkSize,
                      Projecting projecting) {
  std::vector<std::string_view> unread(std::max<std::size_t>(mapper.inputNames().size(), 1), document);
  Transcript transcript;
  transcript.outputs.resize(mapper.outputNames().size());
  std::optional<Run> started;
  try {
    started.emplace(Internals::start(
        mapper, {.now = kFixedNow, .seed = 0, .keepGoing = true, .reportLogs = true}, projecting));
  } catch (const Error& error) {
    transcript.failure = error.diagnostics()[0].code;
    require(transcript.failure == "missing_reference", {"a run starts: ", error.what()});
    return transcript;
  }
  Run& run = *started;
  std::uint64_t rejects = 0;
  try {
    for (Run::State state = Run::State::NeedsInput; state != Run::State::Done;) {
      if (state == Run::State::NeedsInput) {
        std::string_view& rest = unread.at(run.wantedInput());
        const std::string_view chunk = rest.substr(0, chunkSize);
        rest.remove_prefix(chunk.size());
        if (!chunk.empty()) run.write(chunk);
        if (chunk.empty() || chunkSize == SIZE_MAX) run.endDocument();
      }
      state = run.advance();
      takeOutput(run, transcript, rejects);
    }
    const Summary summary = run.summary();
    requireJson(summary.variables, "the variables");
    transcript.remarks += summary.variables;
    for (const Diagnostic& warning : summary.warnings) transcript.remarks += spellOut(warning);
    require(rejects == transcript.counts.rejected, {"each rejected record is reported once"});
  } catch (const Error& error) {
    requireExplained(error.diagnostics());
    takeOutput(run, transcript, rejects);
    transcript.failure = error.diagnostics()[0].code;
    transcript.remarks += spellOut(error.diagnostics()[0]);
  }
  return transcript;
}

Transcript transcribeInChunks(const Mapper& mapper, std::string_view document) {
  Transcript whole = transcribe(mapper, document);
  // The size varies with the input, and keeps a long document to a few dozen chunks.
  const std::size_t chunkSize = 1 + document.size() / 64 + document.size() % 3 * (document.size() % 11);
  const Transcript chunked = transcribe(mapper, document, chunkSize);
  const std::string property = concat({"chunks of ", std::to_string(chunkSize), " bytes change nothing"});
  // A run that returns its source has written what it was given before it fails.
  if (mapper.outputFormat() != "source" || whole.failure.empty())
    requireSame(whole.output, chunked.output, property);
  require(whole.outputs == chunked.outputs, {property, " in the named outputs"});
  // An XML record that is both too large and broken ends the run for whichever is seen first.
  const bool hasTwoFaults = chunked.failure == "limit_record_bytes" && !whole.failure.empty() &&
                            whole.failure != chunked.failure && document.find('<') != std::string_view::npos;
  if (!hasTwoFaults) requireSame(whole.remarks, chunked.remarks, property);
  return whole;
}

void requireCountsAddUp(const Transcript& run) {
  const Counts& counts = run.counts;
  require(!run.failure.empty() || counts.read == counts.written + counts.filtered + counts.rejected,
          {"each record read is written, filtered or rejected"});
}

void requireJson(std::string_view text, std::string_view what) {
  try {
    Arena arena;
    parseJson(arena, text, Limits::kMaxDepth);
  } catch (const Failure& failure) {
    require(false, {what, " is JSON: ", failure.diagnostic.message, "\n", text});
  }
}

void requireWellFormed(const Mapper& mapper, const Transcript& run) {
  if (!run.failure.empty()) return;
  std::uint64_t lines = 0;
  bool isAllLines = true;
  const auto has = [&](std::string_view key) { return mapper.mapping().find(key) != std::string::npos; };
  const bool copiesLenientText = has(R"("preserve":true)") && has(R"("lenient":true)");
  const auto check = [&](std::size_t number, std::string_view bytes) {
    const std::string format(mapper.outputFormat(number));
    const std::string output =
        decoded(OutputEncoding(Internals::planOf(mapper)->tree.outputs[number].section.value), bytes);
    copiesLenientText&& format == "json" ? requireLenientJson(output) : requireFormat(format, output);
    isAllLines = isAllLines && format == "ndjson";
    lines += static_cast<std::uint64_t>(std::ranges::count(output, '\n'));
  };
  if (mapper.hasMainOutput()) check(run.outputs.size(), run.output);
  for (std::size_t named = 0; named < run.outputs.size(); ++named) check(named, run.outputs[named]);
  require(!isAllLines || lines == run.counts.written, {"each record written is a line"});
}

}  // namespace fieldwright::fuzzing
