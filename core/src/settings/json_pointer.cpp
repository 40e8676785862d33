#include "settings/json_pointer.hpp"

namespace fieldwright {

JsonPointer::JsonPointer(Arena& arena) : last_(arena.make(Step{&arena, nullptr, {}})) {}

JsonPointer JsonPointer::child(std::string_view name) const {
  JsonPointer child;
  if (exists()) child.last_ = last_->arena->make(Step{last_->arena, last_, name});
  return child;
}

std::string_view JsonPointer::keep(std::string_view name) const {
  return exists() ? last_->arena->copy(name) : name;
}

std::string JsonPointer::text() const {
  std::string text;
  append(last_, text);
  return text;
}

void JsonPointer::append(const Step* step, std::string& text) {
  if (step == nullptr || step->previous == nullptr) return;
  append(step->previous, text);
  text += '/';
  for (const char byte : step->name) {
    if (byte == '~' || byte == '/') {
      text += byte == '~' ? "~0" : "~1";
    } else {
      text += byte;
    }
  }
}

}  // namespace fieldwright
