#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "formats/decoder.hpp"
#include "packs/xlsx/zip.hpp"
#include "packs/xml/scanner.hpp"
#include "runtime/context.hpp"

namespace fieldwright {

/// One XML file of a workbook, inflated as it is read. Writers differ in their prefixes and namespaces, so
/// names are told by their local part.
class XlsxPart {
 public:
  /// Ends the run if the part is a bomb. Afterwards it is in the root element.
  XlsxPart(Context& context, const ZipEntry& entry);

  [[nodiscard]] std::size_t depth() const { return scanner_.depth(); }
  /// Moves into the next child of the open element at that depth; false once that element has ended.
  bool nextChild(std::size_t depth);
  /// The same, for the next child of that name.
  bool nextChild(std::size_t depth, std::string_view name);

  // These three tell of the element that was just entered.
  [[nodiscard]] std::string_view startTag() const { return scanner_.markup(); }
  [[nodiscard]] bool is(std::string_view name) const;
  /// Empty if there is none.
  [[nodiscard]] std::string_view attribute(std::string_view name) const;

  // These two read to the end of the element that was just entered. The text lasts until either is next
  // called.
  std::string_view readText();
  /// A string of one or several runs, without its phonetic ones and with its escapes read.
  std::string_view readString();

  /// Between children, for a caller that knows some by their bytes.
  [[nodiscard]] std::string_view unread() const { return scanner_.unread(); }
  void pass(const char* end) { scanner_.pass(end); }

  /// Checks the rest against the archive's checksum, without reading it as XML.
  void finish();

 private:
  XmlToken nextToken();
  void refill();
  void appendText();

  std::string name_;
  Limits limits_;
  ZipReader zip_;
  InputBuffer xml_;
  Decoder decoder_;
  XmlScanner scanner_;
  Buffer text_;
};

/// Reads each `_x000D_`, which is how a workbook spells what XML cannot. Returns the text's new end.
char* readXlsxEscapes(char* begin, char* end);

}  // namespace fieldwright
