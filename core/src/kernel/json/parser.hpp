#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "base/buffer.hpp"
#include "json/layout_reader.hpp"
#include "json/structural_index.hpp"
#include "value/projection.hpp"
#include "value/value.hpp"

namespace fieldwright {

/// Validates every token of a text, and makes values of only those that a projection asks for. It says
/// whether a value is good; `findJsonFault` says what is wrong with one that is not.
class JsonParser {
 public:
  /// Finds the tokens of a text that may hold many values; the byte after it must be readable.
  /// False if it has no token, or a fault in its encoding or strings.
  bool index(std::string_view text);
  /// Drops the tokens, as their text is about to move.
  void forget() { token_ = lastToken_ = nullptr; }

  [[nodiscard]] bool atEnd() const { return token_ >= lastToken_; }
  /// The next token's first byte, or the end of the text.
  [[nodiscard]] const char* peek() const { return text_ + *token_; }
  /// Skips the tokens before `at`; true if one starts there.
  bool seek(const char* at);

  /// Reads the next value. After a failure the tokens are forgotten.
  bool parse(Arena& arena, const Projection& projection, std::uint64_t depthLimit, Value& value);
  /// Reads a whole text that must be one value.
  bool parseAll(std::string_view text, Arena& arena, const Projection& projection, std::uint64_t depthLimit,
                Value& value);
  /// Tries to read the value that starts `text` by the layouts of earlier ones, with no need of tokens. The
  /// text must be an InputBuffer's, and the projection always the same.
  [[gnu::always_inline]] bool parseByLayout(std::string_view text, Arena& arena, const Projection& projection,
                                            std::uint64_t depthLimit, Value& value) {
    if (!projection.settled || (text[0] != '{' && text[0] != '[')) return false;
    if (!layouts_) startLayouts(projection);
    const char* end = layouts_->read(text, arena, depthLimit, value);
    if (end == nullptr) return false;
    repeatedKey = {};
    source_ = between(text.data(), end);
    return true;
  }
  /// The text of the value just read.
  [[nodiscard]] std::string_view source() const { return source_; }
  /// A key that came twice in an object whose members were just read; missing if none did.
  Value repeatedKey;

 private:
  /// What a container's text is like, gathered from its parts.
  struct Shape {
    std::uint32_t height = 0;
    /// The lowest byte before any token inside; above a space if the text is compact.
    std::uint8_t lowestBefore = 0xFF;
  };
  /// What becomes of the members that the projection lacks.
  enum class Rest : std::uint8_t { Dropped, Verbatim, Read };
  /// What is wanted of a value.
  struct Wanted {
    /// Null if its inside is not looked at.
    const Projection* projection;
    Rest rest;
    std::uint32_t depthLeft;
  };
  /// What is known of the object being read.
  struct Progress {
    /// The first token after the last member that was wanted.
    const std::uint32_t* unwanted;
    /// A bit for each of the projection's children that has come.
    std::uint64_t seen = 0;
    bool mayRepeat = false;

    void note(std::size_t child) {
      const std::uint64_t bit = std::uint64_t{1} << (child % 64);
      mayRepeat |= (seen & bit) != 0;
      seen |= bit;
    }
  };

  void startLayouts(const Projection& projection);
  bool readValue(Wanted wanted, Shape& outer, Value& value);
  bool readContainer(Wanted wanted, Shape& outer, Value& value);
  [[nodiscard, gnu::noinline]] std::size_t countItemsLeft() const;
  bool readItems(Wanted wanted, Shape& shape, SourceContainer& container);
  bool readMembers(Wanted wanted, Shape& shape, SourceContainer& container);
  template <bool kAll>
  [[gnu::noinline]] void readUsualMembers(const Wanted& wanted, Shape& shape, Progress& progress);
  void pushVerbatim(const std::uint32_t* first, const std::uint32_t* separator, const Shape& shape);
  bool passContainer(std::uint32_t depthLeft, Shape& outer);
  bool skipContainer(std::uint32_t depthLeft, Shape& shape);
  Value stringBetween(const char* opening, const char* next);
  [[gnu::noinline]] Value stringAfterBackslash(std::string_view inside);
  char takeToken(Shape& shape);
  template <typename... Values>
  void push(const Values&... values);
  [[gnu::noinline]] void foldRepeatedKeys(Member* members, const Wanted& wanted, SourceContainer& container);

  StructuralIndex index_;
  std::unique_ptr<JsonLayoutReader> layouts_;
  const char* text_ = nullptr;
  const char* textEnd_ = nullptr;
  const char* nextBackslash_ = nullptr;
  const std::uint32_t* token_ = nullptr;
  const std::uint32_t* lastToken_ = nullptr;
  Arena* arena_ = nullptr;
  /// The children of the containers that are still open.
  Buffer open_;
  std::string_view source_;
  /// How often a key that the mapping reads has come twice.
  std::uint32_t folds_ = 0;
  bool unabridged_ = false;
};

}  // namespace fieldwright
