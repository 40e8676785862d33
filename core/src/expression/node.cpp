#include "expression/node.hpp"

#include "expression/nodes.hpp"
#include "value/operations.hpp"

namespace fieldwright {

void Node::failType(Context& context, const Value& value, std::string_view need,
                    std::string_view hint) const {
  context.site = &site;
  fail("type_mismatch", {describeOperand(*this, value), " (", describeKind(value.kind()), "), but ", need},
       {hint});
}

std::string describeOperand(const Node& node, const Value& value) {
  const bool named = node.constant() == nullptr && !node.site.text().empty();
  return concat({named ? node.site.text() : "the value", " is ", previewValue(value)});
}

std::string describeKind(Kind kind) {
  return concat({kind <= Kind::Null ? "" : kind == Kind::Object ? "an " : "a ", kindName(kind)});
}

}  // namespace fieldwright
