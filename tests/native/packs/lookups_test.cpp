// References that wait, against the same references given whole.
#include <doctest/doctest.h>

#include <map>
#include <random>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/failure.hpp"
#include "fieldwright/fieldwright.hpp"
#include "json/json.hpp"

namespace fieldwright {
namespace {

/// The lines of a reference, by their key as JSON.
using AccountLines = std::map<std::string, std::string>;

std::string accountId(std::size_t number) {
  return concat({"\"k", std::to_string(number), "\""});
}

/// Every seventh key has no record, and every eleventh has two.
AccountLines accountLines(std::size_t count) {
  AccountLines lines;
  for (std::size_t number = 0; number < count; ++number) {
    if (number % 7 == 6) continue;
    const std::string line =
        concat({R"({"id":)", accountId(number), R"(,"boss":)", accountId(number * 5 % count), R"(,"n":)",
                std::to_string(number), ".50}\n"});
    lines[accountId(number)] = number % 11 == 10 ? line + line : line;
  }
  return lines;
}

struct LookupTrial {
  std::string mapping;
  std::string input;
  AccountLines accounts;
  std::string options;
  std::size_t chunk = SIZE_MAX;
  bool keepGoing = true;
  /// It asks at the end of each chunk.
  bool impatient = false;
};

struct LookupOutcome {
  /// Output, events and summary.
  std::string told;
  std::string functionCalls;
  std::size_t lookups = 0;
  std::size_t repeatedKeys = 0;
};

void answerLookup(Run& run, const AccountLines& accounts, std::set<std::string>& asked,
                  LookupOutcome& outcome) {
  Arena arena;
  const Value keys = parseJson(arena, run.lookup().keys, 8);
  REQUIRE(keys.items().size() <= 1000);
  // One that was not asked for must do no harm.
  std::string lines = accounts.begin()->second;
  for (const Value& item : keys.items()) {
    const std::string key = toJson(item);
    outcome.repeatedKeys += asked.insert(key).second ? 0 : 1;
    const auto found = accounts.find(key);
    if (found != accounts.end() && found != accounts.begin()) lines.insert(0, found->second);
  }
  ++outcome.lookups;
  run.answer({.document = lines});
}

LookupOutcome runTrial(const LookupTrial& trial, bool waits) {
  LookupOutcome outcome;
  std::map<std::string, std::string> calls;
  const auto logged = [&calls](const char* name, bool counts) {
    return Function{name, [&calls, name, counts](std::span<const std::string> arguments) {
                      std::string& log = calls[name] += arguments[0];
                      if (arguments[0] == "\"k3\"") throw std::runtime_error("not that one");
                      return counts ? std::to_string(log.size()) : arguments[0];
                    }};
  };
  std::string whole;
  for (const auto& [key, line] : trial.accounts) whole += line;
  const Mapper mapper = Mapper::compile(trial.mapping, {trial.options,
                                                        {logged("same", false), logged("tally", true)},
                                                        {{.name = "r", .document = whole, .waits = waits}}});
  Run run =
      mapper.start({.seed = 1, .keepGoing = trial.keepGoing, .reportLogs = true, .answersLookups = true});
  std::string_view rest = trial.input;
  std::string output;
  std::set<std::string> asked;
  const auto takeResults = [&] {
    output += run.output();
    for (const Event& event : run.events())
      outcome.told += concat({event.text, " ", Error({event.diagnostic}).what(), "\n"});
  };
  try {
    for (Run::State state = Run::State::NeedsInput; state != Run::State::Done; takeResults()) {
      if (state == Run::State::NeedsLookup) {
        answerLookup(run, trial.accounts, asked, outcome);
      } else if (state == Run::State::NeedsInput && trial.impatient && run.gathersKeys()) {
        run.askNow();
      } else if (state == Run::State::NeedsInput) {
        run.write(rest.substr(0, trial.chunk));
        rest.remove_prefix(std::min(rest.size(), trial.chunk));
        if (rest.empty()) run.endDocument();
      }
      state = run.advance();
    }
    const Summary summary = run.summary();
    const Counts& counts = summary.counts;
    for (const std::uint64_t count : {counts.read, counts.written, counts.filtered, counts.rejected})
      outcome.told += std::to_string(count) + " ";
    outcome.told += summary.variables + Error(summary.warnings).what();
    for (const auto& [name, log] : calls) outcome.functionCalls += concat({name, log, "\n"});
  } catch (const Error& error) {
    takeResults();
    outcome.told += error.what();
  }
  outcome.told += output;
  return outcome;
}

LookupOutcome checkAgainstWhole(const LookupTrial& trial) {
  INFO(trial.mapping);
  const LookupOutcome whole = runTrial(trial, false);
  LookupOutcome waiting = runTrial(trial, true);
  CHECK(waiting.told == whole.told);
  CHECK(waiting.functionCalls == whole.functionCalls);
  return waiting;
}

std::string mappingOfSteps(std::string_view steps,
                           std::string_view sections = R"("input":{"format":"ndjson"})") {
  return concat(
      {R"({"references":{"r":{}},"variables":{"n":0,"last":"k0"},)", sections, R"(,"steps":[)", steps, "]}"});
}

std::string ordersOf(std::mt19937& random, std::size_t count, std::size_t keys) {
  std::string lines;
  for (std::size_t number = 0; number < count; ++number) {
    lines += concat({R"({"g":)", std::to_string(number / 3), R"(,"k":)", accountId(random() % keys),
                     R"(,"ks":[)", accountId(random() % keys), ",", accountId(random() % keys), "]}\n"});
  }
  return lines;
}

constexpr const char* kJoinByK = R"({"join":{"with":"r","on":"k","key":"id","into":"a"}})";

TEST_CASE("lookups give what the whole reference does, for random steps") {
  // The functions are each in one step, so that the order of their calls is certain.
  const std::vector<std::string_view> steps = {
      kJoinByK,
      R"({"join":{"with":"r","on":"a.boss","key":"id","into":"b","ifNone":"filter"}})",
      R"({"join":{"with":"r","on":"$last","key":"id","into":"c","many":true}})",
      R"({"join":{"with":"r","on":"'k' & $n","key":"id","into":"d","ifNone":"reject"}})",
      R"({"explode":"ks"},{"join":{"with":"r","on":"ks","key":"id","into":"e"}})",
      R"({"switch":[{"when":"g % 2 == 0","steps":[{"join":{"with":"r","on":"k","key":"id","into":"a"}}]},{"steps":[{"log":"k"}]}]})",
      R"({"fork":[{"steps":[{"join":{"with":"r","on":"'k' & g","key":"id","into":"f"}}]},{"steps":[]}]})",
      R"-({"set":{"k":"same(k)"}})-",
      R"-({"set":{"t":"tally($last & k)"}})-",
      R"({"let":{"n":"$n + 1"}})",
      R"({"let":{"last":"a.boss ?? k"}})",
      R"({"log":"k & $last"})",
      R"({"filter":"random() < 0.8"})",
      R"-({"set":{"u":"uuid()"}})-",
      R"({"distinct":"k"})",
      R"({"limit":{"skip":2,"count":15}})",
      R"({"require":"g % 5 != 4"})",
      R"({"sort":"k"})",
      R"-({"window":{"by":"g % 2","fields":{"k":"previous(k) ?? k","w":"runningSum(g)"}}})-",
      R"-({"window":{"by":"k","fields":{"w":"count()"}}})-",
      R"({"set":{"o":"{ k: k }"}},{"within":{"path":"o","steps":[{"join":{"with":"r","on":"k","key":"id","into":"a"}}]}})",
      R"-({"group":{"by":{"k":"k"},"fields":{"g":"sum(g)","ks":"first(ks)"}}})-",
      R"-({"group":{"by":{"g":"g"},"sorted":true,"fields":{"k":"first(k)","ks":"first(ks)"}}})-",
  };
  std::size_t compiled = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    INFO("seed ", seed);
    std::mt19937 random(seed);
    std::vector<std::string_view> left = steps;
    std::string chosen;
    for (const std::size_t count = 3 + random() % 5; steps.size() - left.size() < count;) {
      const std::size_t among = steps.size() - left.size() == 2 ? 5 : left.size();
      const auto step = left.begin() + static_cast<std::ptrdiff_t>(random() % among);
      chosen += concat({chosen.empty() ? "" : ",", *step});
      left.erase(step);
    }
    LookupTrial trial{mappingOfSteps(chosen), ordersOf(random, 12, 20) + "{bad\n" + ordersOf(random, 12, 30),
                      accountLines(30)};
    trial.chunk = 20 + random() % 400;
    trial.keepGoing = random() % 5 != 0;
    trial.impatient = random() % 2 == 0;
    try {
      (void)Mapper::compile(trial.mapping, {"", {{"same", nullptr}, {"tally", nullptr}}});
    } catch (const Error& error) {
      // A running total cannot be read after records were held.
      REQUIRE_MESSAGE(std::string_view(error.what()).find("$n") != std::string_view::npos, error.what());
      continue;
    }
    ++compiled;
    CHECK(checkAgainstWhole(trial).repeatedKeys == 0);
  }
  CHECK(compiled > 120);
}

TEST_CASE("lookups gather the keys of many records, wherever the join stands") {
  const std::string joinByK = kJoinByK;
  const std::pair<std::string, std::size_t> expectations[] = {
      {joinByK, 1},
      {joinByK + R"(,{"join":{"with":"r","on":"a.boss","key":"id","into":"b"}})", 3},
      {R"({"explode":"ks"},{"join":{"with":"r","on":"ks","key":"id","into":"e"}})", 1},
      {R"({"sort":"g"},)" + joinByK, 1},
      {R"-({"window":{"fields":{"k":"previous(k)"}}},)-" + joinByK, 1},
      {R"({"set":{"o":"[{ k: k }, { k: ks[0] }]"}},{"within":{"path":"o","steps":[)" + joinByK + "]}}", 1},
      {R"-({"group":{"by":{"k":"k"},"fields":{"n":"count()"}}},)-" + joinByK, 1},
      {R"-({"group":{"by":{"g":"g"},"sorted":true,"fields":{"c":"count()"}}},{"join":{"with":"r","on":"'k' & g","key":"id","into":"a"}})-",
       3},
      {R"({"limit":{"skip":60}},{"distinct":"k"},)" + joinByK, 1},
      {R"-({"let":{"n":"$n + 1"}},{"set":{"i":"$n"}},{"set":{"k":"same(k)"}},)-" + joinByK, 1},
      {R"-({"set":{"t":"tally($n)"}},)-" + joinByK + R"-(,{"let":{"n":"$n + (a.n ?? 0)"}})-", 1},
      {R"({"join":{"with":"r","on":"'k' & $n","key":"id","into":"a","many":true}},{"let":{"n":"$n + 1"}})",
       1},
  };
  std::mt19937 random(1);
  const std::string input = ordersOf(random, 150, 200);
  for (const auto& [steps, most] : expectations) {
    CHECK(checkAgainstWhole({mappingOfSteps(steps), input, accountLines(200), "", 500}).lookups <= most);
  }
}

TEST_CASE("lookups keep the document around their records, and the faults after them") {
  const std::string xml = R"("input":{"format":"xml","records":"/o/i"})";
  const std::string_view document =
      "<o><p>k1</p><i><k>k2</k></i> <!--x--><p>k4</p><i><k>k5</k></i><i><k>k6</k></i></o>";
  const std::string fromParent = concat({kJoinByK, R"(,{"set":{"p":"$parent.p"}})"});
  for (const std::size_t chunk : {std::size_t{3}, SIZE_MAX}) {
    for (const bool impatient : {false, true}) {
      const auto check = [&](const std::string& mapping, std::string_view input) {
        CHECK(checkAgainstWhole({mapping, std::string(input), accountLines(9), "", chunk, true, impatient})
                  .lookups > 0);
      };
      check(mappingOfSteps(fromParent, xml), document);
      check(mappingOfSteps(kJoinByK, xml), document.substr(0, document.size() - 8));
      check(mappingOfSteps(kJoinByK, xml + R"(,"output":{"format":"xml","preserve":true})"), document);
      check(mappingOfSteps(
                kJoinByK,
                R"("input":{"format":"json","records":"/o"},"output":{"format":"json","preserve":true})"),
            R"({"o": [ {"k":"k1"}, {"k":"k6"} , {"k":"k2"} ], "z": 1})");
      check(mappingOfSteps(concat({R"({"set":{"of":"$recordCount"}},)", kJoinByK})),
            "{\"k\":\"k1\"}\n{\"k\":\"k2\"}");
    }
  }
}

TEST_CASE("lookups ask for a key again only once heldBytes has made them forget it") {
  std::mt19937 random(2);
  LookupTrial trial{mappingOfSteps(kJoinByK), ordersOf(random, 600, 300), accountLines(300)};
  CHECK(checkAgainstWhole(trial).repeatedKeys == 0);
  const std::string told = runTrial(trial, false).told;
  trial.options = R"({"limits":{"heldBytes":20000}})";
  const LookupOutcome forgetful = runTrial(trial, true);
  CHECK(forgetful.told == told);
  CHECK(forgetful.repeatedKeys > 0);
}

TEST_CASE("lookups are refused by a caller that cannot answer, and end with the caller's failure") {
  const Mapper mapper =
      Mapper::compile(mappingOfSteps(kJoinByK), {.references = {{.name = "r", .waits = true}}});
  CHECK_THROWS_WITH((void)mapper.run("{}"), doctest::Contains("(misuse)"));
  Run run = mapper.start({.answersLookups = true});
  CHECK_THROWS_WITH(run.answer({}), doctest::Contains("(misuse)"));
  run.write("{}\n{\"k\":1.50}\n");
  run.endDocument();
  REQUIRE(run.advance() == Run::State::NeedsLookup);
  CHECK(run.output() == "{}\n");
  CHECK(run.lookup().keys == "[1.50]");
  run.failLookup("it is down");
  CHECK_THROWS_WITH(run.advance(),
                    "record 2, at /steps/0: the reference 'r' failed: it is down (lookup_failed)");
}

TEST_CASE("a join on one word finds what a join on that word and a constant does") {
  const std::string input =
      R"({"k":"AB"} {"k":"ab"} {"k":"A\u0042"} {"k":"a code that is longer than a block"} {"k":"E5"} {"k":"é"} {"k":""} {})";
  const std::string unique = "id,n\nAB,1\nE5,2\na code that is longer than a block,3\né,4\n";
  for (const std::string& reference : {unique, unique + "AB,5\n"}) {
    for (const char* key : {"id", "if(n == '5', text(id), id)"}) {
      const auto joined = [&](std::string_view more) {
        const Mapper mapper = Mapper::compile(
            concat(
                {R"({"references":{"r":{"format":"csv"}},"steps":[{"join":{"with":"r","into":"a","many":true,"on":["k")",
                 more, R"(],"key":[")", key, "\"", more, "]}}]}"}),
            {"{}", {}, {{"r", reference}}});
        return mapper.run(input).output;
      };
      CHECK(joined("") == joined(R"(,"true")"));
      CHECK(joined("").find(R"("n":"3")") != std::string::npos);
    }
  }
}

TEST_CASE("lookups in a whole reference need less than twice its text") {
  std::string csv = "id,name,street,city,since,amount\n";
  std::string ndjson;
  for (int row = 0; row < 5000; ++row) {
    const std::string id = std::to_string(100000 + row);
    csv += concat({id, ",Person ", id, ",12 Rue de la Paix,Lyon,2024-05-06,12.50\n"});
    ndjson +=
        concat({R"({"id":)", id, R"(,"name":"Person )", id, R"(","city":"Lyon","amount":12.50})", "\n"});
  }
  for (const auto& [format, document] : {std::pair("csv", csv), std::pair("ndjson", ndjson)}) {
    const Mapper mapper =
        Mapper::compile(concat({R"({"references":{"r":{"format":")", format, R"("}},"steps":[)", kJoinByK,
                                R"(,{"select":{"n":"a.name"}}]})"}),
                        {concat({R"({"limits":{"heldBytes":)", std::to_string(2 * document.size()), "}}"}),
                         {},
                         {{"r", document}}});
    CHECK(mapper.run(R"({"k":104999})").output == "{\"n\":\"Person 104999\"}\n");
  }
}

}  // namespace
}  // namespace fieldwright
