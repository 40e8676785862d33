#include "record/path.hpp"

#include <algorithm>
#include <optional>

#include "number/number.hpp"
#include "record/fields.hpp"
#include "record/operations.hpp"
#include "syntax/lexer.hpp"
#include "syntax/syntax.hpp"

namespace fieldwright {

namespace {

Value readStep(const Value& parent, const Value& step) {
  if (step.isText()) return fieldOf(parent, step.asText());
  if (!step.isNumber()) return {};
  const std::span<const Value> items = itemsOf(parent);
  const std::size_t position = positionOf(step.coefficient(), items.size());
  return position < items.size() ? items[position] : Value();
}

// Reads `[3]`, `[-1]` or `[*]` after its opening bracket.
std::optional<Value> readIndex(std::string_view source, Token& token) {
  token = readToken(source, token.end);
  const bool negative = token.is("-");
  if (negative) token = readToken(source, token.end);
  std::optional<Value> step;
  if (token.is("*") && !negative) {
    step = Value::null();
  } else if (token.type == Token::Type::Number) {
    if (const std::optional<std::int64_t> index = toInteger(Value::digits(token.text)))
      step = Value::integer(negative ? -*index : *index);
  }
  token = readToken(source, token.end);
  return token.is("]") ? step : std::nullopt;
}

// Empty unless all of the text is a path, without spaces between its parts.
Path parsePath(Arena& arena, std::string_view source) {
  Path path;
  for (Token token; token.end < source.size();) {
    if (source[token.end] == '[' && !path.empty()) {
      ++token.end;
      const std::optional<Value> index = readIndex(source, token);
      if (!index) return {};
      path.push_back(*index);
      continue;
    }
    if (!path.empty() && source[token.end++] != '.') return {};
    if (!source.substr(token.end).starts_with('`') && nameSize(source.substr(token.end)) == 0) return {};
    token = readToken(source, token.end);
    path.push_back(classifiedText(arena.copy(token.text)));
  }
  return path;
}

}  // namespace

Path parseTargetPath(Arena& arena, std::string_view text) {
  Path parsed;
  try {
    parsed = parsePath(arena, text);
  } catch (const Failure&) {
    parsed.clear();
  }
  if (parsed.empty()) parsed.push_back(classifiedText(arena.copy(text)));
  return parsed;
}

Value readPath(const Value& root, PathView path) {
  Value value = root;
  for (const Value& step : path) value = readStep(value, step);
  return value;
}

bool startsWith(PathView path, PathView prefix) {
  const auto sameStep = [](const Value& a, const Value& b) {
    if (a.kind() != b.kind()) return false;
    return a.isText() ? a.asText() == b.asText() : a.coefficient() == b.coefficient();
  };
  return path.size() >= prefix.size() && std::equal(prefix.begin(), prefix.end(), path.begin(), sameStep);
}

std::string pathText(PathView path) {
  std::string text = path.empty() || !path.front().isText() ? "$" : "";
  for (const Value& step : path) {
    if (step.isText()) {
      text += concat({text.empty() ? "" : ".", printName(step.asText())});
    } else {
      text += concat({"[", step.isNumber() ? std::to_string(step.coefficient()) : "*", "]"});
    }
  }
  return text;
}

}  // namespace fieldwright
