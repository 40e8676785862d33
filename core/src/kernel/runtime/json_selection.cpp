#include "runtime/json_selection.hpp"

#include "json/json.hpp"
#include "number/number.hpp"

namespace fieldwright {

FW_COLD void JsonSelection::add(Arena& arena, const Value& key, const Node& node) {
  fields_.push_back({&node, arena.copy(concat({",\"", key.bytes(), "\":"}))});
}

Value JsonSelection::write(Context& context, Buffer& out) const {
  context.spend(fields_.size());
  auto* const values = context.arena.allocate<Value>(fields_.size());
  const std::size_t start = out.size();
  Value* next = values;
  std::size_t count = 0;
  bool isSimple = true;
  for (const Field& field : fields_) {
    Value value = field.node->fetch(context);
    if (value.isElement() || value.isList()) value = field.node->asWritten(context, value);
    *next++ = value;
    isSimple = isSimple && out.size() - start <= context.limits.recordBytes;
    if (value.isMissing() || !isSimple) continue;
    ++count;
    const std::string_view json = isCopiedAsJson(value) ? value.bytes() : "";
    char* const to = spillText(out.reserve(field.lead.size() + json.size() + 2 * kBlockSize), field.lead);
    out.advanceTo(isCopiedAsJson(value) ? copyAsJson(to, value) : to);
    if (isCopiedAsJson(value)) continue;
    // Printing a double counts as work.
    isSimple = !value.isList() && !value.hasMembers() && value.form() != Form::Double;
    if (isSimple) value.isNumber() ? writeNumber(value, out) : writeJsonScalar(value, out);
  }
  if (count == 0) out.push(',');
  out.push('}');
  out.data()[start] = '{';
  const std::size_t size = out.size() - start;
  const std::uint64_t work = count + size / Workspace::kBytesPerWorkUnit;
  if (isSimple && size <= context.limits.recordBytes && work <= context.workLeft()) {
    context.spend(work);
    return {};
  }
  out.truncate(start);
  return recordOf(context, values);
}

FW_COLD Value JsonSelection::recordOf(Context& context, const Value* values) const {
  auto* const members = context.arena.allocate<Member>(fields_.size());
  std::size_t count = 0;
  for (const Field& field : fields_) {
    const Value& value = *values++;
    if (!value.isMissing())
      members[count++] = {Value::plainText(between(field.lead.data() + 2, endOf(field.lead) - 2)), value};
  }
  return Value::object(members, count);
}

}  // namespace fieldwright
