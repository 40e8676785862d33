// Mapping a document in pieces, as threads do, and comparing that with one run.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "engine/source.hpp"
#include "fieldwright/fieldwright.hpp"

namespace fieldwright::testing {

/// All that one run gives its caller, as text.
std::string inOneGo(const Mapper& mapper, std::string_view document,
                    Projecting projecting = Projecting::AfterFirstRecords);

/// The same for a document that arrives `size` bytes at a time.
std::string inChunks(const Mapper& mapper, std::string_view document, std::size_t size,
                     Projecting projecting);

/// Asserts that pieces of the document's second half give the same. Returns how many pieces were taken.
std::size_t checkInPieces(const Mapper& mapper, std::string_view document, std::size_t pieceSize);

}  // namespace fieldwright::testing
