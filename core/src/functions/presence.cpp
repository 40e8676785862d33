#include "expression/nodes.hpp"
#include "functions/families.hpp"
#include "mapping/compiler.hpp"
#include "value/operations.hpp"

namespace fieldwright {

namespace {

class LazyNode : public Node {
 public:
  explicit LazyNode(Operands arguments) : arguments_(std::move(arguments)) {}

 protected:
  /// Missing if that argument was not written.
  Value evaluateArgument(Context& context, std::size_t index) const {
    return index < arguments_.size() ? arguments_[index]->evaluate(context) : Value();
  }
  Operands arguments_;
};

class IfNode final : public LazyNode {
 public:
  using LazyNode::LazyNode;
  Value evaluate(Context& context) const override {
    return evaluateArgument(context, arguments_[0]->test(context) ? 1 : 2);
  }
};

class TryNode final : public LazyNode {
 public:
  using LazyNode::LazyNode;

  Value evaluate(Context& context) const override {
    constexpr std::uint64_t kWorkOfFailing = 500;
    try {
      return evaluateArgument(context, 0);
    } catch (const Failure& failure) {
      if (failure.reach != Reach::Expression) throw;
    }
    context.spend(kWorkOfFailing);
    return evaluateArgument(context, 1);
  }
};

class CaseNode final : public LazyNode {
 public:
  using LazyNode::LazyNode;

  Value evaluate(Context& context) const override {
    const Value subject = evaluateArgument(context, 0);
    std::size_t index = 1;
    for (; index + 1 < arguments_.size(); index += 2) {
      if (equalValues(context, subject, evaluateArgument(context, index)))
        return evaluateArgument(context, index + 1);
    }
    return evaluateArgument(context, index);
  }
};

class LookupNode final : public Node {
 public:
  LookupNode(const Table& table, const Node* key) : table_(table), key_(*key) {}

  Value evaluate(Context& context) const override {
    const Value key = key_.evaluate(context);
    if (key.isMissing()) return {};
    if (key.isNull()) return Value::null();
    if (key.isList() || key.isObject())
      key_.failType(context, key, "lookup() needs text, a number or a boolean as its key");
    const std::string_view text = key.isText() ? key.asText() : textOf(context, key);
    context.spendBytes(text.size());
    return table_.find(text);
  }

 private:
  const Table& table_;
  const Node& key_;
};

Value exists(const Call& call) {
  return Value::boolean(!call[0].isMissing());
}

Value isEmpty(const Call& call) {
  const Value& value = call[0];
  if (value.isText()) return Value::boolean(value.asText().empty());
  if (value.isList()) return Value::boolean(value.items().empty());
  return Value::boolean(value.isObject() ? value.members().empty() : value.isAbsent());
}

Value type(const Call& call) {
  return Value::plainText(kindName(call[0].kind()));
}

// Those without a `call` are compiled to the nodes above.
constexpr FunctionSpec kPresenceSpecs[] = {
    {"exists(x: any|absent)", exists,
     FW_DOC("True unless `x` is missing. Null exists.", Example{"exists(a)", "true", R"({"a":null})"},
            Example{"exists(b)", "false"})},
    {"isEmpty(x: any|absent)", isEmpty,
     FW_DOC("True for missing, null, empty text, and an empty list or object.",
            Example{"isEmpty('')", "true"}, Example{"isEmpty(0)", "false"})},
    {"type(x: any|absent)", type,
     FW_DOC("One of `missing`, `null`, `boolean`, `number`, `string`, `list` and `object`.",
            Example{"type([1])", R"("list")"})},
    {"if(condition: boolean|absent, then: any|absent, otherwise?: any|absent)", nullptr,
     FW_DOC("Evaluates one branch. A missing or null condition is false; without `otherwise` the result is "
            "then missing.",
            Example{"if(qty > 9, 'bulk', 'single')", R"("bulk")", R"({"qty":12})"})},
    {"try(x: any|absent, fallback?: any|absent)", nullptr,
     FW_DOC("`x`, or `fallback` if `x` would reject the record. It never catches a limit.",
            Example{"try(number(qty), -1)", "-1", R"({"qty":"twelve"})"})},
    {"case(x: any|absent, key: any|absent, value: any|absent, ...more: any|absent)", nullptr,
     FW_DOC("The value after the first key that equals `x`. A last argument without a key is the result if "
            "none does.",
            Example{"case(side, 'B', 'buy', 'S', 'sell', 'other')", R"("sell")", R"({"side":"S"})"})},
    {"lookup(table: text, key: text|number|boolean)", nullptr,
     FW_DOC("The value under `key` in a table of the mapping or its options; missing if the key is unknown. "
            "The table's "
            "name must be a constant. A number or boolean is looked up by its text.")},
};

}  // namespace

NodePointer makeIf(Operands arguments) {
  return std::make_unique<IfNode>(std::move(arguments));
}

NodePointer makeTry(Operands arguments) {
  return std::make_unique<TryNode>(std::move(arguments));
}

NodePointer makeCase(Operands arguments) {
  return std::make_unique<CaseNode>(std::move(arguments));
}

NodePointer makeLookup(const Table& table, const Node* key) {
  return std::make_unique<LookupNode>(table, key);
}

std::span<const FunctionSpec> presenceFunctions() {
  return kPresenceSpecs;
}

}  // namespace fieldwright
