#include <doctest.h>

#include <string>
#include <string_view>

#include "base/failure.hpp"
#include "fieldwright/fieldwright.hpp"
#include "json/json.hpp"
#include "targets/archive.hpp"

namespace fieldwright {
namespace {

using fuzzing::workbookOf;

/// A line for each record, then the rejects and the warnings; or else the error.
std::string readWorkbook(std::string_view archive, std::string_view options = "", std::string_view steps = "",
                         std::string_view limits = "{}") {
  try {
    const Mapper mapper = Mapper::compile(concat({R"({"input":{"format":"xlsx")", options.empty() ? "" : ",",
                                                  options, R"(},"steps":[)", steps, "]}"}),
                                          {concat({R"({"limits":)", limits, "}"})});
    Run run = mapper.start({.keepGoing = true});
    std::string records;
    std::string remarks;
    run.advance();
    run.write(archive);
    run.endDocument();
    for (Run::State state = Run::State::Paused; state != Run::State::Done;) {
      state = run.advance();
      records += run.output();
      for (const Event& event : run.events())
        remarks += concat({event.text, ": ", Error({event.diagnostic}).what(), "\n"});
    }
    return records + remarks + Error(run.summary().warnings).what();
  } catch (const Error& error) {
    return error.what();
  }
}

#define CHECK_SAYS(outcome, words)                              \
  do {                                                          \
    const std::string said = outcome;                           \
    CHECK_MESSAGE(said.find(words) != std::string::npos, said); \
  } while (false)

/// Rows are parted by `|` and cells by `,`.
std::string sheetOf(std::string_view table) {
  std::string xml = "<sheetData>";
  while (!table.empty()) {
    xml += "<row>";
    for (std::string_view row = takeUntil(table, "|"); !row.empty();)
      xml += concat({R"(<c t="inlineStr"><is><t>)", takeUntil(row, ","), "</t></is></c>"});
    xml += "</row>";
  }
  return xml + "</sheetData>";
}

std::string readTable(std::string_view table, std::string_view options = "", std::string_view steps = "") {
  return readWorkbook(workbookOf({sheetOf(table)}), options, steps);
}

/// The text of a cell whose style has that format: a code, or the number of a built-in one.
std::string cellText(std::string_view attributes, std::string_view content, std::string_view format = "0",
                     std::string_view workbook = "", std::string_view options = R"("columns":["v","end"])") {
  const bool builtIn = format.size() <= 2 && format.find_first_not_of("0123456789") == std::string_view::npos;
  const std::string styles =
      concat({R"(<numFmts><numFmt numFmtId="164" formatCode=')", format,
              R"('/></numFmts><cellXfs><xf/><xf numFmtId=")", builtIn ? format : "164", R"("/></cellXfs>)"});
  const auto read = [&](std::string_view before) {
    const std::string sheet = concat({"<sheetData><row>", before, R"(<c s="1")", attributes, ">", content,
                                      "</c><c><v>1</v></c></row></sheetData>"});
    return readWorkbook(workbookOf({sheet, "", styles, workbook}), options);
  };
  const std::string record = read("");
  // After a space, the XML scanner reads the cell.
  CHECK(read(" ") == record);
  if (!record.ends_with("}\n")) return record;
  Arena arena;
  return std::string(parseJson(arena, record, 4).field("v").asText());
}

std::string numberText(std::string_view stored, std::string_view format = "0",
                       std::string_view workbook = "") {
  return cellText("", concat({"<v>", stored, "</v>"}), format, workbook);
}

TEST_CASE("xlsx: numbers") {
  CHECK(numberText("0") == "0");
  CHECK(numberText("-0.0") == "0");
  CHECK(numberText("1200") == "1200");
  CHECK(numberText(" 12.50\n") == "12.5");
  CHECK(numberText("-.05") == "-0.05");
  CHECK(numberText("1e3") == "1000");
  CHECK(numberText("1.5E-10") == "0.00000000015");
  CHECK(numberText("999999999999999") == "999999999999999");
  CHECK(numberText("9999999999999995") == "9999999999999995");
  CHECK(numberText("0.99999999999999989") == "1");
  CHECK(numberText("1234567890123456789") == "1234567890123456789");
  CHECK(numberText("1E+308") == "1" + std::string(308, '0'));
  CHECK(numberText("1E+99999999999") == "1E+99999999999");
  CHECK(numberText("NaN") == "NaN");
  CHECK(cellText("", "<v>-1234.5</v>", "4", "", R"("columns":["v",""],"decimalMark":",")") == "-1234,5");
}

TEST_CASE("xlsx: a format gives leading zeros, and nothing else of its look") {
  CHECK(numberText("-5", "00000") == "-00005");
  CHECK(numberText("0.5", "000.00") == "000.5");
  CHECK(numberText("5010123", "00000\\-0000") == "005010123");
  CHECK(numberText("0.05", "00%") == "0.05");
  for (const char* format : {"General", "@", "#,##0.00", "[Red]0.00", "0.00E+00", R"(0 "days")", "0.0 mm",
                             "# ?/?", R"(_-* #,##0\ [$USD]_-)", R"(#\d)", "[$-409]General", "9", "44", "49"})
    CHECK_MESSAGE(numberText("5.5", format) == "5.5", std::string(format));
}

TEST_CASE("xlsx: dates and times") {
  for (const char* format :
       {"14", "17", "31", "57", "d/m/yy;@", "[$-F800]dddd\\, mmmm dd", "YYYY-MM-DD", "mmm"})
    CHECK_MESSAGE(numberText("45366", format) == "2024-03-15", std::string(format));
  CHECK(numberText("45366", "22") == "2024-03-15T00:00:00");
  CHECK(numberText("45366.75", "14") == "2024-03-15T18:00:00");
  CHECK(numberText("45366.75", "h:mm AM/PM") == "2024-03-15T18:00:00");
  CHECK(numberText("45366.354167", "22") == "2024-03-15T08:30:00");
  CHECK(numberText("45366.99999999999", "14") == "2024-03-16");
  CHECK(numberText("0.354168090277778", "hh:mm:ss.000") == "08:30:00.123");
  CHECK(numberText("0", "20") == "00:00:00");
  CHECK(numberText("-0.5", "20") == "-12:00:00");
  CHECK(numberText("1.5", "46") == "36:00:00");
  CHECK(numberText("10.25", "[hh]:mm") == "246:00:00");
  CHECK(numberText("1", "14") == "1900-01-01");
  CHECK(numberText("59", "14") == "1900-02-28");
  CHECK(numberText("61", "14") == "1900-03-01");
  CHECK(numberText("-1", "14") == "1899-12-29");
  CHECK(numberText("2958465", "14") == "9999-12-31");
  CHECK(numberText("20240315", "14") == "20240315");
  constexpr std::string_view k1904 = R"(<workbookPr date1904="true"/><sheets><sheet r:id="rId1"/></sheets>)";
  CHECK(numberText("0", "14", k1904) == "1904-01-01");
  CHECK(numberText("0.5", "20", k1904) == "12:00:00");
}

TEST_CASE("xlsx: dates as strict workbooks store them") {
  const auto iso = [](std::string_view stored, std::string_view format) {
    return cellText(R"( t="d")", concat({"<v>", stored, "</v>"}), format);
  };
  CHECK(iso("2024-03-15", "0") == "2024-03-15");
  CHECK(iso("2024-03-15T00:00:00.000Z", "14") == "2024-03-15");
  CHECK(iso("2024-03-15T23:59:59.99999999742825", "22") == "2024-03-16T00:00:00");
  CHECK(iso("08:30:00.000", "20") == "08:30:00");
  CHECK(iso("1899-12-31T08:30:00", "20") == "08:30:00");
  CHECK(iso("2024-13-45", "14") == "2024-13-45");
}

TEST_CASE("xlsx: strings") {
  const auto string = [](std::string_view runs) {
    return cellText(R"( t="inlineStr")", concat({"<is>", runs, "</is>"}));
  };
  CHECK(string("<t> a </t>") == " a ");
  CHECK(string("<t/>").empty());
  CHECK(string("<t>&lt;<![CDATA[&]]>&#233;\"]</t>") == "<&é\"]");
  CHECK(string("<r><rPr><b/></rPr><t>a</t></r>\n<r><t xml:space='preserve'> b</t></r><rPh><t>c</t></rPh>") ==
        "a b");
  CHECK(string("<t>a_x000D_\nb_x0009_</t>") == "a\r\nb\t");
  CHECK(string("<t>_x005F_x0041_ _x41_ _xD83D__xDE00_ _xD83D_</t>") == "_x0041_ _x41_ 😀 _xD83D_");
  CHECK(cellText(R"( t="str")", "<f>A</f><v> 007</v>", "14") == " 007");
  CHECK(cellText(R"( t="b")", "<v>true</v>") == "true");
  CHECK(cellText(R"( t="str")", "<f>A</f><v/>").empty());
  CHECK_SAYS(cellText("", "<f>1+1</f><v></v>"), "the formula in A1 has no saved result");
  CHECK_SAYS(cellText(R"( t="s")", "<v>0</v>"), "names a string that it lacks");
}

TEST_CASE("xlsx: a style that is there twice counts once") {
  CHECK(readWorkbook(
            workbookOf(
                {R"(<sheetData><row><c s="1"><v>45366</v></c></row></sheetData>)", "",
                 "<cellStyleXfs><xf/></cellStyleXfs><cellXfs><m:AlternateContent><m:Choice><xf/></m:Choice>"
                 R"(<m:Fallback><xf/></m:Fallback></m:AlternateContent><xf numFmtId="14"/></cellXfs>)"}),
            R"("columns":["a"])") == "{\"a\":\"2024-03-15\"}\n");
}

TEST_CASE("xlsx: the options of a table") {
  constexpr std::string_view kRecord = "{\"a\":\"1\",\"b\":\"2\"}\n";
  CHECK(readTable("||a, b | ,|1,2||") == kRecord);
  CHECK(readTable(",,a,b|,,1,2") == kRecord);
  CHECK(readTable("Title||a,b|1,2|Sum,2||End", R"("skipRows":2,"skipFooter":2)") == kRecord);
  CHECK(readTable("1,2,3|Sum", R"("columns":["a","b"],"ragged":true,"skipFooter":1)") == kRecord);
  CHECK(readTable("a,b|1,2", R"("skipFooter":5)").empty());
  CHECK(readTable("Title|A,B|1,2", R"("header":"find")", R"({"select":{"a":"a","b":"b"}})") == kRecord);
  CHECK(readTable("Title|a,b|1,2", R"("header":"find","encoding":"utf-16")") == kRecord);
  CHECK(readTable("a,b|1") == "{\"a\":\"1\",\"b\":\"\"}\n");
  CHECK(readTable("a,b|1", R"("ragged":true)") == "{\"a\":\"1\"}\n");
  CHECK(readTable("a,b,c| 1 , -", R"("trim":true,"nulls":["","-"])") ==
        "{\"a\":\"1\",\"b\":null,\"c\":null}\n");
  CHECK(readTable("Title|a,b|1,2", "", R"({"select":{"a":"a","b":"b"}})") == kRecord);
  CHECK(readTable("Title||a,b|1,2") == kRecord);
  CHECK_SAYS(readTable("Title|More||a,b|1,2", R"("skipRows":1)"), "`skipRows` to 3");
  CHECK_SAYS(readTable("a,b|1,2||3,\"4,5"),
             "3,\"\"\"4\",5: record 2, line 4, column 3: the cell C4 has a value");
  CHECK_SAYS(readTable("1,2,3", R"("columns":["a","b"])"), "`ragged: true`");
  CHECK_SAYS(readTable("a,b|1,2|Total,2"), "line 3, column 1, at /output: the row looks like a total");
  CHECK_SAYS(readTable("a,a|1,2"), "duplicate");
}

TEST_CASE("xlsx: merges are found wherever the pieces of a sheet are cut") {
  const std::string rows = sheetOf("a,b|x,1|,2");
  constexpr std::string_view kMerge = R"(<mergeCells><mergeCell ref="A2:A3"/></mergeCells>)";
  const std::size_t start = 128 * 1024 - rows.size() - kMerge.size() - 20;
  for (std::size_t spaces = start; spaces < start + kMerge.size() + 20; spaces += 7) {
    CHECK(readWorkbook(workbookOf({concat({rows, std::string(spaces, ' '), kMerge})})) ==
          "{\"a\":\"x\",\"b\":\"1\"}\n{\"a\":\"x\",\"b\":\"2\"}\n");
  }
  CHECK_SAYS(readWorkbook(workbookOf(
                 {concat({sheetOf("a,b|x,1|y,2|,3"),
                          R"(<mergeCells><mergeCell ref="A2:A4"/><mergeCell ref="A3:A4"/></mergeCells>)"})})),
             "overlap at A3");
}

TEST_CASE("xlsx: a merge that began before the first blank cell still fills it") {
  // LibreOffice can keep the values that a merge covers.
  const std::string sheet =
      concat({sheetOf("a,b|v,p|w,q|x,r|y,s|,t|,u"),
              R"(<mergeCells><mergeCell ref="B2:B3"/><mergeCell ref="A4:A6"/></mergeCells>)"});
  CHECK(readWorkbook(workbookOf({sheet}), "", R"({"select":{"c":"a & b"}})") ==
        "{\"c\":\"vp\"}\n{\"c\":\"wq\"}\n{\"c\":\"xr\"}\n{\"c\":\"ys\"}\n{\"c\":\"xt\"}\n{\"c\":\"u\"}\n");
}

TEST_CASE("xlsx: a hidden row counts as filtered, also under verbatim") {
  const std::string workbook = workbookOf({R"(<sheetData><row><c><v>1</v></c></row>)"
                                           R"(<row hidden="1"><c><v>2</v></c></row></sheetData>)"});
  for (const std::string_view verbatim : {"false", "true"}) {
    const Mapper mapper = Mapper::compile(concat(
        {R"({"input":{"format":"xlsx","columns":["a"],"skipHidden":true,"verbatim":)", verbatim, "}}"}));
    const Counts counts = mapper.run(workbook).summary.counts;
    CHECK(counts.written == 1);
    CHECK(counts.filtered == 1);
  }
}

TEST_CASE("xlsx: a row whose tag is like the last one's is read as the scanner would read it") {
  const auto read = [](std::string_view between, std::string_view last) {
    std::string sheet = "<sheetData>";
    for (const std::string_view tag :
         Parts{R"(r="1" ht="9">)", R"(r="2" ht="9">)", R"(r="7" ht="9">)", R"(r="" ht="9">)",
               R"(r="9" hidden="1">)", R"(r="10" hidden="1">)", R"(r="11">)", R"(ht="9" r="12">)",
               R"(r="13">)", last})
      sheet += concat({between, "<row ", tag, "<c><v>", std::to_string(tag.size()), "</v></c></row>"});
    return readWorkbook(workbookOf({sheet + "</sheetData>"}), R"("columns":["a"],"skipHidden":true)",
                        R"({"require":"a == '7'"})");
  };
  for (const char* last : {R"(r="14">)", R"(r="&#49;5">)", R"(r="1<4">)", R"(r="14" r="15">)"})
    CHECK(read("", last) == read(" ", last));
  CHECK_SAYS(read("", R"(r="14">)"), "line 8");
}

TEST_CASE("xlsx: a number that is copied is what its digits would give") {
  for (const char* stored :
       {"7", "-7", "0.5", "-0.25", "120", "123456789012345", "1234567.1234567", "0.1234567890123"})
    CHECK(numberText(stored) == numberText(concat({stored, "E0"})));
  CHECK(cellText("", "<v>1.5</v>", "0", "", R"("columns":["v",""],"decimalMark":",")") == "1,5");
}

TEST_CASE("xlsx: choosing a sheet") {
  const std::string workbook =
      workbookOf({sheetOf("a|1"), "", "",
                  R"(<sheets><sheet name="Chart" r:id="rId9"/><sheet name="2024" r:id="rId1"/></sheets>)"});
  for (const char* options : {"", R"("sheet":2)", R"("sheet":"2024")"})
    CHECK(readWorkbook(workbook, options) == "{\"a\":\"1\"}\n");
  CHECK_SAYS(readWorkbook(workbook, R"("sheet":"chart")"), "has no cells");
  CHECK_SAYS(readWorkbook(workbook, R"("sheet":"June")"), "The choices are: Chart, 2024.");
  CHECK_SAYS(readWorkbook(workbook, R"("sheet":2024)"), "must be in quotes");
  CHECK_SAYS(readWorkbook(workbook, R"("sheet":0)"), "numbered from 1");
}

TEST_CASE("xlsx: what is no sound workbook is refused as what it is") {
  using namespace std::string_view_literals;
  const std::string sound = workbookOf({sheetOf("a|needle")});
  std::string changed = sound;
  changed[changed.find("needle")] = 'N';
  CHECK_SAYS(readWorkbook(changed), "checksum");
  CHECK_SAYS(readWorkbook(sound.substr(0, sound.size() - 30)), "cut short");
  CHECK_SAYS(readWorkbook(workbookOf({"<sheetData><row></sheetData>"})),
             "damaged: in xl/sheet.xml, expected </row>");
  CHECK_SAYS(readWorkbook(workbookOf({R"(<sheetData><row><c r="XFE1"/></row></sheetData>)"})),
             "past column XFD");
  CHECK_SAYS(readWorkbook(""), "empty");
  CHECK_SAYS(readWorkbook("a,b\n1,2\n"), "set the input's `format`");
  CHECK_SAYS(readWorkbook(fuzzing::zipOf({{"content.xml", "<a/>"}})), ".ods");
  CHECK_SAYS(readWorkbook(fuzzing::zipOf({{"a.csv", "a"}})), "a zip archive, not");
  CHECK_SAYS(readWorkbook("\xD0\xCF\x11\xE0 E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e\0"sv),
             "encrypted");
}

TEST_CASE("xlsx: limits") {
  const std::string workbook = workbookOf({sheetOf("a|" + std::string(100, 'x'))});
  const auto within = [&](std::string_view limit, std::size_t bytes) {
    return readWorkbook(workbook, "", R"x({"select":{"n":"length(a)"}})x",
                        concat({"{\"", limit, "\":", std::to_string(bytes), "}"}));
  };
  CHECK(within("recordBytes", 100) == "{\"n\":100}\n");
  CHECK_SAYS(within("recordBytes", 99), "limit_record_bytes");
  CHECK(within("heldBytes", workbook.size() + 500) == "{\"n\":100}\n");
  CHECK_SAYS(within("heldBytes", workbook.size() - 1), "limit_held_bytes");
}

}  // namespace
}  // namespace fieldwright
