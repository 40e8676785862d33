// Finds the expression of each field of an example. Every one is run on the example before it is proposed.
#include <algorithm>
#include <cmath>

#include "number/number.hpp"
#include "record/operations.hpp"
#include "tools/conversion.hpp"
#include "tools/search.hpp"

namespace fieldwright::tools {
namespace {

using Programs = std::vector<Program>;
using RowList = std::vector<std::size_t>;

/// The search looks at this many rows of the example; what it finds must fit them all.
constexpr std::size_t kRowsSearched = 12;
constexpr std::size_t kRowsCompared = 200;
constexpr std::size_t kLongestWanted = 400;
constexpr int kDeepestExample = 10;

class Learner {
 public:
  Learner(const Scope& scope, std::size_t examples)
      : scope_(scope),
        bench_(scope.bench),
        examples_(examples),
        searched_(std::min(examples, kRowsSearched)),
        terms_(scope, searched_) {}

  void learn(Target& target, const Name& name, int depth) {
    const auto only = [&](Kind kind) {
      return depth < kDeepestExample && anyIs(target.wanted, kind) &&
             std::ranges::all_of(
                 target.wanted, [&](const Value& value) { return value.isAbsent() || value.kind() == kind; });
    };
    const Texts keys = keysIn(bench_, target.wanted);
    if (only(Kind::Object) && !keys.empty()) {
      target.shape = Target::Shape::Object;
      for (const std::string_view key : keys) {
        Target& child = target.children.emplace_back(
            Target{.name = std::string(key), .wanted = membersNamed(target.wanted, key)});
        learn(child, Name(bench_, key, &name), depth + 1);
      }
    } else if (!only(Kind::List) || !mapItems(target, name, depth)) {
      solve(target, name);
      if (!target.chosen && only(Kind::List)) listItems(target, name, depth);
    }
  }

 private:
  static std::size_t solvedIn(const Target& target) {
    std::size_t count = target.chosen && !target.proposals[0].sources.empty() ? 1 : 0;
    for (const Target& child : target.children) count += solvedIn(child);
    return count;
  }

  /// Over the list that has as many items in each row, and explains most.
  bool mapItems(Target& target, const Name& name, int depth) {
    constexpr int kMostListsTried = 4;
    const Values items = itemsIn(target.wanted);
    std::size_t best = 0;
    int tried = 0;
    for (const bool repeats : {true, false}) {
      for (const Field& list : scope_.lists) {
        const auto sameCount = [](const Value& a, const Value& b) {
          return itemsOf(a).size() == itemsOf(b).size();
        };
        if (anyIs(list.values, Kind::List) != repeats || items.empty()) continue;
        if (!std::ranges::equal(target.wanted, std::span(list.values).first(examples_), sameCount) ||
            ++tried > kMostListsTried)
          continue;
        const Scope inner(scope_, list);
        Target item{.wanted = items};
        item.wanted.resize(std::min(items.size(), inner.rows));
        Learner(inner, item.wanted.size()).learn(item, name, depth + 1);
        if (solvedIn(item) <= best) continue;
        best = solvedIn(item);
        target.shape = Target::Shape::List;
        target.children = {std::move(item)};
        target.over = list.expression + "[*]";
        target.parameter = inner.parameter;
      }
    }
    return best > 0;
  }

  /// A short list of one length, such as a pair of coordinates, is written item by item.
  void listItems(Target& target, const Name& name, int depth) {
    constexpr std::size_t kLongestList = 8;
    const std::size_t size = itemsOf(target.wanted[0]).size();
    if (size == 0 || size > kLongestList ||
        std::ranges::any_of(target.wanted, [&](const Value& list) { return itemsOf(list).size() != size; }))
      return;
    target.shape = Target::Shape::List;
    for (std::size_t at = 0; at < size; ++at) {
      Target& item = target.children.emplace_back();
      for (const Value& list : target.wanted) item.wanted.push_back(list.items()[at]);
      learn(item, name, depth + 1);
    }
  }

  [[nodiscard]] bool same(const Value& a, const Value& b) const {
    return a.kind() == b.kind() && equalValues(bench_.context, a, b);
  }

  [[nodiscard]] bool holdsFor(const RowList& rows, const Values& values, const Values& wanted) const {
    return std::ranges::all_of(rows, [&](std::size_t row) { return same(values[row], wanted[row]); });
  }

  [[nodiscard]] bool givesExample(const std::string& marked, const Values& wanted) const {
    const Scope::Outcome outcome = scope_.evaluate(marked, examples_);
    return outcome.failures.empty() &&
           std::ranges::equal(outcome.values, wanted,
                              [&](const Value& a, const Value& b) { return same(a, b); });
  }

  [[nodiscard]] int costOfField(std::size_t field, const Name& name) const {
    return (scope_.fields[field].remote ? 18 : 15) -
           static_cast<int>(8 * likeness(name, scope_.fields[field].name, ""));
  }

