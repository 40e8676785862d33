#include "json/parser.hpp"

#include <algorithm>
#include <array>

#include "base/key_index.hpp"
#include "json/tokens.hpp"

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

// The end of the number or literal at `at`, or null. `next` is the following token.
[[gnu::always_inline]] inline const char* endOfAtom(const char* at, const char* next, const char* textEnd) {
  const std::ptrdiff_t size = next - at;
  if (size <= kBlockSize && textEnd - at > kBlockSize) {
    if (*at > '9') {
      const auto startsWith = [](const char* text, const char* word) {
        return loadBytes<std::uint32_t>(text) == loadBytes<std::uint32_t>(word);
      };
      if (size == 4 && (startsWith(at, "null") || startsWith(at, "true"))) return next;
      if (size == 5 && *at == 'f' && startsWith(at + 1, "alse")) return next;
    } else {
      // Most numbers are digits with at most one point inside them.
      const char* digits = at + (*at == '-' ? 1 : 0);
      const std::uint32_t end = 1U << (next - digits);
      const std::uint32_t others = bitsOf(static_cast<Block>(loadBytes<Block>(digits) - '0') > 9) & (end - 1);
      const int whole = std::countr_zero(others | end);
      const bool wholeIsGood = whole == 1 || (whole > 1 && *digits != '0');
      if (wholeIsGood &&
          (others == 0 || (others == 1U << whole && digits[whole] == '.' && others << 1 != end)))
        return next;
    }
  }
  const char* end = endOfJsonAtom(at, next);
  return end != nullptr && (end == next || isSpace(*end)) ? end : nullptr;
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
  const char* start = peek();
  Shape shape;
  if (!readValue({&projection, projection.kept, static_cast<std::uint32_t>(depthLimit)}, shape, value)) {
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

[[gnu::always_inline]] inline char JsonParser::takeToken(Shape& shape) {
  const char* at = text_ + *token_++;
  shape.lowestBefore = std::min(shape.lowestBefore, static_cast<std::uint8_t>(at[-1]));
  return *at;
}

[[gnu::always_inline]] inline void JsonParser::push(const Value& value) {
  char* to = open_.reserve(sizeof value);
  storeBytes(to, value);
  open_.advanceTo(to + sizeof value);
}

[[gnu::always_inline]] inline Value JsonParser::readString() {
  const char* begin = text_ + *token_++ + 1;
  const char* end = peek() - 1;
  while (*end != '"') --end;
  if (nextBackslash_ < end) {
    if (nextBackslash_ < begin) nextBackslash_ = findByte(begin, textEnd_, '\\');
    if (nextBackslash_ < end)
      return Value::escapedText(arena_->make(EscapedText{between(begin, end), arena_, {}}));
  }
  return Value::plainText(between(begin, end));
}

[[gnu::always_inline]] inline bool JsonParser::readValue(Wanted wanted, Shape& outer, Value& value) {
  if (atEnd()) return false;
  const char* at = peek();
  if (*at == '"') {
    value = readString();
    return true;
  }
  if (opensContainer(*at)) return readContainer(wanted, outer, value);
  ++token_;
  const char* end = endOfAtom(at, peek(), textEnd_);
  if (end == nullptr) return false;
  if (*at <= '9') {
    value = Value::digits(between(at, end));
  } else {
    value = *at == 'n' ? Value::null() : Value::boolean(*at == 't');
  }
  return true;
}

[[gnu::always_inline]] inline bool JsonParser::skipValue(std::uint32_t depthLeft, Shape& outer) {
  const char* at = peek();
  if (opensContainer(*at)) {
    Shape shape;
    const bool good = skipContainer(depthLeft, shape);
    outer = {std::max(outer.height, shape.height), std::min(outer.lowestBefore, shape.lowestBefore)};
    return good;
  }
  ++token_;
  return *at == '"' || endOfAtom(at, peek(), textEnd_) != nullptr;
}

bool JsonParser::readContainer(Wanted wanted, Shape& outer, Value& value) {
  const char* begin = peek();
  SourceContainer container{{}, arena_, nullptr, 0, 0, false, false};
  Shape shape;
  const Projection* projection = wanted.projection;
  if (projection == nullptr || !(projection->entered || projection->whole)) {
    if (!skipContainer(wanted.depthLeft, shape)) return false;
  } else {
    if (wanted.depthLeft == 0) return false;
    ++token_;
    const Wanted inside{projection, wanted.kept || projection->kept || projection->whole,
                        wanted.depthLeft - 1};
    if (*peek() == closerOf(*begin)) {
      takeToken(shape);
    } else if (!(*begin == '[' ? readItems(inside, shape, container)
                               : readMembers(inside, shape, container))) {
      return false;
    }
    if (token_ > lastToken_) return false;
    ++shape.height;
    container.expanded = true;
  }
  container.json = between(begin, text_ + token_[-1] + 1);
  container.height = static_cast<std::uint16_t>(shape.height);
  container.compact = shape.lowestBefore > ' ';
  outer = {std::max(outer.height, shape.height), std::min(outer.lowestBefore, shape.lowestBefore)};
  value = Value::source(*begin == '[' ? Kind::List : Kind::Object, arena_->make(container));
  return true;
}

bool JsonParser::readItems(Wanted wanted, Shape& shape, SourceContainer& container) {
  const std::size_t first = open_.size();
  char separator = ',';
  while (separator == ',') {
    shape.lowestBefore = std::min(shape.lowestBefore, static_cast<std::uint8_t>(peek()[-1]));
    Value item;
    if (!readValue(wanted, shape, item)) return false;
    push(item);
    separator = takeToken(shape);
  }
  container.size = static_cast<std::uint32_t>((open_.size() - first) / sizeof(Value));
  container.children = arena_->copy(open_.view().substr(first)).data();
  open_.truncate(first);
  return separator == ']';
}

bool JsonParser::readMembers(Wanted wanted, Shape& shape, SourceContainer& container) {
  const Projection& projection = *wanted.projection;
  const std::size_t first = open_.size();
  char separator = ',';
  while (separator == ',') {
    if (atEnd() || *peek() != '"') return false;
    shape.lowestBefore = std::min(shape.lowestBefore, static_cast<std::uint8_t>(peek()[-1]));
    const Value key = readString();
    if (takeToken(shape) != ':') return false;
    shape.lowestBefore = std::min(shape.lowestBefore, static_cast<std::uint8_t>(peek()[-1]));
    const Projection* child = &projection;
    if (!projection.whole)
      child = !wanted.kept || opensContainer(*peek()) ? projection.find(key.asText()) : nullptr;
    if (child != nullptr || wanted.kept) {
      Value value;
      if (!readValue({child, wanted.kept, wanted.depthLeft}, shape, value)) return false;
      push(key);
      push(value);
    } else if (!skipValue(wanted.depthLeft, shape)) {
      return false;
    }
    separator = takeToken(shape);
  }
  const auto size = static_cast<std::uint32_t>((open_.size() - first) / sizeof(Member));
  auto* members = arena_->allocate<Member>(size);
  copyBytes(reinterpret_cast<char*>(members), open_.data() + first, size * sizeof(Member));
  open_.truncate(first);
  container.children = members;
  container.size = size < 2 ? size : foldRepeatedKeys(members, size);
  return separator == '}';
}

// As in JSON.parse, a repeated key keeps its first place and takes its last value.
std::uint32_t JsonParser::foldRepeatedKeys(Member* members, std::uint32_t size) {
  constexpr std::uint32_t kMostToFilter = 128;
  std::array<std::uint64_t, 16> seen{};
  KeyIndex index;
  std::uint32_t distinct = 0;
  for (std::uint32_t at = 0; at < size; ++at) {
    const std::string_view name = members[at].name();
    std::size_t place = distinct;
    if (size > kMostToFilter) {
      place = index.add(*arena_, name);
    } else {
      // A rough hash shows that most keys are new without comparing any.
      const auto byteAt = [name](std::size_t offset) {
        return std::uint32_t{static_cast<std::uint8_t>(name[offset])};
      };
      const std::uint32_t sample =
          name.empty() ? 0 : byteAt(0) << 24 | byteAt(name.size() / 2) << 16 | byteAt(name.size() - 1) << 8;
      const std::uint32_t hash = (sample + static_cast<std::uint32_t>(name.size())) * 0x9E3779B1U >> 22;
      const std::uint64_t bit = std::uint64_t{1} << (hash % 64);
      if ((seen[hash / 64] & bit) != 0) place = findMember({members, distinct}, name);
      seen[hash / 64] |= bit;
    }
    if (place < distinct) {
      members[place].value = members[at].value;
      repeatedKey = members[at].key;
    } else if (distinct++ != at) {
      members[place] = members[at];
    }
  }
  return distinct;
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
    if (closer == '}' && (*take() != '"' || *take() != ':')) return false;
  }
}

}  // namespace fieldwright
