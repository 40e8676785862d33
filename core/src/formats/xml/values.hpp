// Turns an element's markup into a value, through pugixml's tree.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "formats/xml/options.hpp"

namespace fieldwright {

/// One element's markup, and what the scanner knew of it that a tree would not show.
struct XmlFragment {
  struct Element {
    /// Offsets in `markup` of what stands between its tags.
    std::size_t innerStart;
    std::size_t innerEnd;
    std::size_t nameSize;
    const XmlRenaming* renaming;
    /// Its attributes and child elements in `markup`.
    std::uint32_t fields;
    /// In the document: those that the mapping does not read are not in `markup`.
    bool hasChildElements;
    bool nil;
  };
  Buffer markup;
  /// These two are in document order. The second is only filled if the mapping renames.
  std::vector<Element> elements;
  std::vector<const XmlRenaming*> attributeRenamings;
};

/// A record is an object even if its element has only text.
enum class XmlRole : std::uint8_t { Record, Field };

Value xmlValueOf(Workspace& workspace, const XmlFragment& fragment, const KeyIndex& lists, XmlRole role);

}  // namespace fieldwright
