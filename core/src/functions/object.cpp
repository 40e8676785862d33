// Takes objects apart and puts them together.
#include "functions/families.hpp"
#include "record/operations.hpp"

namespace fieldwright {
namespace {

constexpr std::string_view kKey = "key";
constexpr std::string_view kValue = "value";

Value listMembers(const Call& call, Value (*itemFor)(Workspace& workspace, const Member& member)) {
  const std::span<const Member> members = call[0].members();
  Value* const items = call.context.allocateItems(members.size());
  for (std::size_t at = 0; at < members.size(); ++at) items[at] = itemFor(call.context, members[at]);
  return Value::list(items, members.size());
}

Value keysOf(const Call& call) {
  return listMembers(call, [](Workspace&, const Member& member) { return member.key; });
}

Value valuesOf(const Call& call) {
  return listMembers(call, [](Workspace&, const Member& member) { return member.value; });
}

Value entriesOf(const Call& call) {
  return listMembers(call, [](Workspace& workspace, const Member& member) {
    Member* const entry = workspace.allocateMembers(2);
    entry[0] = {Value::plainText(kKey), member.key};
    entry[1] = {Value::plainText(kValue), withoutAttributes(workspace, member.value)};
    return Value::object(entry, 2);
  });
}

/// The key is missing if the entry has no usable shape.
Member readEntry(const Value& entry) {
  if (entry.isObject()) return {entry.field(kKey), entry.field(kValue)};
  if (!entry.isList() || entry.items().empty() || entry.items().size() > 2) return {};
  // A list literal drops a missing value, which leaves the key alone.
  return {entry.items()[0], entry.items().size() == 2 ? entry.items()[1] : Value()};
}

void setMember(Workspace& workspace, ObjectBuilder& object, const Value& key, const Value& value) {
  workspace.spend(4 + key.asText().size() / Workspace::kBytesPerWorkUnit);
  object.set(key, value);
}

Value fromEntries(const Call& call) {
  Context& context = call.context;
  ObjectBuilder object(context, call[0].items().size());
  for (const Value& item : call[0].items()) {
    if (item.isNull()) continue;
    const Member entry = readEntry(item);
    if (!entry.key.isText() && !entry.key.isNumber() && !entry.key.isBoolean()) {
      call.fail(0, Code::TypeMismatch, {"holds ", previewValue(item), " where an entry is needed"},
                {"An entry is { key: k, value: v } or [k, v], and its key is text, a number or a boolean."});
    }
    setMember(context, object, Value::text(textOf(context, entry.key)),
              withoutAttributes(context, entry.value));
  }
  return object.finishIndexed();
}

Value mergeObjects(const Call& call) {
  ObjectBuilder merged(call.context);
  for (std::size_t index = 0; index < call.size(); ++index) {
    for (const Value& object : itemsOf(call[index])) {
      call.context.spend(1);
      if (object.isNull()) continue;
      if (!object.isObject())
        call.fail(index, Code::TypeMismatch, {"holds ", previewValue(object), " where an object is needed"});
      // Fields are carried along as they are, so XML leaves keep their attributes.
      for (const Member& member : object.members()) setMember(call.context, merged, member.key, member.value);
    }
  }
  return merged.finishIndexed();
}

constexpr FunctionSpec kObjectSpecs[] = {
    {"keys(object: object) -> [text]", keysOf,
     FW_DOC("The field names, in order.", Example{"keys({ b: 1, a: 2 })", R"(["b","a"])"})},
    {"values(object: object) -> list", valuesOf,
     FW_DOC("The field values, in order.", Example{"values({ b: 1, a: 2 })", "[1,2]"})},
    {"entries(object: object) -> [object]", entriesOf,
     FW_DOC("A `{ key, value }` for each field, in order.",
            Example{"entries({ a: 1 })", R"([{"key":"a","value":1}])"})},
    {"fromEntries(entries: list) -> object", fromEntries,
     FW_DOC("An object from `{ key, value }` objects or `[key, value]` pairs. A repeated key keeps its first "
            "place "
            "and its last value; a null entry or a missing value writes nothing.",
            Example{"fromEntries([{ key: 'a', value: 1 }, ['b', 2]])", R"({"a":1,"b":2})"})},
    {"merge(object: object|list, ...more: object|list) -> object", mergeObjects,
     FW_DOC(
         "The top-level fields of several objects, or of a list of them, in one object. A repeated key keeps "
         "its "
         "first place and its last value. To skip an object that may be absent, use a list: `merge([a, b])`.",
         Example{"merge({ a: 1, b: 2 }, { b: 3 })", R"({"a":1,"b":3})"},
         Example{"merge([{ a: 1 }, null, { b: 2 }])", R"({"a":1,"b":2})"})},
};

}  // namespace

std::span<const FunctionSpec> objectFunctions() {
  return kObjectSpecs;
}

}  // namespace fieldwright
