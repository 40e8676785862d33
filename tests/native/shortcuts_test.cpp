// Each way that a run saves effort gives what the plain way gives.
#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "api/internals.hpp"
#include "api/registry.hpp"
#include "engine/diagnostics.hpp"
#include "support/random_mapping.hpp"

namespace fieldwright::testing {
namespace {

/// A run, and all that its caller has been given.
class Transcript {
 public:
  explicit Transcript(const Mapper& mapper, Projecting projecting = Projecting::AfterFirstRecords)
      : run_(Internals::start(
            mapper, {.now = 0, .seed = 0, .keepGoing = true, .reportLogs = true, .fileNames = {"f"}},
            projecting)),
        outputs_(mapper.outputNames().size() + 1) {}

  void write(std::string_view bytes) {
    if (failed_) return;
    run_.write(bytes);
    advance();
  }

  /// Whether that piece, mapped by another run after the same `start`, could be taken.
  bool takePiece(const Mapper& mapper, std::string_view start, std::string_view piece) {
    Transcript other(mapper);
    other.write(start);
    if (failed_ || !Internals::engineOf(other.run_).startPiece()) return false;
    other.outputs_.assign(outputs_.size(), "");
    other.write(piece);
    if (!Internals::engineOf(run_).takePiece(Internals::engineOf(other.run_).endPiece())) return false;
    takeResults();
    for (std::size_t at = 0; at < outputs_.size(); ++at) outputs_[at] += other.outputs_[at];
    return true;
  }

  std::string finish(bool withWarnings = true) {
    if (!failed_) {
      run_.endDocument();
      advance();
    }
    std::string all = events_;
    for (const std::string& output : outputs_) all += "\noutput:\n" + output;
    if (failed_) return all;
    const Summary summary = run_.summary();
    for (const std::uint64_t count :
         {summary.counts.read, summary.counts.written, summary.counts.filtered, summary.counts.rejected})
      all += " " + std::to_string(count);
    for (const Diagnostic& warning : summary.warnings) all += withWarnings ? diagnosticToJson(warning) : "";
    return all + summary.variables + summary.status.value_or("");
  }

 private:
  void advance() {
    try {
      for (bool paused = true; paused; takeResults()) paused = run_.advance() == Run::State::Paused;
    } catch (const Error& error) {
      takeResults();
      events_ += error.what();
      failed_ = true;
    }
  }

  void takeResults() {
    for (std::size_t named = 0; named + 1 < outputs_.size(); ++named) outputs_[named] += run_.output(named);
    outputs_.back() += run_.output();
    for (const Event& event : run_.events())
      events_ += diagnosticToJson(event.diagnostic) + event.text + "\n";
  }

