#include "tools/workbench.hpp"

#include <algorithm>
#include <cmath>

#include "base/spelling.hpp"
#include "base/utf8.hpp"
#include "json/json.hpp"
#include "record/operations.hpp"

namespace fieldwright::tools {

Workbench::Workbench(Host& host) : context(memory_, {}, host) {
  liftWorkLimit();
}

void Workbench::liftWorkLimit() {
  context.limits.work = INT64_MAX;
  context.restoreWork();
}

Value Workbench::list(std::span<const Value> items) {
  ListBuilder built(context, items.size());
  for (const Value& item : items) built.push(item);
  return built.finish();
}

Value Workbench::object(std::initializer_list<std::pair<std::string_view, Value>> members) {
  ObjectBuilder built(context, members.size());
  for (const auto& [name, value] : members) built.set(text(name), value);
  return built.finish();
}

Value Workbench::with(const Value& object, std::string_view name, const Value& value) {
  ObjectBuilder built(context);
  if (object.isObject()) {
    for (const Member& member : object.members()) built.append(member.key, member.value);
  }
  built.set(text(name), value);
  return built.finish();
}

Value Workbench::parse(std::string_view json) {
  return parseJson(memory_, json, context.limits.depth);
}

Value Workbench::options(std::string_view json, std::string_view known) {
  const Value given = json.empty() ? object({}) : parse(json);
  if (!given.isObject()) refuseOption({"the options must be an object"});
  for (const Member& member : given.members()) {
    if (isAmong(member.name(), known)) continue;
    Speller speller(member.name());
    for (const std::string_view name : partsOf(known, " ")) speller.consider(name);
    refuseOption({"there is no option '", member.name(), "'"}, {speller.hint()});
  }
  return given;
}

std::string_view Workbench::textOfScalar(const Value& value) {
  if (value.isText()) return value.asText();
  return value.isNumber() || value.isBoolean() ? textOf(context, value) : std::string_view();
}

Value shareValue(double share) {
  if (share <= 0 || share >= 1) return Value::integer(share <= 0 ? 0 : 1);
  return Value::scaled(std::clamp<std::int64_t>(std::llround(share * 100), 1, 99), -2);
}

std::string quoted(std::string_view text) {
  const bool raw =
      findInvalidUtf8(text) == std::string_view::npos &&
      std::ranges::none_of(text, [](char byte) { return byte == '\'' || (byte >= 0 && byte < ' '); });
  return raw ? concat({"'", text, "'"}) : quoteJson(text);
}

std::string literalOf(const Value& value) {
  return value.isText() ? quoted(value.asText()) : toJson(value);
}

Texts partsOf(std::string_view text, std::string_view separator) {
  Texts parts;
  for (std::size_t at = 0; (at = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  parts.push_back(text);
  return parts;
}

bool isAmong(std::string_view word, std::string_view words) {
  for (std::size_t at = 0; !word.empty() && (at = words.find(word, at)) != std::string_view::npos; ++at) {
    const std::size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
      return word.find(' ') == std::string_view::npos;
  }
  return false;
}

bool hasAnyOf(std::string_view text, std::string_view bytes) {
  return text.find_first_of(bytes) != std::string_view::npos;
}

void refuseOption(Parts message, Parts hint) {
  throw Error({makeDiagnostic(Code::BadOption, message, hint)});
}

}  // namespace fieldwright::tools
