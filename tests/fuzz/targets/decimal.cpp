#include <cstdlib>

#include "base/utf8.hpp"
#include "json/json.hpp"
#include "number/number.hpp"
#include "targets.hpp"
#include "targets/runs.hpp"

namespace fieldwright::fuzzing {
namespace {

using Operation = Value (*)(Workspace& workspace, const Value& a, const Value& b);

int signOfOrder(int order) {
  return (order > 0 ? 1 : 0) - (order < 0 ? 1 : 0);
}

std::string identityOfNumber(const Value& number) {
  Buffer bytes;
  writeNumberIdentity(number, bytes);
  return std::string(bytes.view());
}

class DecimalChecks {
 public:
  DecimalChecks() : workspace_(arena_, {.recordBytes = 65536, .work = 200000}) {}

  Value read(std::string_view text, char decimalMark) { return parseNumber(workspace_, text, decimalMark); }

  void checkOne(const Value& number, int places) {
    const std::string text = toJson(number);
    requireJson(text, "a number");
    require(compareNumbers(number, Value::digits(text)) == 0, {"a number equals its text: ", text});
    require(toDouble(number) == std::strtod(text.c_str(), nullptr),
            {"the nearest double is strtod's: ", text});
    const Value floor = roundTo(workspace_, number, places, Rounding::Floor);
    const Value ceiling = roundTo(workspace_, number, places, Rounding::Ceiling);
    require(compareNumbers(floor, number) <= 0 && compareNumbers(number, ceiling) <= 0,
            {"a number lies between its floor and its ceiling: ", text});
    for (const Rounding mode :
         {Rounding::HalfUp, Rounding::HalfEven, Rounding::HalfDown, Rounding::Up, Rounding::Down}) {
      const Value rounded = roundTo(workspace_, number, places, mode);
      require(compareNumbers(rounded, floor) == 0 || compareNumbers(rounded, ceiling) == 0,
              {"rounding gives the floor or the ceiling: ", text});
      require(compareNumbers(rounded, roundTo(workspace_, lengthened(number), places, mode)) == 0,
              {"short and long rounding agree: ", text});
    }
  }

  void checkPair(const Value& a, const Value& b) {
    const int order = signOfOrder(compareNumbers(a, b));
    require(order == -signOfOrder(compareNumbers(b, a)), {"order is antisymmetric"});
    require((order == 0) == (identityOfNumber(a) == identityOfNumber(b)),
            {"equal numbers have one identity"});
    for (const Operation operation : {add, subtract, multiply, divide, remainderOf}) {
      const std::string result = toJson(operation(workspace_, a, b));
      requireJson(result, "a result");
      requireSame(result, toJson(operation(workspace_, lengthened(a), lengthened(b))),
                  "short and long arithmetic agree");
      requireSame(result, toJson(operation(workspace_, toScaled(a), toScaled(b))),
                  "constants compute the same");
    }
    for (const Operation operation : {add, multiply})
      requireSame(toJson(operation(workspace_, a, b)), toJson(operation(workspace_, b, a)),
                  "+ and * commute");
    require(signOfOrder(compareNumbers(subtract(workspace_, a, b), Value::integer(0))) == order,
            {"a difference has the sign of the order"});
  }

 private:
  /// The same number with too many digits for the 64-bit paths.
  Value lengthened(const Value& number) {
    std::string text = toJson(number);
    const char* point = text.find('.') == std::string::npos ? "." : "";
    text.insert(std::min(text.find_first_of("eE"), text.size()), point + std::string(40, '0'));
    return Value::digits(arena_.copy(text));
  }

  Arena arena_;
  Workspace workspace_;
};

}  // namespace

bool checkDecimal(const Input& input) {
  if (findInvalidUtf8(concat({input[0], " ", input[1]})) != std::string_view::npos) return false;
  DecimalChecks checks;
  try {
    const Value a = checks.read(input[0], input[2].size() < 2 ? '\0' : ".,"[input[2][1] & 1]);
    const Value b = checks.read(input[1], '\0');
    if (!a.isNumber() || !b.isNumber()) return false;
    checks.checkOne(a, input[2].empty() ? 0 : static_cast<signed char>(input[2][0]) / 2);
    checks.checkPair(a, b);
    return true;
  } catch (const Failure& failure) {
    const std::string& code = failure.diagnostic.code;
    require(code == "bad_number" || code == "division_by_zero" || code.starts_with("limit_"),
            {"arithmetic fails only as documented, not with ", code});
    return false;
  }
}

}  // namespace fieldwright::fuzzing
