// What the texts of one field hold, and the calls that read them.
#pragma once

#include <optional>

#include "time/named_format.hpp"
#include "tools/workbench.hpp"

namespace fieldwright::tools {

struct NumberReading {
  bool amount = false;
  char decimalMark = 0;
  /// What follows every number, such as `%` or ` kg`.
  std::string_view unit;
  /// How many of the texts it reads.
  std::size_t count = 0;

  [[nodiscard]] std::string call(std::string_view argument) const;
  /// Missing if the text is no such number.
  [[nodiscard]] Value read(Workbench& bench, std::string_view text) const;
};

struct TimeReading {
  /// To try in turn.
  Texts formats;
  Language language = kEnglish;
  /// The texts lack a year, so one is put before them.
  bool yearless = false;
  std::size_t count = 0;
  /// For each text.
  std::vector<std::optional<std::int64_t>> times;

  [[nodiscard]] std::string call(std::string_view argument) const;
};

/// How much is taken for a time.
enum class Latitude : std::uint8_t {
  Evident,
  /// Numerals too, such as 45366, for a field that is known to be a time.
  Numerals,
  /// Whatever an example might bear out.
  Anything,
};

// These give the ways that differ in their results, those that read most first.
std::vector<NumberReading> numberReadings(Workbench& bench, const Texts& texts);
std::vector<TimeReading> timeReadings(Workbench& bench, const Texts& texts, Latitude latitude);

/// What a document's other fields say of its ambiguous ones.
struct Customs {
  char decimalMark = 0;
  std::string_view dateOrder;
  /// A weaker sign that days come first.
  bool european = false;
};

struct Reading {
  enum class Kind : std::uint8_t { Text, Number, Amount, Time, Boolean, Email, Url, Uuid };
  Kind kind = Kind::Text;
  /// The distinct texts, trimmed, without blanks and placeholders.
  Texts texts;
  /// Those that stand for no value, such as `n/a`.
  Texts placeholders;
  /// The ways that read most of the texts equally, the likeliest first. Codes such as 007 have one too.
  std::vector<NumberReading> numbers;
  std::vector<TimeReading> times;

  /// Tells what is beyond doubt here; then, once all fields have told, picks by what they said.
  void tell(Customs& customs) const;
  void follow(const Customs& customs);
  /// Empty if there is none.
  [[nodiscard]] std::string numberDoubt() const;
  [[nodiscard]] std::string timeDoubt() const;

 private:
  bool markIsCustomary_ = false;
};

Reading readingOf(Workbench& bench, const Texts& texts, Latitude latitude = Latitude::Evident);

/// Takes the words for yes and no of several languages.
std::optional<bool> truthOfWord(std::string_view text);

}  // namespace fieldwright::tools
