#include "targets/archive.hpp"

#include <cstdint>

#include "base/failure.hpp"

namespace fieldwright::fuzzing {
namespace {

std::string littleEndian(std::uint64_t number, int size) {
  std::string bytes;
  for (; size > 0; --size, number >>= 8) bytes += static_cast<char>(number & 0xFF);
  return bytes;
}

std::uint32_t zipChecksum(std::string_view bytes) {
  std::uint32_t remainder = UINT32_MAX;
  for (const char byte : bytes) {
    remainder ^= static_cast<std::uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) remainder = remainder >> 1 ^ ((remainder & 1) != 0 ? 0xEDB88320 : 0);
  }
  return ~remainder;
}

}  // namespace

std::string zipOf(const std::vector<std::pair<std::string_view, std::string>>& files) {
  std::string entries;
  std::string directory;
  for (const auto& [name, content] : files) {
    const std::string size = littleEndian(content.size(), 4);
    const std::string header = concat({littleEndian(20, 10), littleEndian(zipChecksum(content), 4), size,
                                       size, littleEndian(name.size(), 4)});
    directory += concat(
        {"PK\1\2", littleEndian(20, 2), header, littleEndian(0, 10), littleEndian(entries.size(), 4), name});
    entries += concat({"PK\3\4", header, name, content});
  }
  const std::string count = littleEndian(files.size(), 2);
  return concat({entries, directory, "PK\5\6", littleEndian(0, 4), count, count,
                 littleEndian(directory.size(), 4), littleEndian(entries.size(), 4), littleEndian(0, 2)});
}

std::string workbookOf(const WorkbookParts& parts) {
  constexpr std::string_view kOneSheet = R"(<sheets><sheet name="Data" r:id="rId1"/></sheets>)";
  return zipOf({
      {"xl/workbook.xml",
       concat({"<workbook>", parts.workbook.empty() ? kOneSheet : parts.workbook, "</workbook>"})},
      {"xl/_rels/workbook.xml.rels",
       R"(<Relationships><Relationship Id="rId1" Type="x/worksheet" Target="sheet.xml"/></Relationships>)"},
      {"xl/sheet.xml", concat({"<worksheet>", parts.sheet, "</worksheet>"})},
      {"xl/sharedStrings.xml", concat({"<sst>", parts.strings, "</sst>"})},
      {"xl/styles.xml", concat({"<styleSheet>", parts.styles, "</styleSheet>"})},
  });
}

}  // namespace fieldwright::fuzzing
