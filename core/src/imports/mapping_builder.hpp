// Writes the native mapping that an importer lowers to.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "imports/import.hpp"
#include "imports/place.hpp"
#include "syntax/syntax.hpp"

namespace fieldwright {

/// Adds a piece to a list in which `separator` stands between the pieces.
void appendListed(std::string& list, std::string_view piece, std::string_view separator = ", ");

/// The JSON for an expression: its text, or a number, boolean or null as itself.
std::string expressionJson(const Syntax& expression);

/// One field's name as a target or path: as it is, unless it would be read as a longer path.
std::string targetName(std::string_view name);

/// A JSON object, written member by member.
class JsonObject {
 public:
  JsonObject& json(std::string_view key, std::string_view json);
  JsonObject& text(std::string_view key, std::string_view text);
  JsonObject& expression(std::string_view key, const Syntax& expression);

  [[nodiscard]] bool empty() const { return members_.empty(); }
  [[nodiscard]] std::string finish() const { return concat({"{", members_, "}"}); }

 private:
  std::string members_;
};

class MappingBuilder {
 public:
  /// Starts a stage of the other system. Its first step gets the name, and faults in any of its steps are
  /// blamed on `place`.
  void beginStage(std::string_view name, const Place& place);
  /// Blames another place for the stage's further steps.
  void moveTo(const Place& place) { place_ = place; }

  /// Adds a step whose verb takes `json`.
  void step(std::string_view verb, std::string_view json, const Syntax* when = nullptr);
  /// Blames a place of its own for a part of the last step, such as "/each/to".
  void blame(std::string_view pointerInStep, const Place& place);

  /// Adds a top-level key that goes before the steps: `description`, `input`, `definitions`, `variables`.
  void section(std::string_view key, std::string_view json, const Place& place = {});

  [[nodiscard]] Imported finish();

 private:
  void addSource(std::string nativePointer, const Place& place);

  JsonObject root_ = JsonObject().json("version", "1");
  std::string steps_;
  std::size_t stepCount_ = 0;
  std::string name_;
  Place place_;
  Imported imported_;
};

}  // namespace fieldwright
