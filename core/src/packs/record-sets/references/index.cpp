#include "packs/record-sets/references/index.hpp"

#include <algorithm>
#include <bit>

#include "json/json.hpp"
#include "number/decimal.hpp"
#include "number/number.hpp"
#include "record/cells.hpp"
#include "record/operations.hpp"
#include "text/casing.hpp"

namespace fieldwright {

namespace {

/// The text without what may be the exponent of a workbook's number.
std::string_view withoutExponent(std::string_view text) {
  std::size_t end = text.size();
  while (end > 0 && text.size() - end < 3 && isDigit(text[end - 1])) --end;
  if (end > 0 && (text[end - 1] == '-' || text[end - 1] == '+')) --end;
  return end > 0 && (text[end - 1] == 'e' || text[end - 1] == 'E') ? text.substr(0, end - 1) : text;
}

/// Appends the significant digits of text that may be a numeral with some decimal mark. False for other text.
bool appendDigitsOfNumeral(Context& context, std::string_view text, Buffer& out) {
  if (text.empty() || isAsciiLetter(text.front())) return false;
  char* const start = out.reserve(text.size());
  char* to = start;
  bool isAscii = true;
  char before = ' ';
  for (const char byte : withoutExponent(text)) {
    if (isDigit(byte)) {
      if (to != start || byte != '0') *to++ = byte;
    } else if (static_cast<std::uint8_t>(byte) >= 0x80) {
      isAscii = false;
    } else if ((byte > '9' && byte < 0x7F) || byte == '/' || (byte == '-' && isDigit(before))) {
      return false;
    }
    before = byte;
  }
  if (to == start && text.find('0') == std::string_view::npos) return false;
  if (!isAscii && !parseNumber(context, text, '.').isNumber() && !parseNumber(context, text, ',').isNumber())
    return false;
  while (to != start && to[-1] == '0') --to;
  out.advanceTo(to);
  return true;
}

/// `spelling` is any buffer that reading a number does not use.
std::uint32_t hashOfJoinKey(Context& context, std::span<const Value> key, Buffer& spelling) {
  spelling.clear();
  for (const Value& part : key) {
    if (part.isText()) {
      const std::string_view text = part.asText();
      context.spendBytes(text.size());
      if (!appendDigitsOfNumeral(context, text, spelling)) {
        if (key.size() == 1) return hashOfKey(text);
        spelling.append(text);
      }
    } else if (part.isNumber()) {
      spendOnDigits(context, part);
      DigitRoom room;
      const Decimal decimal = decimalOf(part, room);
      spelling.append(decimal.head);
      spelling.append(decimal.tail);
    } else {
      appendIdentity(context, part, spelling);
    }
    spelling.push('\0');
  }
  return hashOfKey(spelling.view());
}

[[gnu::always_inline]] inline bool isSameKeyPart(Context& context, const Value& a, const Value& b) {
  if (a.kind() != b.kind()) return false;
  return a.isText() ? sameText(a.asText(), b.asText()) : equalValues(context, a, b);
}

bool isCellOfNumber(Context& context, const Value& cell, const Value& number) {
  return cell.isCell() && number.isNumber() && equalValues(context, numeralInText(context, cell), number);
}

/// Keys that fail to match only by trailing zeros leave a doubt, unless there is one already.
bool keysMatch(Context& context, std::span<const Value> key, std::span<const Value> other, Doubt& doubt,
               std::size_t& partInDoubt) {
  std::size_t near = key.size();
  for (std::size_t at = 0; at < key.size(); ++at) {
    const Value& a = key[at];
    const Value& b = other[at];
    if (isSameKeyPart(context, a, b) || isCellOfNumber(context, a, b) || isCellOfNumber(context, b, a))
      continue;
    if (!a.isCell() || !b.isCell() || !differInTrailingZeros(context, a, b)) return false;
    near = at;
  }
  if (near < key.size() && !doubt) {
    doubt = {Doubt::Of::TrailingZeros, key[near], other[near]};
    partInDoubt = near;
  }
  return near == key.size();
}

Doubt doubtOfPart(Context& context, const ReferenceIndex::Part& part, const Value& value) {
  if (value.isNumber()) {
    if (!part.plainNumeral.isMissing()) return {Doubt::Of::PlainNumeral, part.plainNumeral, value, true};
    if (!part.cellWithoutMark.isMissing()) return {Doubt::Of::NoNumber, part.cellWithoutMark, value, true};
  }
  if (!value.isText() || part.number.isMissing()) return {};
  if (numeralInText(context, value).isNumber())
    return value.isCell() ? Doubt() : Doubt{Doubt::Of::PlainNumeral, value, part.number};
  return value.isCell() && needsDecimalMark(context, value) ? Doubt{Doubt::Of::NoNumber, value, part.number}
                                                            : Doubt();
}

}  // namespace

bool matchesNothing(std::span<const Value> key) {
  return std::ranges::any_of(key, [](const Value& part) {
    return part.isAbsent() || (part.isText() && part.asText().empty()) || isEmptyCell(part);
  });
}

void ReferenceIndex::note(Context& context, std::span<const Value> key) {
  const auto bitOf = [](const Value& some) {
    return static_cast<std::uint8_t>(1 << static_cast<int>(some.kind()));
  };
  for (std::size_t at = 0; at < key.size(); ++at) {
    Part& part = parts[at];
    const Value& value = key[at];
    const bool isNumeral = value.isText() && numeralInText(context, value).isNumber();
    part.kinds |= bitOf(value) | (value.isCell() && isNumeral ? bitOf(Value::integer(0)) : 0);
    part.cellSorts |= static_cast<std::uint8_t>(1 << static_cast<int>(value.cell()));
    part.hasDecimalComma =
        part.hasDecimalComma || value.cell() == Cell::DecimalComma || value.cell() == Cell::EitherMark;
    Value* first = nullptr;
    if (value.isNumber()) {
      first = &part.number;
    } else if (isNumeral && !value.isCell()) {
      first = &part.plainNumeral;
    } else if (!isNumeral && value.isCell() && needsDecimalMark(context, value)) {
      first = &part.cellWithoutMark;
    }
    if (first == nullptr || !first->isMissing()) continue;
    *first = value.isText() ? Value::text(records->arena.copy(value.asText())).asCell(value.cell())
                            : copyValue(context, records->arena, value);
  }
}

// From the last record to the first, so that each goes to the front of its key's list.
void ReferenceIndex::build(Context& context) {
  const std::uint32_t count = records->size();
  const std::size_t slotCount = std::size_t{count} + count / 2 + 1;
  slots_ = {records->arena.allocate<std::uint32_t>(slotCount), slotCount};
  std::ranges::fill(slots_, kNone);
  // No number has all these bits, so no slot in use looks empty.
  numberMask_ = std::bit_ceil(count + 1) - 1;
  std::vector<Value> key(parts.size());
  std::vector<Value> other(parts.size());
  const auto isSame = [&context](const Value& a, const Value& b) {
    return a.cell() == b.cell() && isSameKeyPart(context, a, b);
  };
  for (std::uint32_t number = count; number-- > 0;) {
    context.arena.reset();
    context.restoreWork();
    if (!records->key(context.arena, number, which_, key)) continue;
    const std::uint32_t hash = hashOfJoinKey(context, key, context.scratch);
    std::size_t at = firstSlot(hash);
    for (; slots_[at] != kNone; at = slotAfter(at)) {
      if ((slots_[at] & ~numberMask_) != tagOf(hash)) continue;
      records->key(context.arena, slots_[at] & numberMask_, which_, other);
      if (std::ranges::equal(key, other, isSame)) break;
    }
    if (slots_[at] != kNone) link(number, slots_[at] & numberMask_);
    slots_[at] = tagOf(hash) | number;
  }
}

FW_COLD void ReferenceIndex::unpackKeys() {
  keys_ = records->arena.allocate<Value>(records->size() * parts.size());
  for (std::uint32_t number = 0; number < records->size(); ++number) {
    const std::span<Value> key(keys_ + number * parts.size(), parts.size());
    if (records->key(records->arena, number, which_, key)) std::ranges::for_each(key, decodeAll);
  }
}

std::span<const Value> ReferenceIndex::keyOf(Arena& arena, std::uint32_t number) const {
  if (keys_ != nullptr) return {keys_ + number * parts.size(), parts.size()};
  const std::span<Value> key(arena.allocate<Value>(parts.size()), parts.size());
  records->key(arena, number, which_, key);
  return key;
}

void ReferenceIndex::link(std::uint32_t number, std::uint32_t next) {
  if (next_ == nullptr) {
    next_ = records->arena.allocate<std::uint32_t>(records->size());
    std::fill_n(next_, records->size(), kNone);
  }
  next_[number] = next;
}

// Text that starts with a letter is no numeral, so it matches only itself.
[[gnu::always_inline]] inline std::uint32_t ReferenceIndex::findWord(std::string_view word) const {
  if (word.empty() || !isAsciiLetter(word.front())) return kNone;
  const std::uint32_t hash = hashOfKey(word);
  for (std::size_t at = firstSlot(hash); slots_[at] != kNone; at = slotAfter(at)) {
    if ((slots_[at] & ~numberMask_) != tagOf(hash)) continue;
    const Value& other = keys_[slots_[at] & numberMask_];
    if (other.isText() && sameText(other.asText(), word)) return slots_[at] & numberMask_;
  }
  return kNone;
}

// Most keys are one code, of which a small reference has one record.
std::span<const std::uint32_t> ReferenceIndex::find(Context& context, std::span<const Value> key,
                                                    Doubt& doubt, std::size_t& partInDoubt) const {
  const bool isUnique = keys_ != nullptr && next_ == nullptr && std::has_single_bit(parts[0].cellSorts);
  const std::uint32_t number =
      isUnique && key.size() == 1 && key[0].isText() ? findWord(key[0].asText()) : kNone;
  if (number == kNone) return findAll(context, key, doubt, partInDoubt);
  context.spend(2 + key[0].asText().size() / Workspace::kBytesPerWorkUnit);
  return {context.arena.make(number), 1};
}

std::span<const std::uint32_t> ReferenceIndex::findAll(Context& context, std::span<const Value> key,
                                                       Doubt& doubt, std::size_t& partInDoubt) const {
  if (matchesNothing(key)) return {};
  const std::uint32_t hash = hashOfJoinKey(context, key, context.scratch);
  ArenaList<std::uint32_t> found;
  std::size_t keysFound = 0;
  for (std::size_t at = firstSlot(hash); slots_[at] != kNone; at = slotAfter(at)) {
    if ((slots_[at] & ~numberMask_) != tagOf(hash)) continue;
    const std::uint32_t first = slots_[at] & numberMask_;
    context.spend(1);
    if (!keysMatch(context, key, keyOf(context.arena, first), doubt, partInDoubt)) continue;
    for (std::uint32_t number = first; number != kNone; number = recordAfter(number))
      found.push(context.arena, number);
    ++keysFound;
  }
  const std::span<std::uint32_t> numbers = found.view();
  context.spend(numbers.size());
  if (keysFound > 1) {
    std::make_heap(numbers.begin(), numbers.end());
    std::sort_heap(numbers.begin(), numbers.end());
  }
  for (std::size_t at = 0; numbers.empty() && !doubt && at < key.size(); ++at) {
    doubt = doubtOfPart(context, parts[at], key[at]);
    partInDoubt = at;
  }
  return numbers;
}

}  // namespace fieldwright
