// Conversions between the kinds of value.
#include "functions/convert.hpp"

#include <algorithm>
#include <cmath>

#include "functions/amount.hpp"
#include "functions/choice.hpp"
#include "functions/families.hpp"
#include "json/json.hpp"
#include "json/parser.hpp"
#include "number/decimal.hpp"
#include "number/number.hpp"
#include "number/numeral.hpp"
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

using NumberReader = Value (*)(Workspace& workspace, std::string_view text, char decimalMark);

FW_COLD std::string hintForNumber(const Call& call, NumberReader reader, char decimalMark) {
  const std::string_view text = withoutPadding(call.text(0));
  const auto reads = [&](NumberReader other, char mark) {
    return !other(call.context, text, mark).isMissing();
  };
  const std::string_view name = reader == parseAmount ? "amount" : "number";
  if (reads(reader, '.') || reads(reader, ',')) {
    return concat({decimalMark == 0 ? "Name its" : "It has the other", " decimal mark: ", name,
                   "(x, '.') reads 1,234.5 and ", name, "(x, ',') reads 1.234,5."});
  }
  const bool withPoint = reads(parseAmount, '.');
  if (withPoint || reads(parseAmount, ',')) {
    const bool withComma = !withPoint || (decimalMark == ',' && reads(parseAmount, ','));
    return concat({"amount(x",
                   withComma               ? ", ','"
                   : reads(parseAmount, 0) ? ""
                                           : ", '.'",
                   ") takes a currency, and (5) or 5- as negative."});
  }
  constexpr std::string_view kFullWidthLead = "\xEF\xBC";
  if (text.starts_with(kFullWidthLead))
    return concat({"Make full-width characters plain first: ", name, "(normalize(x, 'NFKC'))."});
  if (text.ends_with('%')) return "Remove the sign first: number(replace(x, '%', '')).";
  if (text.starts_with('#') || text.find_first_of("0123456789") == std::string_view::npos)
    return "For a text that stands for no value, write try(number(x), null), or list it in CSV input's "
           "nulls.";
  if (text.find_first_not_of("0123456789.,' -") != std::string_view::npos)
    return "Take the number out first: number(capture(x, '(?<n>-?[\\d.]+)').n).";
  if (text.find('-', 1) != std::string_view::npos) return {};
  return "After the first, every group must have three digits, and the decimal mark must follow them all.";
}

/// Null for blank text.
[[gnu::noinline]] Value readNumber(const Call& call, NumberReader reader) {
  const char decimalMark = decimalMarkOf(call, 1);
  const Value& value = call[0];
  if (value.isNumber()) return value;
  if (value.isBoolean()) return Value::integer(value.asBoolean() ? 1 : 0);
  const Value number = reader(call.context, value.asText(), decimalMark);
  if (!number.isMissing()) return number;
  if (withoutPadding(value.asText()).empty()) return Value::null();
  if (call.context.absorbsFailure()) return {};
  call.fail(0, Code::BadNumber, {"is not a number"}, {hintForNumber(call, reader, decimalMark)});
}

Value convertToNumber(const Call& call) {
  // Text that its number would print as stays as it is, unread.
  if (!call.has(1) && call[0].form() == Form::Plain && call[0].bytes().size() - 1 < kBlockSize) {
    const std::string_view text = call[0].bytes();
    const ShortText readable(text);
    if (Numeral::of(readable, text.size()).isCanonical()) return Value::digits(text);
  }
  return readNumber(call, parseNumber);
}

Value convertToInteger(const Call& call) {
  const Value number = readNumber(call, parseNumber);
  return number.isAbsent() ? number : roundTo(call.context, number, 0, Rounding::Down);
}

Value convertToDouble(const Call& call) {
  const Value number = readNumber(call, parseNumber);
  if (number.isAbsent()) return number;
  spendOnDigits(call.context, number);
  const double real = toDouble(number);
  if (std::isinf(real)) return call.refuse(0, Code::BadNumber, {"is too large for a double"});
  return Value::real(real);
}

bool spells(std::string_view text, std::string_view lowerCaseWord) {
  return std::equal(
      text.begin(), text.end(), lowerCaseWord.begin(), lowerCaseWord.end(),
      [](char given, char wanted) { return given == wanted || (given >= 'A' && (given | 0x20) == wanted); });
}

Value convertToBoolean(const Call& call) {
  if (const Value truth = booleanOf(call.context, call[0]); !truth.isMissing()) return truth;
  return call.refuse(0, Code::BadArgument, {"is neither true nor false"},
                     {"It takes true, false, yes, no, 1 and 0; for anything else write a comparison."});
}

/// For use under `try`, where nobody asks what is wrong with the text. Missing if anything is.
Value parseJsonQuietly(Context& context, std::string_view text) {
  char* const bytes = context.arena.allocateBytes(text.size() + 1);
  *copyBytes(bytes, text.data(), text.size()) = '\0';
  Value value;
  if (!JsonParser().parseAll({bytes, text.size()}, context.arena, Projection::everything(),
                             context.limits.depth, value))
    return {};
  decodeAll(value);
  return value;
}

Value parseJsonText(const Call& call) {
  const std::string_view text = call.text(0);
  call.context.spend(text.size() / 4);
  if (call.context.catching) {
    const Value value = parseJsonQuietly(call.context, text);
    if (!value.isMissing()) return value;
    // A limit is never caught, so text that may be too deep takes the long way.
    const auto openings = std::ranges::count_if(text, [](char byte) { return byte == '[' || byte == '{'; });
    if (static_cast<std::uint64_t>(openings) <= call.context.limits.depth && call.context.absorbsFailure())
      return {};
  }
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
    {"amount(s: text|number|boolean, decimalMark?: text) -> number|null",
     [](const Call& call) { return readNumber(call, parseAmount); },
     FW_DOC(
         "As `number`, but it also takes a currency sign or an ISO 4217 code on either side, and `(5)` and "
         "`5-` as negative.",
         Example{"amount('($1,045.10)', '.')", "-1045.1"}, Example{"amount('7,50 EUR', ',')", "7.5"}),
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
