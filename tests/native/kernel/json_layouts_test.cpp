// JSON records are read by the layouts of earlier ones, with the same results and faults as by their tokens.
#include <doctest/doctest.h>

#include <random>
#include <string>

#include "base/input_buffer.hpp"
#include "json/json.hpp"
#include "json/layout_reader.hpp"
#include "json/parser.hpp"
#include "support/pieces.hpp"

namespace fieldwright::testing {
namespace {

constexpr std::uint64_t kDepth = 4;

class Records {
 public:
  explicit Records(std::uint32_t seed) : random_(seed) {}

  std::string object(int depth) {
    std::string json = "{";
    for (const char* key :
         {"id", "a", "b", "é", "", "a key that is longer than two blocks are", "b", "\\u0061"}) {
      // The last two repeat a key.
      const bool repeats = key[0] == '\\' || (key[0] == 'b' && json.find("\"b\"") != std::string::npos);
      if (below(repeats ? 40 : 4) >= (repeats ? 1U : 3U)) continue;
      json += concat({json.size() > 1 ? "," : "", space, "\"", key, "\":", space, value(depth)});
    }
    return concat({json, space, "}"});
  }

  std::size_t below(std::size_t count) { return random_() % count; }

  const char* space = "";

 private:
  std::string value(int depth) {
    static constexpr const char* kScalars[] = {"0",
                                               "-12",
                                               "3.50",
                                               "-0.0",
                                               "1e5",
                                               "2.5E-3",
                                               "123456789012345678901234567890.12345",
                                               "null",
                                               "true",
                                               "false",
                                               R"("")",
                                               R"("text")",
                                               R"("a text that is longer than two blocks are")",
                                               R"("é😀")",
                                               R"("\"\\\u00e9\ud83d")",
                                               R"("},{\"id\":")"};
    if (depth == 0 || below(4) > 0) return kScalars[below(std::size(kScalars))];
    if (below(2) == 0) return object(depth - 1);
    std::string json = "[";
    for (std::size_t count = below(4); count > 0; --count)
      json += concat({space, value(depth - 1), count > 1 ? "," : space});
    return json + "]";
  }

  std::mt19937 random_;
};

/// The text that was read, and its JSON; empty if the record was not taken.
std::string readBy(JsonLayoutReader* layouts, const std::string& record) {
  // What lies past the end could complete a record that is cut short.
  const std::string padded = record + std::string(InputBuffer::kPadding, record.size() % 2 == 0 ? '}' : '"');
  const std::string_view text(padded.data(), record.size());
  Arena arena;
  Value value;
  if (layouts == nullptr)
    return JsonParser().parseAll(text, arena, Projection::everything(), kDepth, value)
               ? record + toJson(value, 1)
               : "";
  const char* end = layouts->read(text, arena, kDepth, value);
  return end == nullptr ? "" : std::string(text.data(), end) + toJson(value, 1);
}

TEST_CASE("a layout takes nothing that the parser refuses, whichever byte is changed") {
  const Projection nothing;
  for (const Projection* projection : {&Projection::everything(), &nothing}) {
    for (
        const std::string record :
        {R"({"id":-10.25,"a":[1,true,{"b":null},[]],"c":"xé\n","d":{},"e":0,"f":false,"g":[[[1e3]]]})",
         R"({ "id": 7, "a": [ "a text that is longer than two blocks are", 2 ], "a key that is just as long as that text": {} })"}) {
      const auto afterRecord = [&](const std::string& next) {
        JsonLayoutReader layouts(*projection);
        readBy(&layouts, record);
        return readBy(&layouts, next);
      };
      CHECK(afterRecord(record) == readBy(nullptr, record));
      CHECK(afterRecord(record) != "");
      for (std::size_t at = 1; at < record.size(); ++at) {
        CHECK(afterRecord(record.substr(0, at)) == "");
        for (const char byte : std::string_view("\0\t \"\\,:{}[]01.-+en\x80\xC3", 20)) {
          for (const std::size_t replaced : {0, 1}) {
            const std::string changed = std::string(record).replace(at, replaced, 1, byte);
            const std::string read = afterRecord(changed);
            if (read.empty()) continue;
            // It stops where the first object closes.
            bool isParsed = false;
            for (std::size_t size = changed.size(); size > 1 && !isParsed; --size)
              isParsed = read == readBy(nullptr, changed.substr(0, size));
            CHECK_MESSAGE(isParsed, changed);
          }
        }
      }
    }
  }
}

TEST_CASE("keys that never recur are given up on, and what was learnt still serves") {
  JsonLayoutReader layouts(Projection::everything());
  const auto takes = [&](int number) {
    return !readBy(&layouts, concat({R"({"k)", std::to_string(number), R"(":1})"})).empty();
  };
  int taken = 0;
  for (int number = 0; number < 1000; ++number) taken += takes(number) ? 1 : 0;
  CHECK(taken == 64);
  CHECK(takes(0));
}

TEST_CASE("records give the same by layouts as by tokens, also where some are damaged") {
  constexpr const char* kRests[] = {
      R"("steps":[{"select":{"id":"id","x":"a[0].b[*]","y":"b"}}])",
      R"("steps":[{"rename":{"id":"key"}},{"remove":["a.b"]},{"set":{"c":1}}])",
      R"("steps":[{"select":{"all":"$..b"}}])",
      R"("output":{"format":"json","indent":1})",
      R"("steps":[{"set":{"id":1}}],"output":{"format":"json","preserve":true})",
  };
  Records records(3);
  for (int round = 0; round < 60; ++round) {
    const bool isList = round % 3 == 0;
    records.space = std::array{"", "", " ", isList ? "\n\t" : "\t"}[round % 4];
    std::string document;
    for (int number = 0; number < 40; ++number) {
      std::string record = records.object(3);
      if (!isList && records.below(30) == 0)
        record[records.below(record.size())] = "\n\"1}"[records.below(4)];
      document += concat({!isList ? "" : number == 0 ? "[" : ",", record, round % 2 == 0 ? "\n" : "\r\n"});
    }
    if (isList) document += "]";
    for (const std::string_view rest : kRests) {
      const bool asLines = round % 3 == 1 && rest.find("preserve") == std::string_view::npos;
      const Mapper mapper =
          Mapper::compile(concat({R"({"input":{"format":")", asLines ? "ndjson" : "json", "\"},", rest, "}"}),
                          {round % 5 == 0 ? R"({"limits":{"depth":3,"recordBytes":400}})" : "{}"});
      INFO(mapper.mapping(), "\n", document);
      const std::string byTokens = inOneGo(mapper, document, Projecting::AlwaysWithoutLayouts);
      CHECK(inOneGo(mapper, document, Projecting::Always) == byTokens);
      // After a record that does not fit, the rest of its chunk is read by tokens.
      CHECK(inChunks(mapper, document, 150, Projecting::Always) == byTokens);
    }
  }
}

}  // namespace
}  // namespace fieldwright::testing
