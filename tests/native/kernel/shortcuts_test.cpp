// Each way that a run saves effort gives what the plain way gives.
#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "api/internals.hpp"
#include "engine/diagnostics.hpp"
#include "support/pieces.hpp"
#include "support/random_mapping.hpp"
#include "tree/registry.hpp"

namespace fieldwright::testing {
namespace {

TEST_CASE("random mappings give the same with projection off and from the first record") {
  constexpr int kMappingsPerStep = 48;
  RandomMappings random(11);
  for (const StepSpec* step : Registry::instance().steps) {
    int compiled = 0;
    for (int round = 0; round < kMappingsPerStep; ++round) {
      const char* format = std::array{"ndjson", "ndjson", "xml", "json", "xml", "csv"}[round % 6];
      const std::optional<Mapper> mapper =
          random.mapperWith(*step, format, round % 5 == 0 ? "xml" : "ndjson");
      if (!mapper) continue;
      ++compiled;
      const std::string document = random.document(format, 8);
      INFO(mapper->mapping(), "\n", document);
      const std::string plain = inOneGo(*mapper, document, Projecting::Never);
      CHECK(inOneGo(*mapper, document, Projecting::Always) == plain);
      CHECK(inOneGo(*mapper, document, Projecting::AlwaysWithoutLayouts) == plain);
    }
    CHECK_MESSAGE(compiled > kMappingsPerStep / 2, "too few mappings with ", std::string(step->verb),
                  " compiled");
  }
}

TEST_CASE("random mappings give the same in pieces") {
  RandomMappings random(18);
  std::size_t taken = 0;
  for (const StepSpec* step : Registry::instance().steps) {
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
  CHECK(piecesTaken("max(text(i))") > 3);
  CHECK(piecesTaken("max('' & i)") == 0);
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

void checkAgainstPlainWay(std::string_view mapping, std::string_view options, std::string_view document) {
  INFO(std::string(mapping), " ", std::string(options));
  const Mapper mapper = Mapper::compile(mapping, {std::string(options)});
  CHECK(inOneGo(mapper, document, Projecting::Always) == inOneGo(mapper, document, Projecting::Never));
}

TEST_CASE("a last select that writes its own JSON gives what the writer would") {
  const std::string start = R"({"a":1,"b":"x"}
{}
{"a":null,"b":true}
{"a":"q\"\u00e9\n","b":-1.50}
{"b":"a text that is longer than a block, and is repeated in the output"}
{"a":2,"b":"bad"}
)";
  for (const char* last : {R"({"a":3})", R"({"a":[1,{"c":2}]})", R"({"a":1e400})"}) {
    const std::string document = concat({start, last, "\n", start});
    for (const char* fields :
         {R"("x":"a","y":"b")", R"("a key that is longer than a block":"b","é":"b","z":"b")",
          R"-("x":"a","y":"a * 1.5","z":"upper(text(b))")-", R"-("x":"b","y":"if(a == 2, float(a) / 3, a)")-",
          R"("`q\"`":"a")", R"("x.y":"a")"}) {
      for (const char* output :
           {R"("format":"ndjson")", R"("format":"json")", R"("format":"json","records":"/r")",
            R"("format":"json","indent":1)", R"("format":"json","single":true)",
            R"-("format":"json","records":"/r","tail":{"n":"count()"})-"}) {
        const std::string mapping =
            concat({R"({"steps":[{"select":{)", fields, R"(}}],"output":{)", output, "}}"});
        for (const char* limits : {"{}", R"({"recordBytes":120})", R"({"work":16})"})
          checkAgainstPlainWay(mapping, concat({R"({"limits":)", limits, "}"}), document);
      }
    }
  }
  checkAgainstPlainWay(
      R"-({"steps":[{"explode":"l"},{"switch":[{"when":"l > 1","steps":[{"select":{"x":"6 / (l - 3)"}}]}]}]})-",
      "{}", R"({"l":[1,2]} {"l":[2,1,3]} {"l":[4,0]})");
}

TEST_CASE("totals that are added at once are those that wait for the record to pass") {
  RandomMappings random(9);
  std::string document = measurements(random);
  for (const char* number :
       {"4611686018427387903", "4611686018427387903", "0.000000000000000000001", "null", "[1,2]", "2"})
    document += concat({R"({"k":"k0","i":1,"n":)", number, "}\n"});
  for (const char* before :
       {"", R"({"set":{"n":"[1, n]"}},{"explode":"n"},)", R"({"filter":"i % 3 == 1"},)"}) {
    for (const char* rest :
         {R"-("fields":{"x":"[count(), sum(n), avg(n), count(i > 9)]"})-",
          R"-("fields":{"x":"[sum(i), min(n), sum(n), collect(i)]"})-",
          R"-("fields":{"x":"[count(), max(n)]"})-", R"-("fields":{"x":"sum(n)"},"into":"all")-"}) {
      checkAgainstPlainWay(concat({R"({"steps":[)", before, R"({"group":{"by":{"k":"k"},)", rest, "}}]}"}),
                           "{}", document);
    }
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