  /// A sum, difference, product or quotient of two fields.
  void addArithmetic(Values wanted, const RowList& rows, Programs& programs) {
    const bool asText = wanted[rows[0]].isText();
    for (const std::size_t row : rows) {
      if (asText) wanted[row] = parseNumber(bench_.context, wanted[row].asText());
      if (!wanted[row].isNumber()) return;
    }
    constexpr std::size_t kMostOperands = 24;
    std::vector<TermMaker::Number> operands;
    for (std::size_t at = 0; at < scope_.fields.size() && operands.size() < kMostOperands; ++at) {
      const Field& field = scope_.fields[at];
      if (field.reading.numbers.empty()) continue;
      const NumberReading& reading = field.reading.numbers[0];
      TermMaker::Number operand{
          anyIs(field.values, Kind::Text) ? reading.call(Scope::mark(at)) : Scope::mark(at), 0, {}};
      for (std::size_t row = 0; row < searched_; ++row)
        operand.values.push_back(reading.read(bench_, field.texts[row]));
      if (std::ranges::all_of(rows, [&](std::size_t row) { return operand.values[row].isNumber(); }))
        operands.push_back(std::move(operand));
    }
    for (const auto& a : operands) {
      for (const auto& b : operands) {
        for (const std::string_view operation : {" * ", " + ", " - ", " / "}) {
          const auto near = [&](std::size_t row) {
            const double x = toDouble(a.values[row]);
            const double y = toDouble(b.values[row]);
            const double result = operation == " * "   ? x * y
                                  : operation == " + " ? x + y
                                  : operation == " - " ? x - y
                                                       : x / y;
            return std::abs(result - toDouble(wanted[row])) < 0.00501;
          };
          if (&a == &b || (&a > &b && hasAnyOf(operation, "*+")) || !std::ranges::all_of(rows, near))
            continue;
          const std::string expression = concat({a.expression, operation, b.expression});
          programs.push_back({asText ? concat({"text(", expression, ")"}) : expression, 32});
          programs.push_back({concat({asText ? "fixed(" : "round(", expression, ", 2)"}), 45});
        }
      }
    }
  }

  /// Tests and tables, where the names agree or the values are the usual words.
  void addChoices(const Target& target, const RowList& rows, const Name& name, Programs& programs) {
    const Target truth{.rules = bench_.parse(R"({"type":"boolean"})")};
    for (std::size_t at = 0; at < scope_.fields.size(); ++at) {
      const Field& field = scope_.fields[at];
      const std::string x = Scope::mark(at);
      const bool named = likeness(name, field.name, "") > 0.6;
      if (target.wanted[rows[0]].isBoolean()) {
        const Proposal converted = convertField(scope_, field, x, truth, name).proposal;
        if (converted.confidence > 0)
          programs.push_back({converted.expression, costOfField(at, name) + 4, !named && rows.size() < 5});
        const auto affirmed = std::ranges::find_if(
            rows, [&](std::size_t row) { return same(target.wanted[row], Value::boolean(true)); });
        if (affirmed != rows.end() && !field.texts[*affirmed].empty() &&
            (named || likeness(name, Name(bench_, field.texts[*affirmed]), "") > 0.6))
          programs.push_back({concat({x, " == ", literalOf(field.values[*affirmed])}), 32, true});
      } else if (named && rows.size() > 1 && field.reading.texts.size() <= kRowsSearched &&
                 field.reading.kind != Reading::Kind::Time && field.reading.texts.size() < scope_.rows) {
        std::string cases;
        for (const std::size_t row : rows) {
          const std::string key =
              concat({", ", field.values[row].isAbsent() ? "null" : literalOf(field.values[row]), ", "});
          if (cases.find(key) == std::string::npos) cases += key + literalOf(target.wanted[row]);
        }
        programs.push_back({concat({"case(", x, cases, ")"}), 90, true});
      }
    }
  }

  /// The parts of a text, as a list.
  void addSplits(const Values& wanted, const RowList& rows, Programs& programs) const {
    const Values items = itemsIn({wanted[rows[0]]});
    for (std::size_t at = 0; at < scope_.fields.size() && !items.empty(); ++at) {
      if (scope_.fields[at].texts[rows[0]].find(bench_.textOfScalar(items[0])) == std::string_view::npos ||
          items[0].isObject())
        continue;
      for (const std::string_view separator : {",", ";", "|", " ", "/"}) {
        const std::string parts = concat({"split(", Scope::mark(at), ", ", quoted(separator), ")"});
        if (std::ranges::none_of(
                rows, [&](std::size_t row) { return hasAnyOf(scope_.fields[at].texts[row], separator); }))
          continue;
        programs.push_back({parts, 25});
        programs.push_back(
            {concat({"map(", parts, ", part => ", items[0].isNumber() ? "number" : "trim", "(part))"}), 35});
      }
    }
  }