  Run run_;
  std::vector<std::string> outputs_;
  std::string events_;
  bool failed_ = false;
};

std::string inOneGo(const Mapper& mapper, std::string_view document,
                    Projecting projecting = Projecting::AfterFirstRecords) {
  Transcript transcript(mapper, projecting);
  transcript.write(document);
  // Only a record that is read whole can tell which names are near a misspelt one.
  return transcript.finish(projecting == Projecting::AfterFirstRecords);
}

/// Returns how many pieces were taken.
std::size_t checkInPieces(const Mapper& mapper, std::string_view document, std::size_t pieceSize) {
  const std::string expected = inOneGo(mapper, document);
  const auto cut = [&document](std::size_t size) {
    const std::size_t end = document.find('\n', size);
    const std::string_view piece = document.substr(0, end == std::string_view::npos ? end : end + 1);
    document.remove_prefix(piece.size());
    return piece;
  };
  const std::string_view start = cut(document.size() / 2);
  Transcript transcript(mapper);
  transcript.write(start);
  std::size_t taken = 0;
  while (!document.empty()) {
    const std::string_view piece = cut(pieceSize);
    if (transcript.takePiece(mapper, start, piece)) {
      ++taken;
    } else {
      transcript.write(piece);
    }
  }
  CHECK(transcript.finish() == expected);
  return taken;
}

TEST_CASE("random mappings give the same with projection off and from the first record") {
  constexpr int kMappingsPerStep = 48;
  RandomMappings random(11);
  for (const StepSpec* step : fullRegistry().steps) {
    int compiled = 0;
    for (int round = 0; round < kMappingsPerStep; ++round) {
      const char* format = std::array{"ndjson", "ndjson", "xml", "json", "xml", "csv"}[round % 6];
      const std::optional<Mapper> mapper =
          random.mapperWith(*step, format, round % 5 == 0 ? "xml" : "ndjson");
      if (!mapper) continue;
      ++compiled;
      const std::string document = random.document(format, 8);
      INFO(mapper->mapping(), "\n", document);
      CHECK(inOneGo(*mapper, document, Projecting::Always) == inOneGo(*mapper, document, Projecting::Never));
    }
    CHECK_MESSAGE(compiled > kMappingsPerStep / 2, "too few mappings with ", std::string(step->verb),
                  " compiled");
  }
}

TEST_CASE("random mappings give the same in pieces") {
  RandomMappings random(18);
  std::size_t taken = 0;
  for (const StepSpec* step : fullRegistry().steps) {
    for (const char* output : {"ndjson", "json", "csv"}) {
      const char* format = random.below(2) == 0 ? "csv" : "ndjson";
      const std::optional<Mapper> mapper = random.mapperWith(*step, format, output);
      if (!mapper || !Internals::planOf(*mapper)->splits) continue;
      const std::string document = random.document(format, 90);
      INFO(mapper->mapping(), "\n", document);
      taken += checkInPieces(*mapper, document, document.size() / 7);
    }
  }
  CHECK(taken > 20);
}

Mapper mapperOfSteps(std::string_view steps) {
  return Mapper::compile(
      concat({R"({"variables":{"v":0},"input":{"format":"ndjson"},"steps":[)", steps, "]}"}));
}

std::string measurements(RandomMappings& random) {
  std::string document;
  for (int record = 0; record < 200; ++record) {
    const std::string number = record % 41 == 40 ? "\"bad\"" : std::to_string(random.below(40)) + ".25";
    document += concat({R"({"k":"k)", std::to_string(random.below(3 + record / 20)), R"(","n":)", number,
                        R"(,"i":)", std::to_string(record), "}\n"});
  }
  return document;
}

TEST_CASE("totals merge across pieces only where that is exact") {
  RandomMappings random(5);
  const std::string document = measurements(random);
  const auto piecesTaken = [&](std::string_view fields) {
    const Mapper mapper = mapperOfSteps(concat({R"({"group":{"by":{"k":"k"},"fields":{"x":")", fields,
                                                R"("}}},{"require":"k != 'k9'"},{"sort":"k"})"}));
    return checkInPieces(mapper, document, 400);
  };
  CHECK(piecesTaken(
            "[count(), sum(n), avg(n), min(n), max(k), first(n), last(k), any(n == 1.25), all(i < 150)]") >
        3);
  CHECK(piecesTaken("sum(n / 3)") == 0);
  CHECK(piecesTaken("sum(sqrt(n))") == 0);
  CHECK(piecesTaken("max(text(i))") == 0);
  CHECK(piecesTaken("collect(i)") == 0);
}

TEST_CASE("a plan splits only if no record depends on those before it") {
  const auto splits = [](std::string_view steps) { return Internals::planOf(mapperOfSteps(steps))->splits; };
  CHECK(splits(R"({"let":{"x":"a + $v"}},{"explode":"l"},{"fork":[{"steps":[{"set":{"b":"$x"}}]}]})"));
  CHECK(splits(R"-({"group":{"fields":{"n":"count()"}}},{"limit":1})-"));
  for (const char* steps :
       {R"({"let":{"v":"$v + 1"}})", R"({"set":{"n":"$recordNo"}})", R"-({"set":{"id":"uuid()"}})-",
        R"({"limit":1})", R"({"switch":[{"steps":[{"distinct":"a"}]}]})", R"({"sort":"a"})",
        R"({"group":{"by":{"a":"a"},"into":"l"}})"}) {
    CHECK_MESSAGE(!splits(steps), std::string(steps));
  }
}

TEST_CASE("a sort that holds only what a limit passes gives what a whole sort does") {
  RandomMappings random(12);
  const std::string document = measurements(random);
  for (const char* limit : {"0", "1", "7", R"({"skip":30,"count":5})", R"({"skip":190})", "500"}) {
    const auto resultWith = [&](std::string_view between) {
      return inOneGo(mapperOfSteps(concat({R"({"sort":[{"by":"n","order":"desc"},"k"]},)", between,
                                           R"({"limit":)", limit, "}"})),
                     document);
    };
    CHECK_MESSAGE(resultWith("") == resultWith(R"({"filter":true},)"), std::string(limit));
  }
}

}  // namespace
}  // namespace fieldwright::testing
