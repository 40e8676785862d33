// Constants, variables, and list and object literals.
#include "expression/nodes.hpp"
#include "formats/scope.hpp"

namespace fieldwright {

namespace {

class ConstantNode final : public Node {
 public:
  explicit ConstantNode(const Value& value) : value_(value) {}
  Value evaluate(Context& /*context*/) const override { return value_; }
  [[nodiscard]] const Value* constant() const override { return &value_; }

 private:
  Value value_;
};

template <typename Read>
class ReadingNode final : public Node {
 public:
  explicit ReadingNode(Read read) : read_(read) {}
  Value evaluate(Context& context) const override { return read_(context); }

 private:
  Read read_;
};

template <typename Read>
NodePointer makeReading(Read read) {
  return NodePointer(new ReadingNode<Read>(read));
}

class ListNode final : public Node {
 public:
  explicit ListNode(Operands items) : items_(std::move(items)) {}

  Value evaluate(Context& context) const override {
    ListBuilder list(context, items_.size());
    for (const Node* item : items_) list.push(item->evaluate(context));
    return list.finish();
  }

 private:
  Operands items_;
};

class ObjectNode final : public Node {
 public:
  ObjectNode(std::vector<Value> keys, Operands values) : keys_(std::move(keys)), values_(std::move(values)) {}

  Value evaluate(Context& context) const override {
    ObjectBuilder object(context, keys_.size());
    for (std::size_t index = 0; index < keys_.size(); ++index)
      object.append(keys_[index], values_[index]->result(context));
    return object.finish();
  }

 private:
  std::vector<Value> keys_;
  Operands values_;
};

}  // namespace

FW_COLD NodePointer makeConstant(const Value& value) {
  return std::make_unique<ConstantNode>(value);
}

FW_COLD NodePointer makeRecord() {
  return makeReading([](Context& context) { return context.record; });
}

FW_COLD NodePointer makeSlot(std::uint32_t slot) {
  return makeReading([slot](Context& context) { return context.slots[slot]; });
}

FW_COLD NodePointer makeRecordNo() {
  return makeReading(
      [](Context& context) { return Value::integer(static_cast<std::int64_t>(context.origin.recordNo)); });
}

FW_COLD NodePointer makeRecordCount() {
  return makeReading(
      [](Context& context) { return Value::integer(static_cast<std::int64_t>(context.recordCount)); });
}

FW_COLD NodePointer makeParent(std::uint32_t level) {
  return makeReading([level](Context& context) {
    const Scope* scope = Scope::outward(context.origin.parent.get(), level);
    return scope == nullptr ? Value() : scope->asObject();
  });
}

FW_COLD NodePointer makeList(Operands items) {
  return std::make_unique<ListNode>(std::move(items));
}

FW_COLD NodePointer makeObject(std::vector<Value> keys, Operands values) {
  return std::make_unique<ObjectNode>(std::move(keys), std::move(values));
}

}  // namespace fieldwright