  Programs programsFor(const Target& target, const RowList& rows, const Name& name) {
    const Values& wanted = target.wanted;
    const Value& first = wanted[rows[0]];
    Programs programs;
    for (std::size_t at = 0; at < scope_.fields.size(); ++at) {
      if (holdsFor(rows, scope_.fields[at].values, wanted))
        programs.push_back({Scope::mark(at), costOfField(at, name)});
    }
    const bool isConstant = holdsFor(rows, Values(examples_, first), wanted);
    if (!programs.empty()) return programs;
    if (first.isText() || first.isNumber()) {
      Texts texts;
      for (const Value& value : wanted)
        texts.push_back(bench_.textOfScalar(
            value.isNumber() ? parseNumber(bench_.context, bench_.textOfScalar(value)) : value));
      const auto fits = [&](std::size_t row) {
        return wanted[row].kind() == first.kind() && texts[row].size() <= kLongestWanted;
      };
      if (std::ranges::all_of(rows, fits)) {
        programs = joinPieces(bench_, terms_.piecesOf(texts, rows, name), texts, rows, first.isNumber());
        if (!isConstant && (programs.empty() || programs[0].cost > 32)) addArithmetic(wanted, rows, programs);
      }
    }
    if (first.isList()) addSplits(wanted, rows, programs);
    if (first.isBoolean() || (programs.empty() && !isConstant)) addChoices(target, rows, name, programs);
    // What several rows share is a constant, unless it comes from a field quite simply.
    if (isConstant)
      programs.push_back({literalOf(first), rows.size() > 1
                                                ? 19 + (first.isText() && first.asText().size() > 3 ? 12 : 0)
                                                : 120});
    return programs;
  }

  /// The program as it is, or in the first form that also gives `otherwise` in the rows that were left out.
  [[nodiscard]] std::string fitted(const std::string& expression, const Values& wanted,
                                   const Value* otherwise) const {
    if (givesExample(expression, wanted)) return expression;
    const std::vector<std::size_t> marks = Scope::marksIn(expression);
    if (otherwise == nullptr || marks.empty()) return {};
    const std::string literal = otherwise->isMissing() ? "" : literalOf(*otherwise);
    const std::string orElse = literal.empty() ? ")" : concat({", ", literal, ")"});
    std::vector<std::string> forms;
    if (!literal.empty() && expression.find(" & ") == std::string::npos)
      forms.push_back(concat({expression, " ?? ", literal}));
    // A text that is there and cannot be read is likely to come again.
    if (otherwise->isText() && !otherwise->asText().empty())
      forms = {concat({"try(", expression, ") ?? ", literal})};
    for (const std::size_t field : marks)
      forms.push_back(concat({"if(not isEmpty(", Scope::mark(field), "), ", expression, orElse}));
    forms.push_back(concat({"try(", expression, orElse}));
    if (!literal.empty()) forms.push_back(concat({"try(", expression, ") ?? ", literal}));
    const auto form =
        std::ranges::find_if(forms, [&](const std::string& each) { return givesExample(each, wanted); });
    return form == forms.end() ? "" : *form;
  }

  /// `otherwise` is a wanted value whose rows the search leaves out.
  Programs checkedPrograms(const Target& target, const Name& name, const Value* otherwise) {
    RowList rows;
    for (std::size_t row = 0; row < searched_; ++row) {
      if (!target.wanted[row].isAbsent() && (otherwise == nullptr || !same(target.wanted[row], *otherwise)))
        rows.push_back(row);
    }
    Programs checked;
    if (rows.empty()) return checked;
    Programs programs = programsFor(target, rows, name);
    std::ranges::stable_sort(programs, {}, &Program::cost);
    for (Program& program : programs) {
      if (checked.size() == 5 || (!checked.empty() && program.cost > checked[0].cost + 20)) break;
      program.expression = fitted(program.expression, target.wanted, otherwise);
      if (!program.expression.empty() &&
          std::ranges::find(checked, program.expression, &Program::expression) == checked.end())
        checked.push_back(std::move(program));
    }
    return checked;
  }

  /// The values that may stand for "none": absent or empty ones, and words beside other kinds of text.
  [[nodiscard]] Values standInsOf(const Values& wanted) const {
    Values values;
    const bool digits = std::ranges::count_if(wanted, [&](const Value& value) {
                          return hasAnyOf(bench_.textOfScalar(value), kDigits);
                        }) > 1;
    for (std::size_t row = 0; row < searched_; ++row) {
      const Value& value = wanted[row];
      const std::string_view text = bench_.textOfScalar(value);
      const bool blankSource = std::ranges::any_of(
          scope_.fields, [&](const Field& field) { return field.texts[row].empty() && !field.remote; });
      const bool known = std::ranges::any_of(values, [&](const Value& other) { return same(value, other); });
      if (!known && values.size() < 3 &&
          (value.isAbsent() || blankSource ||
           (value.isText() && (text.empty() || (digits && !hasAnyOf(text, kDigits))))))
        values.insert(text.empty() ? values.begin() : values.end(), value);
    }
    return values;
  }

