// A number scaled, rounded, padded or grouped.
#include <algorithm>
#include <cmath>

#include "number/number.hpp"
#include "record/operations.hpp"
#include "tools/terms.hpp"

namespace fieldwright::tools {
namespace {

using Number = TermMaker::Number;

template <typename Change>
Number changed(const Number& base, std::string expression, int cost, Change change) {
  Number number{std::move(expression), base.cost + cost, base.values};
  for (Value& value : number.values) {
    if (value.isNumber()) value = change(value);
  }
  return number;
}

bool sameNumbers(const Values& a, const Values& b) {
  return std::ranges::equal(
      a, b, [](const Value& x, const Value& y) { return !x.isNumber() || compareNumbers(x, y) == 0; });
}

/// To a multiple of `step`; and the other end of that range.
void addMultiples(Workbench& bench, const Number& base, std::string_view step, std::vector<Number>& numbers) {
  Context& context = bench.context;
  const Value size = parseNumber(context, step);
  const bool isPower = step.find_first_not_of("0.1") == std::string_view::npos;
  const int places = static_cast<int>(std::lround(-std::log10(toDouble(size))));
  const std::pair<std::string_view, Rounding> modes[] = {{"round", Rounding::HalfUp},
                                                         {"floor", Rounding::Floor},
                                                         {"ceil", Rounding::Ceiling},
                                                         {"integer", Rounding::Down}};
  for (const auto& [function, mode] : modes) {
    const Rounding rounding = mode;
    std::string expression =
        concat({function, "(", base.expression, step == "1" ? ")" : concat({" / ", step, ") * ", step})});
    if (isPower && step != "1") {
      expression = concat({"round(", base.expression, ", ", std::to_string(places),
                           mode == Rounding::HalfUp  ? ")"
                           : mode == Rounding::Floor ? ", 'floor')"
                           : mode == Rounding::Down  ? ", 'down')"
                                                     : ", 'ceiling')"});
    }
    const int cost = (isPower ? 5 : 11) + (mode == Rounding::HalfUp ? 0 : mode == Rounding::Floor ? 2 : 3);
    const Number rounded = changed(base, expression, cost, [&](const Value& value) {
      return multiply(context, roundTo(context, divide(context, value, size), 0, rounding), size);
    });
    if (!sameNumbers(rounded.values, base.values)) numbers.push_back(rounded);
    const std::int64_t whole = toInteger(size).value_or(0);
    if (whole < 5 || (mode != Rounding::Floor && mode != Rounding::Ceiling)) continue;
    for (const std::int64_t distance : {whole, whole - 1, std::int64_t{1}}) {
      const bool up = mode == Rounding::Floor;
      numbers.push_back(changed(rounded,
                                concat({"(", expression, up ? " + " : " - ", std::to_string(distance), ")"}),
                                distance == whole ? 4 : 6, [&](const Value& value) {
                                  return add(context, value, Value::integer(up ? distance : -distance));
                                }));
    }
  }
}

/// As `fixed` writes it; with fewer than no places, as `text` does.
std::string writeFixed(Workbench& bench, const Value& number, int places) {
  if (places < 0) return std::string(textOf(bench.context, toScaled(number)));
  std::string text(textOf(bench.context, roundTo(bench.context, number, places, Rounding::HalfUp)));
  if (places > 0 && text.find('.') == std::string::npos) text += '.';
  while (places > 0 && text.size() - text.find('.') <= static_cast<std::size_t>(places)) text += '0';
  return text;
}

std::string inGroups(std::string text, std::string_view mark) {
  std::size_t at = std::min(text.find_first_of(".,"), text.size());
  while (at > 3 && isDigit(text[at - 4])) text.insert(at -= 3, mark);
  return text;
}

/// Whether its first significant digits stand in the text, whatever marks are among them.
bool mayStandIn(Workbench& bench, const Value& number, std::string_view text) {
  if (!number.isNumber()) return false;
  std::string wanted(text);
  std::string digits(textOf(bench.context, number));
  for (std::string* each : {&wanted, &digits}) std::erase_if(*each, [](char byte) { return !isDigit(byte); });
  digits.erase(0, digits.find_first_not_of('0'));
  digits.erase(digits.find_last_not_of('0') + 1);
  return !wanted.empty() && wanted.find(digits) != std::string::npos;
}

}  // namespace

void addNumbers(const Scope& scope, const Term& term, bool isNumber, std::size_t examples,
                std::vector<Number>& numbers) {
  Workbench& bench = scope.bench;
  const std::size_t field = Scope::marksIn(term.expression)[0];
  const Reading& whole = scope.fields[field].reading;
  std::vector<NumberReading> readings = numberReadings(bench, term.texts);
  if (readings.size() > 2) readings.resize(2);
  // The whole sample may need a way that these rows do not.
  if (term.level == 0 && !whole.numbers.empty()) readings = whole.numbers;
  int cost = term.cost + (isNumber ? 0 : 3);
  for (const NumberReading& reading : readings) {
    Number base{isNumber ? Scope::mark(field) : reading.call(term.expression), cost++};
    for (std::size_t row = 0; row < examples; ++row)
      base.values.push_back(reading.read(bench, term.texts[row]));
    if (!anyIs(base.values, Kind::Number)) continue;
    numbers.push_back(base);
    for (const std::string_view step : {"1", "0.01", "0.1", "0.001", "0.0001", "10", "100", "1000", "10000",
                                        "0.5", "0.25", "0.05", "5", "20", "25", "50", "250", "500"}) {
      if (term.level == 0 || step == "1" || step.ends_with("01") || step == "0.1")
        addMultiples(bench, base, step, numbers);
    }
    if (term.level > 0) continue;
    numbers.push_back(changed(base, "-" + base.expression, 8,
                              [&](const Value& value) { return negate(bench.context, value); }));
    numbers.push_back(changed(base, concat({"abs(", base.expression, ")"}), 7, [&](const Value& value) {
      return toDouble(value) < 0 ? negate(bench.context, value) : value;
    }));
    for (const int power : {2, -2, 3, -3, -6, 6, 1, -1, -9}) {
      const std::string factor = "1" + std::string(static_cast<std::size_t>(std::abs(power)), '0');
      const Number scaled = changed(
          base, concat({base.expression, power > 0 ? " * " : " / ", factor}), 8,
          [&](const Value& value) { return multiply(bench.context, value, Value::scaled(1, power)); });
      numbers.push_back(scaled);
      for (const std::string_view step : {"1", "0.1", "0.01"}) addMultiples(bench, scaled, step, numbers);
    }
    if (isNumber) break;
  }
}

void addNumberTerms(Workbench& bench, const Number& number, const Texts& wanted,
                    const std::vector<std::size_t>& rows, std::vector<Term>& terms) {
  constexpr int kMostPlaces = 6;
  constexpr std::size_t kWidest = 12;
  if (!std::ranges::all_of(
          rows, [&](std::size_t row) { return mayStandIn(bench, number.values[row], wanted[row]); }))
    return;
  const auto offer = [&](std::string expression, int cost, auto write) {
    Term term{std::move(expression), number.cost + cost, Texts(number.values.size())};
    for (const std::size_t row : rows) {
      const std::string text = write(number.values[row]);
      if (wanted[row].find(text) == std::string_view::npos) return false;
      term.texts[row] = bench.keep(text);
    }
    terms.push_back(std::move(term));
    return true;
  };
  std::string_view bare = number.expression;
  if (bare.starts_with('(')) bare = bare.substr(1, bare.size() - 2);
  for (int places = -1; places <= kMostPlaces; ++places) {
    const auto rounds = [&](std::size_t row) {
      return compareNumbers(roundTo(bench.context, number.values[row], places, Rounding::HalfUp),
                            number.values[row]) != 0;
    };
    if (places >= 0 && std::ranges::any_of(rows, rounds)) continue;
    // `fixed` rounds by itself.
    const std::string rounding = concat({", ", std::to_string(places), ")"});
    const bool absorbs = places > 0 && bare.starts_with("round(") && bare.ends_with(rounding);
    const std::string_view inner = absorbs ? bare.substr(6, bare.size() - 6 - rounding.size()) : bare;
    for (const bool comma : {false, true}) {
      const auto write = [&](const Value& value) {
        std::string text = writeFixed(bench, value, places);
        if (comma) std::ranges::replace(text, '.', ',');
        return text;
      };
      std::string text =
          places < 0 ? concat({"text(", bare, ")"})
                     : concat({"fixed(", inner, ", ", std::to_string(places), comma ? ", ',')" : ")"});
      if (places < 0 && comma) text = concat({"replace(", text, ", '.', ',')"});
      const int cost = (places < 0 ? 0 : absorbs ? -2 : 3) + (comma ? 4 : 0);
      if (offer(text, cost, write) && places < 0 && !comma) terms.back().number = bare;
      for (const std::string_view mark : {comma ? "." : ",", " ", "'"}) {
        offer(concat({"replaceRegex(", text, R"(, '(\d)(?=(\d{3})+()", comma ? "," : R"(\.)", "|$))', ",
                      quoted(concat({"$1", mark})), ")"}),
              cost + 8, [&](const Value& value) { return inGroups(write(value), mark); });
      }
      for (std::size_t width = 2; width <= kWidest && !comma; ++width) {
        offer(concat({"padStart(", text, ", ", std::to_string(width), ", '0')"}), cost + 5,
              [&](const Value& value) {
                const std::string digits = write(value);
                return std::string(width - std::min(width, digits.size()), '0') + digits;
              });
      }
    }
  }
}

}  // namespace fieldwright::tools
