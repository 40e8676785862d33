#include "json/parser.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/json_tokens.hpp"
#include "base/key_index.hpp"
#include "json/json.hpp"
#include "value/verbatim.hpp"

// The tokens past the end all point at one byte of unknown value. The same token twice in a row is a fault,
// brackets aside, so the walks below check for the end only at brackets.

namespace fieldwright {

namespace {

constexpr bool opensContainer(char byte) {
  return (byte | 0x20) == '{';
}

constexpr char closerOf(char opener) {
  return static_cast<char>(opener + 2);
}

[[gnu::always_inline]] inline std::uint32_t byteBefore(const char* at) {
  return static_cast<std::uint8_t>(at[-1]);
}

// Whether a literal or a plain number reaches from `at` right to the `next` token. A block must be readable.
[[gnu::always_inline]] inline bool isUsualAtom(const char* at, const char* next) {
  const std::ptrdiff_t size = next - at;
  if (*at > '9') {
    const auto startsWith = [](const char* text, const char* word) {
      return loadBytes<std::uint32_t>(text) == loadBytes<std::uint32_t>(word);
    };
    return size == 4 ? startsWith(at, "null") || startsWith(at, "true")
                     : size == 5 && *at == 'f' && startsWith(at + 1, "alse");
  }
  if (size > kBlockSize) return false;
  // Digits, with at most one point inside them.
  const char* digits = at + (*at == '-' ? 1 : 0);
  const std::uint32_t end = 1U << (next - digits);
  const std::uint32_t others = bitsOf(static_cast<Block>(loadBytes<Block>(digits) - '0') > 9) & (end - 1);
  const int whole = std::countr_zero(others | end);
  const bool wholeIsGood = whole == 1 || (whole > 1 && *digits != '0');
  return wholeIsGood &&
         (others == 0 || (others == 1U << whole && digits[whole] == '.' && others << 1 != end));
}

// The end of the number or literal at `at`, or null. `next` is the following token.
[[gnu::always_inline]] inline const char* endOfAtom(const char* at, const char* next, const char* textEnd) {
  if (textEnd - at > kBlockSize && isUsualAtom(at, next)) return next;
  const char* end = endOfJsonAtom(at, next);
  return end != nullptr && (end == next || isSpace(*end)) ? end : nullptr;
}

[[gnu::always_inline]] inline Value atomBetween(const char* at, const char* end) {
  if (*at <= '9') return Value::digits(between(at, end));
  return *at == 'n' ? Value::null() : Value::boolean(*at == 't');
}

// A rough hash shows that most keys are new without comparing any.
[[gnu::noinline]] bool areSurelyDistinct(std::span<const Member> members) {
  constexpr std::size_t kMostToFilter = 128;
  if (members.size() > kMostToFilter) return false;
  std::array<std::uint32_t, 32> seen{};
  for (const Member& member : members) {
    if (member.key.form() != Form::Plain) return false;
    const std::string_view name = member.key.bytes();
    // These bytes are there even for an empty key, as its quotes are.
    const std::uint32_t sample = byteBefore(name.data() + 1) << 24 |
                                 byteBefore(name.data() + name.size() / 2 + 1) << 16 |
                                 byteBefore(endOf(name)) << 8;
    const std::uint32_t hash = (sample + static_cast<std::uint32_t>(name.size())) * 0x9E3779B1U >> 22;
    const std::uint32_t bit = 1U << (hash % 32);
    if ((seen[hash / 32] & bit) != 0) {
      for (const Member* earlier = members.data(); earlier != &member; ++earlier) {
        if (earlier->key.bytes().size() == name.size() && sameText(earlier->key.bytes(), name)) return false;
      }
    }
    seen[hash / 32] |= bit;
  }
  return true;
}

}  // namespace

bool JsonParser::index(std::string_view text) {
  forget();
  const std::span<const std::uint32_t> tokens = index_.build(text);
  if (tokens.empty()) return false;
  text_ = text.data();
  textEnd_ = endOf(text);
  nextBackslash_ = findByte(text_, textEnd_, '\\');
  for (const char* at = nextBackslash_; at != textEnd_; at = findByte(at, textEnd_, '\\')) {
    at = endOfJsonEscape(at, textEnd_);
    if (at == nullptr) return false;
  }
  token_ = tokens.data();
  lastToken_ = token_ + tokens.size();
  return true;
}

bool JsonParser::seek(const char* at) {
  while (!atEnd() && peek() < at) ++token_;
  return !atEnd() && peek() == at;
}

bool JsonParser::parse(Arena& arena, const Projection& projection, std::uint64_t depthLimit, Value& value) {
  arena_ = &arena;
  open_.clear();
  repeatedKey = {};
  unabridged_ = projection.unabridged;
  const char* start = peek();
  Shape shape;
  const Rest rest = projection.copied ? Rest::Verbatim : Rest::Dropped;
  if (!readValue({&projection, rest, static_cast<std::uint32_t>(depthLimit)}, shape, value)) {
    forget();
    return false;
  }
  const char* end = peek();
  while (isSpace(end[-1])) --end;
  source_ = between(start, end);
  return true;
}

bool JsonParser::parseAll(std::string_view text, Arena& arena, const Projection& projection,
                          std::uint64_t depthLimit, Value& value) {
  const bool good = index(text) && parse(arena, projection, depthLimit, value) && atEnd();
  forget();
  return good;
}

FW_COLD void JsonParser::startLayouts(const Projection& projection) {
  layouts_ = std::make_unique<JsonLayoutReader>(projection);
}

[[gnu::always_inline]] inline char JsonParser::takeToken(Shape& shape) {
  const char* at = text_ + *token_++;
  shape.lowestBefore = std::min(shape.lowestBefore, static_cast<std::uint8_t>(at[-1]));
  return *at;
}

template <typename... Values>
[[gnu::always_inline]] inline void JsonParser::push(const Values&... values) {
  auto* to = reinterpret_cast<Value*>(open_.reserve(sizeof...(values) * sizeof(Value)));
  ((*to++ = values), ...);
  open_.advanceTo(reinterpret_cast<char*>(to));
}

// `next` is the token after the string.
[[gnu::always_inline]] inline Value JsonParser::stringBetween(const char* opening, const char* next) {
  const char* end = next - 1;
  while (*end != '"') --end;
  const std::string_view inside = between(opening + 1, end);
  if (nextBackslash_ < end) [[unlikely]]
    return stringAfterBackslash(inside);
  return Value::plainText(inside);
}

Value JsonParser::stringAfterBackslash(std::string_view inside) {
  if (nextBackslash_ < inside.data()) nextBackslash_ = findByte(inside.data(), textEnd_, '\\');
  if (nextBackslash_ >= endOf(inside)) return Value::plainText(inside);
  return Value::escapedText(arena_->make(EscapedText{inside, arena_, {}}));
}

[[gnu::always_inline]] inline bool JsonParser::readValue(Wanted wanted, Shape& outer, Value& value) {
  if (atEnd()) return false;
  const char* at = peek();
  if (opensContainer(*at)) return readContainer(wanted, outer, value);
  ++token_;
  if (*at == '"') {
    value = stringBetween(at, peek());
    return true;
  }
  const char* end = endOfAtom(at, peek(), textEnd_);
  if (end != nullptr) value = atomBetween(at, end);
  return end != nullptr;
}

bool JsonParser::passContainer(std::uint32_t depthLeft, Shape& outer) {
  Shape shape;
  const bool good = skipContainer(depthLeft, shape);
  outer = {std::max(outer.height, shape.height), std::min(outer.lowestBefore, shape.lowestBefore)};
  return good;
}

bool JsonParser::readContainer(Wanted wanted, Shape& outer, Value& value) {
  const char* begin = peek();
  SourceContainer container{{}, arena_, nullptr, 0, 0, false, false, expandJson};
  Shape shape;
  const Projection* projection = wanted.projection;
  if (projection == nullptr || !(projection->entered || projection->whole)) {
    if (!skipContainer(wanted.depthLeft, shape)) return false;
  } else {
    if (wanted.depthLeft == 0) return false;
    ++token_;
    const std::uint32_t foldsBefore = folds_;
    const bool needsAll = projection->whole || (projection->kept && !projection->copied);
    const Wanted inside{projection, needsAll ? Rest::Read : wanted.rest, wanted.depthLeft - 1};
    if (*peek() == closerOf(*begin)) {
      takeToken(shape);
    } else if (!(*begin == '[' ? readItems(inside, shape, container)
                               : readMembers(inside, shape, container))) {
      return false;
    }
    if (token_ > lastToken_) return false;
    ++shape.height;
    container.folded = folds_ != foldsBefore;
    container.expand = nullptr;
  }
  container.json = between(begin, text_ + token_[-1] + 1);
  container.height = static_cast<std::uint16_t>(shape.height);
  container.compact = shape.lowestBefore > ' ';
  outer = {std::max(outer.height, shape.height), std::min(outer.lowestBefore, shape.lowestBefore)};
  value = Value::source(*begin == '[' ? Kind::List : Kind::Object, arena_->make(container));
  return true;
}

// How many items are left in a list whose next token starts one.
std::size_t JsonParser::countItemsLeft() const {
  std::size_t count = 1;
  std::size_t depth = 1;
  for (const std::uint32_t* token = token_; token < lastToken_ && depth > 0; ++token) {
    const char byte = text_[*token];
    if (opensContainer(byte)) ++depth;
    if ((byte | 0x20) == '}') --depth;
    if (byte == ',' && depth == 1) ++count;
  }
  return count;
}

bool JsonParser::readItems(Wanted wanted, Shape& shape, SourceContainer& container) {
  // A longer list is counted and then built in its place, so that it is not in memory twice.
  constexpr std::uint32_t kMostGathered = 16384;
  const std::size_t first = open_.size();
  Value* items = nullptr;
  const auto settle = [&](std::size_t more) {
    items = arena_->allocate<Value>(container.size + more);
    copyBytes(reinterpret_cast<char*>(items), open_.data() + first, container.size * sizeof(Value));
    open_.truncate(first);
  };
  char separator = ',';
  for (; separator == ','; ++container.size) {
    if (container.size == kMostGathered) settle(countItemsLeft());
    shape.lowestBefore = std::min(shape.lowestBefore, static_cast<std::uint8_t>(peek()[-1]));
    Value item;
    if (!readValue(wanted, shape, item)) return false;
    if (items == nullptr) {
      push(item);
    } else {
      items[container.size] = item;
    }
    separator = takeToken(shape);
  }
  if (items == nullptr) settle(0);
  container.children = items;
  return separator == ']';
}

// The usual member has a plain key, a plain scalar and a comma. This loop takes those for as long as they
// come, and makes values of `kAll` or of those that the projection names. It calls nothing, so its state
// stays in registers.
template <bool kAll>
void JsonParser::readUsualMembers(const Wanted& wanted, Shape& shape, Progress& progress) {
  constexpr std::ptrdiff_t kTokens = 4;
  constexpr std::ptrdiff_t kMostAtOnce = 64;
  const Projection& projection = *wanted.projection;
  const char* const text = text_;
  // Before this, no string has an escape and a block can be read at any token.
  const std::ptrdiff_t plainEnd = std::min(nextBackslash_ - text, textEnd_ - text - kBlockSize - 1);
  const std::uint32_t* token = token_;
  const std::uint32_t* const stop = token + std::min(lastToken_ - token - kTokens, kMostAtOnce * kTokens);
  auto* to = reinterpret_cast<Member*>(open_.reserve((kMostAtOnce + 1) * sizeof(Member)));
  std::uint32_t lowest = shape.lowestBefore;
  for (; token < stop && static_cast<std::ptrdiff_t>(token[3]) < plainEnd; token += kTokens) {
    const char* const opening = text + token[0];
    const char* const colon = text + token[1];
    if (*opening != '"' || loadBytes<std::uint16_t>(colon - 1) != loadBytes<std::uint16_t>("\":")) break;
    const char* const at = text + token[2];
    const char* const comma = text + token[3];
    const bool isString = *at == '"';
    if (*comma != ',' || !(isString ? comma[-1] == '"' : isUsualAtom(at, comma))) break;
    lowest = std::min({lowest, byteBefore(opening), byteBefore(at)});
    const std::string_view name = between(opening + 1, colon - 1);
    if constexpr (!kAll) {
      const std::uint8_t place = projection.places[Projection::roughHash(name)];
      if (place == 0) continue;
      if (place == Projection::kSeveral || name.size() > kBlockSize) break;
      if (!sameShortText(name, projection.children[place - 1].name)) continue;
      if (wanted.rest == Rest::Verbatim && progress.unwanted != token)
        *to++ = verbatimMembers(between(text + *progress.unwanted, text + token[-1]), lowest > ' ');
      progress.unwanted = token + kTokens;
      progress.note(place - 1);
    }
    *to++ = {Value::plainText(name),
             isString ? Value::plainText(between(at + 1, comma - 1)) : atomBetween(at, comma)};
  }
  token_ = token;
  shape.lowestBefore = static_cast<std::uint8_t>(lowest);
  open_.advanceTo(reinterpret_cast<char*>(to));
}

void JsonParser::pushVerbatim(const std::uint32_t* first, const std::uint32_t* separator,
                              const Shape& shape) {
  if (first > separator) return;
  const Member stretch =
      verbatimMembers(between(text_ + *first, text_ + *separator), shape.lowestBefore > ' ');
  push(stretch.key, stretch.value);
}

bool JsonParser::readMembers(Wanted wanted, Shape& shape, SourceContainer& container) {
  const Projection& projection = *wanted.projection;
  const bool readsAll = wanted.rest == Rest::Read || (unabridged_ && wanted.rest == Rest::Verbatim);
  const bool keepsText = wanted.rest == Rest::Verbatim && !readsAll;
  const std::size_t first = open_.size();
  Progress progress{.unwanted = token_, .mayRepeat = readsAll};
  char separator = ',';
  while (separator == ',') {
    readsAll ? readUsualMembers<true>(wanted, shape, progress)
             : readUsualMembers<false>(wanted, shape, progress);
    if (lastToken_ - token_ < 4) return false;
    const char* const opening = text_ + token_[0];
    const char* const colon = text_ + token_[1];
    const char* const at = text_ + token_[2];
    if (*opening != '"' || *colon != ':') return false;
    shape.lowestBefore = static_cast<std::uint8_t>(std::min(
        {std::uint32_t{shape.lowestBefore}, byteBefore(opening), byteBefore(colon), byteBefore(at)}));
    const Value key = stringBetween(opening, colon);
    const Projection* child = &projection;
    if (!projection.whole) child = !readsAll || opensContainer(*at) ? projection.find(key.asText()) : nullptr;
    const bool isWanted = child != nullptr || readsAll;
    if (isWanted && keepsText) pushVerbatim(progress.unwanted, token_ - 1, shape);
    token_ += 2;
    Value value;
    if (!isWanted && opensContainer(*at)) {
      if (!passContainer(wanted.depthLeft, shape)) return false;
    } else if (!readValue({child, wanted.rest, wanted.depthLeft}, shape, value)) {
      return false;
    }
    separator = takeToken(shape);
    if (!isWanted) continue;
    push(key, value);
    progress.unwanted = token_;
    if (!readsAll) progress.note(static_cast<std::size_t>(child - projection.children.data()));
  }
  if (keepsText) pushVerbatim(progress.unwanted, token_ - 1, shape);
  const auto size = static_cast<std::uint32_t>((open_.size() - first) / sizeof(Member));
  auto* members = arena_->allocate<Member>(size);
  copyBytes(reinterpret_cast<char*>(members), open_.data() + first, size * sizeof(Member));
  open_.truncate(first);
  container.children = members;
  container.size = size;
  if (progress.mayRepeat && !areSurelyDistinct({members, size})) foldRepeatedKeys(members, wanted, container);
  return separator == '}';
}

// As in JSON.parse, a repeated key keeps its first place and takes its last value. One that is only copied
// stays as it is.
void JsonParser::foldRepeatedKeys(Member* members, const Wanted& wanted, SourceContainer& container) {
  const Projection& projection = *wanted.projection;
  KeyIndex& index = *arena_->make(KeyIndex());
  index.reserve(*arena_, container.size);
  auto* places = arena_->allocate<std::uint32_t>(container.size);
  for (const Member member : std::span(members, std::exchange(container.size, 0))) {
    const std::uint32_t known = index.size();
    const std::uint32_t number = index.add(*arena_, member.name());
    const bool named = number < known && (projection.whole || projection.find(member.name()) != nullptr);
    if (named || (number < known && wanted.rest != Rest::Verbatim)) {
      repeatedKey = member.key;
      if (named) ++folds_;
      members[places[number]].value = member.value;
    } else {
      places[number] = container.size;
      members[container.size++] = member;
    }
  }
  if (index.size() == container.size) container.index = &index;
}

// Most of a large record passes through here, so its state is kept in locals.
bool JsonParser::skipContainer(std::uint32_t depthLeft, Shape& shape) {
  const char* const text = text_;
  const std::uint32_t* token = token_;
  std::uint32_t lowest = 0xFF;
  const auto take = [&] {
    const char* at = text + *token++;
    lowest = std::min<std::uint32_t>(lowest, static_cast<std::uint8_t>(at[-1]));
    return at;
  };
  char closers[Limits::kMaxDepth + 1];
  std::uint32_t depth = 0;
  char closer = 0;
  for (const char* at = text + *token++;; at = take()) {
    bool opened = false;
    if (*at != '"') {
      if (opensContainer(*at)) {
        if (depth == depthLeft || token > lastToken_) return false;
        closers[depth++] = closer;
        closer = closerOf(*at);
        shape.height = std::max(shape.height, depth);
        opened = text[*token] != closer;
      } else if (endOfAtom(at, text + *token, textEnd_) == nullptr) {
        return false;
      }
    }
    if (!opened) {
      for (char separator = *take(); separator != ','; separator = *take()) {
        if (separator != closer || token > lastToken_) return false;
        closer = closers[--depth];
        if (depth == 0) {
          token_ = token;
          shape.lowestBefore = static_cast<std::uint8_t>(lowest);
          return true;
        }
      }
    }
    if (closer != '}') continue;
    if (*take() != '"') return false;
    if (*take() != ':') return false;
  }
}

}  // namespace fieldwright
