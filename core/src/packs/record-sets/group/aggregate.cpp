#include "packs/record-sets/group/aggregate.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "number/decimal.hpp"
#include "number/number.hpp"
#include "plan/comparisons.hpp"

namespace fieldwright {

namespace {

/// The bits of `Seen::kinds`.
std::uint8_t sortOfOrdered(Workspace& workspace, const Value& value, bool asText) {
  constexpr std::uint8_t kNumber = 1;
  constexpr std::uint8_t kWord = 2;
  constexpr std::uint8_t kNumeralCell = 4;
  // Two bits, as these may be in doubt even among themselves.
  constexpr std::uint8_t kDoubtful = 8 | 16;
  if (value.isNumber()) return kNumber;
  if (asText) return kWord;
  if (numeralInText(workspace, value).isNumber()) return value.isCell() ? kNumeralCell : kDoubtful;
  return value.isCell() && resemblesNumber(workspace, value) ? kDoubtful : kWord;
}

}  // namespace

void Aggregate::Seen::Terms::add(const Terms& more) {
  magnitudes |= more.magnitudes;
  leastExponent = std::min(leastExponent, more.leastExponent);
  greatestExponent = std::max(greatestExponent, more.greatestExponent);
}

bool Aggregate::Seen::Terms::addExactly() const {
  constexpr std::int64_t kDigitsOfCount = 12;
  constexpr std::int64_t kExactDigits = 34;
  const std::int64_t digits = static_cast<std::int64_t>(std::bit_width(magnitudes)) * 3 / 10 + 1;
  return magnitudes != UINT64_MAX &&
         digits + greatestExponent - leastExponent + kDigitsOfCount <= kExactDigits;
}

FW_COLD Aggregate::Of Aggregate::kindOf(const Expr& call) {
  std::size_t number = 0;
  while (!std::string_view(kAggregateSignatures[number]).starts_with(call.signature->text)) ++number;
  return static_cast<Of>(number);
}

FW_COLD Aggregate::Aggregate(Planner& planner, const Expr& call)
    : of(kindOf(call)),
      operand(call.operands.empty() ? nullptr
              : of == Of::Sum       ? planner.summand(*call.operands[0])
                                    : planner.node(*call.operands[0])),
      slot(call.slot),
      site(call.site),
      asText(operand != nullptr && isWrittenAsText(*call.operands[0])) {}

Tally Aggregate::share(Context& context, Seen& seen) const {
  if (operand == nullptr) return {{}, 1};
  const Value value = operand->fetch(context);
  if (!value.isList() || of == Of::Count || of > Of::Max) return shareOfItem(context, seen, value);
  context.spend(value.items().size());
  Tally all;
  for (const Value& item : value.items()) {
    const Tally next = shareOfItem(context, seen, item);
    if (orders()) checkOrder(context, next.value, all.value);
    add(context, seen, all, next);
  }
  return all;
}

[[gnu::always_inline]] inline Tally Aggregate::shareOfItem(Context& context, Seen& seen,
                                                           const Value& given) const {
  Value item = given;
  if (item.isCell()) {
    if (of == Of::Sum || of == Of::Avg) {
      item = numberFromCell(context, *operand, item);
    } else if (of == Of::Any || of == Of::All) {
      item = booleanFromCell(context, *operand, item);
    } else if (of == Of::Count ? isAbsentOrBlank(item) : orders() && isEmptyCell(item)) {
      return {};
    }
  }
  if (item.isAbsent()) return {};
  if (of == Of::Count) return {{}, item.isBoolean() && !item.asBoolean() ? 0 : 1};
  if (of <= Of::Avg) {
    if (!item.isNumber()) failValue(context, item, "numbers");
    Value term = item;
    if (ShortDecimal parts; item.form() == Form::Digits)
      term = readShort(item.asDigits(), parts) ? Value::scaled(parts.coefficient, parts.exponent)
                                               : toScaled(item);
    seen.terms.add(term.form() == Form::Scaled
                       ? Seen::Terms{magnitudeOf(term.coefficient()), term.exponent(), term.exponent()}
                       : Seen::Terms{UINT64_MAX});
    return {term, 1};
  }
  if (orders()) {
    if (!item.isNumber() && !item.isText()) failValue(context, item, "numbers or text");
    seen.kinds |= sortOfOrdered(context, item, asText);
  }
  if ((of == Of::Any || of == Of::All) && !item.isBoolean()) failValue(context, item, "true or false");
  return {item, 1};
}

FW_COLD void Aggregate::failValue(Context& context, const Value& value, std::string_view need) const {
  std::string_view name = kAggregateSignatures[static_cast<int>(of)];
  context.site = &site;
  fail(Code::TypeMismatch,
       {takeUntil(name, "("), "() needs ", need, ", but ", operand->site.text(), " gives ",
        previewValue(value)},
       {value.isText() && of <= Of::Avg ? concat({"Convert it first: number(", operand->site.text(), ")."})
                                        : ""});
}

void Aggregate::checkOrder(Context& context, const Value& value, const Value& earlier) const {
  if (value.isMissing() || earlier.isMissing()) return;
  Doubt doubt;
  moreExtreme(context, value, earlier, 1, asText, doubt);
  if (doubt.of == Doubt::Of::NoOrder)
    failValue(context, value, concat({"values of one type, and has had ", previewValue(earlier)}));
  if (doubt) doubt.fail(context, *operand);
}

bool Aggregate::add(Context& context, Seen& /*seen*/, Tally& into, const Tally& share) const {
  if (share.count == 0) return false;
  const bool isFirst = into.count == 0;
  into.count += share.count;
  if (of == Of::Count || of == Of::Collect) return false;
  if (of <= Of::Avg) {
    into.value = fieldwright::add(context, isFirst ? Value::integer(0) : into.value, share.value);
    return true;
  }
  bool replaces = isFirst || of == Of::Last;
  if (!replaces && orders()) {
    // `checkOrder` has had its say.
    Doubt ignored;
    const Value extreme =
        moreExtreme(context, share.value, into.value, of == Of::Min ? -1 : 1, asText, ignored);
    return !std::exchange(into.value, extreme).isSameAs(extreme);
  }
  if (!replaces && of != Of::First) replaces = share.value.asBoolean() == (of == Of::Any);
  if (replaces) into.value = share.value;
  return replaces;
}

Value Aggregate::result(Context& context, const Tally& tally) const {
  if (of == Of::Count || (of == Of::Sum && tally.count == 0)) return Value::integer(tally.count);
  if (tally.count == 0) return of == Of::Any || of == Of::All ? Value::boolean(of == Of::All) : Value();
  return of == Of::Avg ? divide(context, tally.value, Value::integer(tally.count)) : tally.value;
}

}  // namespace fieldwright
