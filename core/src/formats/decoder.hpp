#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "fieldwright/fieldwright.hpp"
#include "formats/input_buffer.hpp"

namespace fieldwright {

/// Whether the core or the host can read that character set.
bool isKnownEncoding(Host& host, std::string_view encoding);

/// Moves one document's bytes into an InputBuffer as UTF-8, by its byte-order mark, the mapping's `encoding`
/// or its XML declaration. UTF-8 is written in place.
class Decoder {
 public:
  /// `encoding` is the mapping's option, or empty.
  Decoder(Host& host, InputBuffer& text, std::string_view encoding, bool readsDeclaration);

  /// Before the first bytes: they are UTF-8, whatever is declared.
  void markDecoded();
  char* reserve(std::size_t capacity);
  void commit(std::size_t size);
  /// Ends the InputBuffer too, unless there is a fault.
  void end();

  /// Set once bytes could not be decoded. The text before them is in the buffer and nothing more is added, so
  /// the engine raises this when the reader next needs input.
  [[nodiscard]] const std::optional<Diagnostic>& fault() const { return fault_; }

 private:
  Host& host_;
  InputBuffer& text_;
  std::string_view encoding_;
  bool readsDeclaration_;
  std::optional<Diagnostic> fault_;
};

}  // namespace fieldwright
