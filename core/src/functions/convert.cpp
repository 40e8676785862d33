// Conversions between the kinds of value.
#include "functions/convert.hpp"

#include <algorithm>
#include <cmath>

#include "functions/choice.hpp"
#include "functions/families.hpp"
#include "json/json.hpp"
#include "number/decimal.hpp"
#include "number/number.hpp"
#include "number/parse.hpp"
#include "record/operations.hpp"

namespace fieldwright {
namespace {

Value convertToText(const Call& call) {
  const Value& value = call[0];
  if (value.isText() && value.form() != Form::Element) return value;
  if (value.form() == Form::Digits) return Value::plainText(value.asDigits());
  const std::string_view text = textOf(call.context, value);
  return value.isNumber() ? Value::plainText(text) : Value::text(text);
}

FW_COLD [[noreturn]] void failNotNumber(const Call& call, char decimalMark) {
  std::string_view hint;
  if (decimalMark != 0) {
    hint = "After the first, every group must have three digits, and the decimal mark must follow them all.";
  }
  const bool readsWithMark = !parseNumber(call.context, call.text(0), '.').isMissing() ||
                             !parseNumber(call.context, call.text(0), ',').isMissing();
  if (readsWithMark)
    hint = "Name its decimal mark: number(x, '.') reads 1,234.5 and number(x, ',') reads 1.234,5.";
  call.fail(0, Code::BadNumber, {"is not a number"}, {hint});
}

/// Null for blank text.
Value convertToNumber(const Call& call) {
  const char decimalMark = decimalMarkOf(call, 1);
  const Value& value = call[0];
  if (value.isNumber()) return value;
  if (value.isBoolean()) return Value::integer(value.asBoolean() ? 1 : 0);
  const Value number = parseNumber(call.context, value.asText(), decimalMark);
  if (!number.isMissing()) return number;
  if (!withoutPadding(value.asText()).empty()) failNotNumber(call, decimalMark);
  return Value::null();
}

Value convertToInteger(const Call& call) {
  const Value number = convertToNumber(call);
  return number.isNull() ? number : roundTo(call.context, number, 0, Rounding::Down);
}

Value convertToDouble(const Call& call) {
  const Value number = convertToNumber(call);
  if (number.isNull()) return number;
  spendOnDigits(call.context, number);
  const double real = toDouble(number);
  if (std::isinf(real)) call.fail(0, Code::BadNumber, {"is too large for a double"});
  return Value::real(real);
}

bool spells(std::string_view text, std::string_view lowerCaseWord) {
  return std::equal(
      text.begin(), text.end(), lowerCaseWord.begin(), lowerCaseWord.end(),
      [](char given, char wanted) { return given == wanted || (given >= 'A' && (given | 0x20) == wanted); });
}

Value convertToBoolean(const Call& call) {
  if (const Value truth = booleanOf(call.context, call[0]); !truth.isMissing()) return truth;
  call.fail(0, Code::BadArgument, {"is neither true nor false"},
            {"It takes true, false, yes, no, 1 and 0; for anything else write a comparison."});
}

Value parseJsonText(const Call& call) {
  call.context.spend(call.text(0).size() / 4);
  try {
    return parseJson(call.context.arena, call.text(0), call.context.limits.depth);
  } catch (const Failure& failure) {
    // Its line and column are in this text, and would be taken for a place in the input.
    if (hasCode(failure.diagnostic, Code::LimitDepth)) {
      failLimit(Limit::Depth, call.context.limits.depth, "the text given to parseJson()");
    }
    if (!hasCode(failure.diagnostic, Code::InvalidJson)) throw;
    call.fail(0, Code::InvalidJson, {"cannot be read: ", failure.diagnostic.message},
              {failure.diagnostic.hint});
  }
}

Value convertToJson(const Call& call) {
  Context& context = call.context;
  const Value value = withoutAttributes(context, call[0]);
  context.scratch.clear();
  writeJson(context, value, context.scratch);
  return context.copyText(context.scratch.view());
}

void checkDecimalMark(const Call& call) {
  decimalMarkOf(call, 1);
}

constexpr FunctionSpec kConvertSpecs[] = {
    {"text(x: any) -> text", convertToText,
     FW_DOC(
         "The value as text. A number keeps every digit, an XML element gives its content in document order, "
         "and a list or object gives its JSON.",
         Example{"text(12.5)", R"("12.5")"}, Example{"text([1, true])", R"("[1,true]")"})},
    {"number(x: text|number|boolean, decimalMark?: text) -> number|null", convertToNumber,
     FW_DOC("Reads text as an exact decimal, with any surrounding spaces and leading zeros; blank text gives "
            "null, "
            "and true and false give 1 and 0. With a `decimalMark` of `'.'` or `','`, the digits may be in "
            "groups of three.",
            Example{"number(' 007 ')", "7"}, Example{"number('1.234,50', ',')", "1234.5"},
            Example{"number('')", "null"}),
     nullptr, checkDecimalMark},
    {"integer(x: text|number|boolean) -> integer|null", convertToInteger,
     FW_DOC("Converts as `number` does, then cuts toward zero.", Example{"integer('12.9')", "12"},
            Example{"integer(-12.9)", "-12"})},
    {"float(x: text|number|boolean) -> number|null", convertToDouble,
     FW_DOC("Converts as `number` does, then takes the nearest IEEE double. Arithmetic on a double gives a "
            "double.",
            Example{"float('0.1') + 0.2", "0.30000000000000004"})},
    {"boolean(x: text|number|boolean) -> boolean|null", convertToBoolean,
     FW_DOC("Reads true, yes and 1 as true, and false, no and 0 as false, in any case. Blank text gives "
            "null, and "
            "anything else is an error.",
            Example{"boolean('Yes')", "true"}, Example{"boolean(0)", "false"})},
    {"parseJson(s: text) -> any|null", parseJsonText,
     FW_DOC("The value that JSON text spells.", Example{R"(parseJson('{"a": [1, 2]}').a)", "[1,2]"})},
    {"toJson(x: any) -> text", convertToJson,
     FW_DOC("The value as compact JSON text.", Example{"toJson({ a: [1, 'x'] })", R"("{\"a\":[1,\"x\"]}")"})},
};

}  // namespace

Value booleanOf(Workspace& workspace, const Value& value) {
  if (value.isBoolean()) return value;
  if (value.isNumber()) {
    spendOnDigits(workspace, value);
    const std::int64_t whole = toInteger(value).value_or(-1);
    return whole == 0 || whole == 1 ? Value::boolean(whole == 1) : Value();
  }
  workspace.spend(value.asText().size() / 4);
  const std::string_view text = withoutPadding(value.asText());
  if (text.empty()) return Value::null();
  if (spells(text, "true") || spells(text, "yes") || text == "1") return Value::boolean(true);
  if (spells(text, "false") || spells(text, "no") || text == "0") return Value::boolean(false);
  return {};
}

std::span<const FunctionSpec> convertFunctions() {
  return kConvertSpecs;
}

}  // namespace fieldwright
