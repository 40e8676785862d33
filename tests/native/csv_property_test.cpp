#include <doctest.h>

#include <algorithm>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "fieldwright/fieldwright.hpp"
#include "json/json.hpp"

namespace fieldwright {
namespace {

using namespace std::string_view_literals;
using Pieces = std::vector<std::string_view>;

const Pieces kAwkwardText = {
    ",", ";", "\t", "|", "\"",     "\"\"",   "\n",   "\r", "\r\n", " ",
    "a", "7", "\\", "é", "\uFEFF", "\u00A0", "sep=", "😀",  "=",    "fifteen letters"};

std::string randomText(std::mt19937& random, const Pieces& pieces, unsigned mostPieces) {
  std::string text;
  for (auto count = random() % (mostPieces + 1); count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

/// NDJSON records that all have the same text fields.
std::string randomTable(std::mt19937& random) {
  std::set<std::string> names;
  for (const auto width = 1 + random() % 4; names.size() < width;)
    names.insert(randomText(random, kAwkwardText, 2));
  std::string table;
  for (auto rows = 1 + random() % 4; rows > 0; --rows) {
    std::string fields;
    for (const std::string& name : names)
      fields += "," + quoteJson(name) + ":" + quoteJson(randomText(random, kAwkwardText, 3));
    table += "{" + fields.substr(1) + "}\n";
  }
  return table;
}

/// The output, then each reject with its source and place, then the error if there is one.
std::string runInChunks(const Mapper& mapper, std::string_view input, std::size_t chunkSize) {
  std::string output;
  std::string faults;
  Run run = mapper.start({.keepGoing = true});
  const auto drain = [&] {
    output += run.output();
    for (const Event& event : run.events()) faults += event.text + Error({event.diagnostic}).what();
  };
  try {
    for (Run::State state = Run::State::NeedsInput; state != Run::State::Done; drain()) {
      if (state == Run::State::NeedsInput && input.empty()) {
        run.endDocument();
      } else if (state == Run::State::NeedsInput) {
        run.write(input.substr(0, chunkSize));
        input.remove_prefix(std::min(chunkSize, input.size()));
      }
      state = run.advance();
    }
  } catch (const Error& error) {
    drain();
    faults += error.what();
  }
  return output + faults;
}

void checkChunking(std::string_view mapping, std::string_view start, const Pieces& pieces) {
  const Mapper mapper = Mapper::compile(mapping);
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    const std::string input = std::string(start) + randomText(random, pieces, 30);
    CAPTURE(mapping);
    CAPTURE(quoteJson(input));
    const std::string whole = runInChunks(mapper, input, input.size());
    REQUIRE(runInChunks(mapper, input, 1) == whole);
    REQUIRE(runInChunks(mapper, input, 2 + random() % 20) == whole);
  }
}

TEST_CASE("csv: what the writer writes, the reader reads back") {
  const Mapper reader = Mapper::compile(R"({"input":{"format":"csv"},"steps":[]})");
  std::mt19937 random(1);
  for (const std::string options : {R"("delimiter":",")", R"("delimiter":";","newline":"\r\n","bom":true)",
                                    R"("delimiter":"\t")", R"("delimiter":"|","newline":"\r")"}) {
    const Mapper writer =
        Mapper::compile(R"({"steps":[],"output":{"format":"csv","guardFormulas":false,)" + options + "}}");
    for (int round = 0; round < 500; ++round) {
      const std::string table = randomTable(random);
      const std::string csv = writer.run(table).output;
      CAPTURE(quoteJson(csv));
      REQUIRE(runInChunks(reader, csv, 1 + random() % 64) == table);
    }
  }
}

TEST_CASE("csv: chunk boundaries change no record, reject or error") {
  checkChunking(R"({"input":{"format":"csv"},"steps":[]})", "", kAwkwardText);
  checkChunking(R"({"input":{"format":"csv"},"steps":[]})", "a,b\r\n", kAwkwardText);
  checkChunking(R"({"input":{"format":"csv","skipRows":2,"columns":["a","b"]},"steps":[]})", "",
                kAwkwardText);
}

TEST_CASE("csv: chunk boundaries change no decoded text or fault") {
  checkChunking(R"({"input":{"format":"csv"},"steps":[]})", "\xFF\xFEn\0\n\0"sv,
                {"x\0"sv, "\n\0"sv, "\r\0"sv, "\xAC\x20", "\x3D\xD8\x00\xDE"sv, "\x3D\xD8"});
  checkChunking(R"({"input":{"format":"csv","encoding":"shift_jis"},"steps":[]})", "n\n",
                {"x", "\n", "\r\n", "\x95\x5C", "\x82\xA0", "\x95"});
  checkChunking(R"({"input":{"format":"csv"},"steps":[]})", "",
                {"x", "\n", "\xEF\xBB\xBF", "\xEF", "é", "é\n"});
}

}  // namespace
}  // namespace fieldwright
