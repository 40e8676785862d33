#include "imports/mapping_builder.hpp"

#include <utility>

#include "json/json.hpp"

namespace fieldwright {

void appendListed(std::string& list, std::string_view piece, std::string_view separator) {
  if (!list.empty()) list.append(separator);
  list.append(piece);
}

std::string expressionJson(const Syntax& expression) {
  if (expression.type == Syntax::Type::Literal) return expression.text;
  return quoteJson(printExpression(expression));
}

std::string targetName(std::string_view name) {
  // Text that is no valid path is one plain name, and inner spaces or hyphens alone never make a path.
  const bool plain = !name.empty() && name.find_first_of(".[`$(\t\r\n") == std::string_view::npos &&
                     name.front() != ' ' && name.back() != ' ';
  return plain ? std::string(name) : printName(name);
}

JsonObject& JsonObject::json(std::string_view key, std::string_view json) {
  appendListed(members_, concat({quoteJson(key), ":", json}), ",");
  return *this;
}

JsonObject& JsonObject::text(std::string_view key, std::string_view text) {
  return json(key, quoteJson(text));
}

JsonObject& JsonObject::expression(std::string_view key, const Syntax& expression) {
  return json(key, expressionJson(expression));
}

void MappingBuilder::beginStage(std::string_view name, const Place& place) {
  name_ = name;
  place_ = place;
}

void MappingBuilder::step(std::string_view verb, std::string_view json, const Syntax* when) {
  JsonObject step;
  if (!name_.empty()) step.text("name", name_);
  name_.clear();
  if (when != nullptr) step.expression("when", *when);
  appendListed(steps_, step.json(verb, json).finish(), ",");
  ++stepCount_;
  blame("", place_);
}

void MappingBuilder::blame(std::string_view pointerInStep, const Place& place) {
  addSource(concat({"/steps/", std::to_string(stepCount_ - 1), pointerInStep}), place);
}

void MappingBuilder::section(std::string_view key, std::string_view json, const Place& place) {
  root_.json(key, json);
  addSource(concat({"/", key}), place);
}

void MappingBuilder::addSource(std::string nativePointer, const Place& place) {
  imported_.sources.push_back({std::move(nativePointer), {}, place.position});
  if (place.pointer.exists()) imported_.sources.back().pointer = place.pointer.text();
}

Imported MappingBuilder::finish() {
  imported_.mapping = root_.json("steps", concat({"[", steps_, "]"})).finish();
  return std::move(imported_);
}

}  // namespace fieldwright
