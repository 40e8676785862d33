// The pieces that a text may be made of: parts of fields, and numbers and times in other spellings.
#pragma once

#include "tools/fields.hpp"

namespace fieldwright::tools {

/// An expression with its values. Costs rank expressions: a field is 10, and each call on it about as much.
struct Term {
  /// With its scope's marks. For a part of a time, its pattern letters.
  std::string expression;
  int cost = 0;
  /// For the example's rows and perhaps some more; empty where it gives nothing.
  Texts texts;
  /// How many calls cut it out of its field.
  int level = 0;
  /// For a part of a time: the expression that gives the time, and what that costs.
  std::string_view time;
  int timeCost = 0;
  /// `upper` or `lower`, if its whole pattern is written so.
  std::string_view casing;
  /// If it prints a number: the expression that gives that.
  std::string number;
  /// It could well fit by chance.
  bool weak = false;
  /// Nobody would cut it further.
  bool isFinal = false;
};

/// Makes each field's terms once, for all the targets of a scope.
class TermMaker {
 public:
  /// The first `examples` rows have wanted values.
  TermMaker(const Scope& scope, std::size_t examples);

  /// The terms that are a part of the wanted text in each of those `rows`.
  std::vector<Term> piecesOf(const Texts& wanted, const std::vector<std::size_t>& rows, const Name& name);

  /// Of the rows that terms have texts for.
  [[nodiscard]] std::size_t rowCount() const { return rowCount_; }

  struct Number {
    std::string expression;
    int cost;
    Values values;
    /// Some row of the sample is negative.
    bool hasSign = false;
    /// The places that every row of the sample is written with, if that is the same.
    int places = 0;
    /// It only makes sense beside the other end of its range.
    bool endsRange = false;
    /// Its values as `text` writes them, once they have been needed.
    Texts texts = {};
  };
  /// A time with a time of day.
  struct Clock {
    std::string call;
    int cost = 0;
    std::vector<std::optional<std::int64_t>> times;
  };
  struct Stock {
    /// The field as text; then, if `cut`, its parts.
    std::vector<Term> parts;
    bool cut = false;
    bool converted = false;
    std::vector<Term> times;
    Clock clock;
    std::vector<Number> numbers;
  };

 private:
  const Scope& scope_;
  std::size_t examples_;
  std::size_t rowCount_;
  std::vector<Stock> stocks_;
};

/// Adds the parts of `parts[0]`, and the parts of those.
void addParts(Workbench& bench, std::vector<Term>& parts, std::size_t examples);

/// Adds the parts of each time that the term can be read as.
void addTimeTerms(const Scope& scope, const Term& term, std::size_t examples, TermMaker::Stock& stock);
/// Adds the parts of the ends of the slot of the day that it lies in, if they may be in each wanted text.
void addSlotTerms(Workbench& bench, const TermMaker::Clock& clock, const Texts& wanted,
                  const std::vector<std::size_t>& rows, std::vector<Term>& terms);

/// Adds the numbers that the term can be read as, and those scaled and rounded.
void addNumbers(const Scope& scope, const Term& term, bool isNumber, std::size_t examples,
                std::vector<TermMaker::Number>& numbers);
/// Adds its spellings, if it may be one of the numbers in each wanted text.
void addNumberTerms(Workbench& bench, TermMaker::Number& number, const Texts& wanted,
                    const std::vector<std::size_t>& rows, std::vector<Term>& terms);

}  // namespace fieldwright::tools
