#include "formats/xml/entities.hpp"

#include <cstring>

#include "base/utf8.hpp"

namespace fieldwright {

void XmlEntities::declare(Use use, const XmlEntity& entity) {
  if (find(use, entity.name) != nullptr) return;
  const std::size_t size = entity.text.size();
  char* text = arena_.allocateBytes(size + InputBuffer::kPadding);
  std::memset(copyBytes(text, entity.text.data(), size), 0, InputBuffer::kPadding);
  XmlEntity* kept = arena_.make(XmlEntity{arena_.copy(entity.name), {text, size}, entity.external});
  Table& table = tables_[static_cast<int>(use)];
  table.index.add(arena_, kept->name);
  table.entities.push_back(kept);
}

XmlEntity* XmlEntities::find(Use use, std::string_view name) const {
  const Table& table = tables_[static_cast<int>(use)];
  const std::uint32_t number = table.index.find(name);
  return number == KeyIndex::kAbsent ? nullptr : table.entities[number];
}

XmlEntity* XmlEntities::resolve(const char* at, std::string_view name) {
  XmlEntity* entity = find(Use::General, name);
  if (entity != nullptr && entity->external) {
    faults_.fail(at, {"the entity '", name, "' is external, and external entities are never loaded"},
                 {"Put its text in the document."}, Code::Unsupported);
  }
  if (entity != nullptr) return entity;
  if (standalone || hasUnreadDeclarations || !usesParameterEntities) {
    faults_.fail(at, {"the entity '", name, "' is not declared in the document"},
                 {hasUnreadDeclarations ? "An external DTD is never loaded. " : "",
                  "Write the character itself or its number, such as '&#160;' for '&nbsp;', or declare the "
                  "entity in the DOCTYPE."});
  }
  if (unresolved_.empty()) unresolved_ = name;
  return nullptr;
}

void XmlEntities::enter(const char* at, XmlEntity& entity) {
  if (entity.expanding) faults_.fail(at, {"the entity '", entity.name, "' refers to itself"});
  if (expanding_.size() >= limits_.depth) faults_.failLimit(at, Limit::Depth, limits_.depth, "the entity");
  charge(at, entity.text.size());
  if (expanding_.empty()) faults_.reference = at;
  faults_.entity = entity.name;
  entity.expanding = true;
  expanding_.push_back(&entity);
}

void XmlEntities::leave() {
  expanding_.back()->expanding = false;
  expanding_.pop_back();
  if (expanding_.empty()) {
    faults_.reference = nullptr;
  } else {
    faults_.entity = expanding_.back()->name;
  }
}

void XmlEntities::charge(const char* at, std::uint64_t bytes) {
  expandedBytes_ += bytes;
  if (expandedBytes_ > limits_.entityBytes)
    faults_.failLimit(at, Limit::EntityBytes, limits_.entityBytes,
                      "the expansion of the document's entities");
}

bool XmlEntities::expandAttribute(std::string_view literal, Buffer& out) {
  bool unfit = false;
  for (XmlCursor cursor(faults_, literal); cursor.at < cursor.end;) {
    const char* special = findFirst(cursor.at, cursor.end, [](auto byte) {
      return (byte == '&') | (byte == '<') | (byte < 0x20) | (byte >= 0x80);
    });
    appendShort(out, between(cursor.at, special));
    cursor.at = special;
    if (special == cursor.end) break;
    if (*special == '<')
      faults_.fail(special, {"an attribute's value cannot hold '<'"}, {"Write it as '&lt;'."});
    if (*special == '&') {
      unfit |= expandReference(cursor, out);
      continue;
    }
    cursor.at = faults_.skipCharacter(special, cursor.end);
    appendShort(out, isSpace(*special) ? " " : between(special, cursor.at));
    if (*special == '\r') {
      unfit = true;
      // An entity's line ends were settled when it was declared.
      if (expanding_.empty()) cursor.take('\n');
    }
  }
  return unfit;
}

bool XmlEntities::expandReference(XmlCursor& cursor, Buffer& out) {
  const char* start = cursor.at;
  const XmlReference reference = cursor.expectReference();
  if (reference.character != 0) {
    out.advanceTo(writeCodePoint(out.reserve(4), reference.character));
    return false;
  }
  if (XmlEntity* entity = resolve(start, reference.name)) {
    enter(start, *entity);
    expandAttribute(entity->text, out);
    leave();
  } else {
    out.append(between(start, cursor.at));
  }
  return true;
}

}  // namespace fieldwright