  void addDoubts(const Programs& programs, const Name& name, Proposal& proposal) const {
    constexpr int kCloseMargin = 4;
    const Program& best = programs[0];
    const std::vector<std::size_t> marks = Scope::marksIn(best.expression);
    const Scope::Outcome outcome = scope_.evaluate(best.expression, kRowsCompared);
    const std::string_view noun = scope_.parameter.empty() ? "record " : "item ";
    if (!outcome.failures.empty())
      proposal.addDoubt(
          concat({"It fits the example, but fails on ", noun, std::to_string(outcome.failures[0] + 1), "."}));
    if (best.weak) proposal.addDoubt("It may fit the example only by chance.");
    for (const Program& rival : std::span(programs).subspan(1)) {
      if (rival.cost > best.cost + kCloseMargin || !proposal.doubt.empty()) break;
      const Scope::Outcome other = scope_.evaluate(rival.expression, kRowsCompared);
      for (std::size_t row = examples_; row < other.values.size() && other.failures.empty(); ++row) {
        if (!same(other.values[row], outcome.values[row]))
          proposal.addDoubt(concat({scope_.spell(rival.expression), " fits the example too, and differs at ",
                                    noun, std::to_string(row + 1), "."}));
      }
    }
    for (const std::size_t mark : marks) {
      const Field& field = scope_.fields[mark];
      const auto readsOtherwise = [&](const Program& rival) {
        return rival.expression.find(best.expression.find("'dmy'") == std::string::npos
                                         ? "'dmy'"
                                         : "'mdy'") != std::string::npos &&
               rival.cost <= best.cost + 2;
      };
      if (field.reading.kind == Reading::Kind::Time && field.reading.times.size() > 1 &&
          !best.expression.ends_with("'yyyy')") && std::ranges::any_of(programs, readsOtherwise))
        proposal.addDoubt("The example does not settle the order of day and month.");
      for (std::size_t row = examples_;
           row < outcome.values.size() && marks.size() == 1 && !best.expression.starts_with("if(") &&
           !best.expression.starts_with("try(");
           ++row) {
        if (outcome.values[row].isMissing() && !field.texts[row].empty())
          proposal.addDoubt(concat({"It gives nothing for ", noun, std::to_string(row + 1), "."}));
      }
    }
    const bool named = marks.size() == 1 && likeness(name, scope_.fields[marks[0]].name, "") > 0.6;
    if (examples_ == 1 && !named)
      proposal.addDoubt(marks.empty() ? "Nothing in the input gives it, so it was taken for a constant."
                                      : "One example is little to go on.");
  }

  void solve(Target& target, const Name& name) {
    const Values standIns = standInsOf(target.wanted);
    const bool hasAbsent = !standIns.empty() && standIns[0].isAbsent();
    Programs programs = hasAbsent ? Programs() : checkedPrograms(target, name, nullptr);
    for (const Value& standIn : standIns) {
      if (programs.empty() || programs[0].weak) {
        Programs others = checkedPrograms(target, name, &standIn);
        if (!others.empty()) programs = std::move(others);
      }
    }
    if (programs.empty() && hasAbsent) {
      // All that is known of a field that is always null is its name.
      for (std::size_t at = 0; at < scope_.fields.size(); ++at) {
        if (likeness(name, scope_.fields[at].name, "") > 0.8 && givesExample(Scope::mark(at), target.wanted))
          programs.push_back({Scope::mark(at), 0});
      }
      if (programs.empty() && givesExample("null", target.wanted)) programs.push_back({"null", 0, true});
    }
    target.lack = "No expression was found that gives the example's values.";
    for (const Program& program : programs) {
      const double confidence = program.cost <= 30 ? 0.95 : program.cost <= 80 ? 0.85 : 0.75;
      target.proposals.push_back(
          {program.expression, target.proposals.empty()
                                   ? confidence
                                   : 0.6 - 0.02 * std::min(program.cost - programs[0].cost, 20)});
    }
    target.chosen = !programs.empty();
    if (target.chosen) addDoubts(programs, name, target.proposals[0]);
    target.settle(scope_);
  }

  const Scope& scope_;
  Workbench& bench_;
  std::size_t examples_;
  std::size_t searched_;
  TermMaker terms_;
};

}  // namespace

void learnFromExample(const Scope& scope, Target& target) {
  Learner(scope, target.wanted.size()).learn(target, Name(), 0);
}

}  // namespace fieldwright::tools
