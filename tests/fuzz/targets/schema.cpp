#include "json/json.hpp"
#include "targets.hpp"
#include "targets/runs.hpp"

namespace fieldwright::fuzzing {
namespace {

std::optional<Mapper> checkerOf(std::string_view schema, std::string_view steps = "[]") {
  return tryCompile(concat({R"({"input":{"format":"ndjson","schema":)", schema, R"(},"steps":)", steps, "}"}),
                    cappedOptions({}));
}

bool metLimit(const Transcript& run) {
  return !run.failure.empty() || run.remarks.find("limit_") != std::string::npos;
}

void requireSoundTypes(const Mapper& mapper, const Transcript& run) {
  const std::string schema = mapper.outputSchema();
  std::vector<Diagnostic> refusal;
  const std::optional<Mapper> judge = tryCompile(
      concat({R"({"input":{"format":"ndjson","schema":)", schema, "}}"}), cappedOptions({}), &refusal);
  if (!judge) return require(refusal[0].code.starts_with("limit_"), {"outputSchema is a schema\n", schema});
  const Transcript judged = transcribe(*judge, run.output);
  require(metLimit(judged) || judged.counts.rejected == 0,
          {"each record written satisfies outputSchema\n", schema, "\n", judged.remarks});
}

/// A schema that names its own places would name others once it is moved.
void requireOppositeOfNot(std::string_view schema, std::string_view records, const Transcript& run) {
  if (schema.find('$') != std::string_view::npos) return;
  const std::optional<Mapper> opposite = checkerOf(concat({R"({"not":)", schema, "}"}));
  if (!opposite) return;
  const Transcript others = transcribe(*opposite, records);
  const Transcript all = transcribe(*checkerOf("true"), records);
  require(
      metLimit(run) || metLimit(others) || run.counts.written + others.counts.written == all.counts.written,
      {"each record satisfies either the schema or its negation"});
}

}  // namespace

bool checkSchema(const Input& input) {
  const auto [schemaText, steps, records] = input;
  Arena arena;
  const Value parsed = parseObject(arena, schemaText);
  if (!parsed.isObject()) return false;
  const std::string schema = toJson(parsed);
  const std::optional<Mapper> checker = checkerOf(schema);
  if (!checker) return false;
  const Transcript run = transcribeInChunks(*checker, records);
  requireCountsAddUp(run);
  requireOppositeOfNot(schema, records, run);
  requireSoundTypes(*checker, run);
  if (const Value list = parseObject(arena, concat({R"({"steps":)", steps, "}"})).field("steps");
      list.isList()) {
    if (const std::optional<Mapper> mapper = checkerOf(schema, toJson(list)))
      requireSoundTypes(*mapper, transcribe(*mapper, records));
  }
  return true;
}

}  // namespace fieldwright::fuzzing
