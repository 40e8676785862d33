// The kinds of compiled expression. The plan owns every node; nodes only point to their operands.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "expression/node.hpp"

namespace fieldwright {

struct Table;
using NodePointer = std::unique_ptr<Node>;
using Operands = std::vector<const Node*>;

NodePointer makeConstant(const Value& value);
NodePointer makeRecord();
NodePointer makeSlot(std::uint32_t slot);
NodePointer makeRecordNo();
NodePointer makeRecordCount();
NodePointer makeParent(std::uint32_t level);
NodePointer makeList(Operands items);
/// The keys are distinct.
NodePointer makeObject(std::vector<Value> keys, Operands values);

NodePointer makeUnary(std::string_view symbol, const Node* operand);
/// Any operator but `&`, `==` and `!=`.
NodePointer makeBinary(std::string_view symbol, const Node* left, const Node* right);
NodePointer makeJoin(Operands parts);
/// Notes in its probe whether its sides ever had the same type.
NodePointer makeEquality(bool negated, const Node* left, const Node* right, std::uint32_t probe);

// The functions that do not evaluate all their arguments.
NodePointer makeIf(Operands arguments);
NodePointer makeTry(Operands arguments);
NodePointer makeCase(Operands arguments);
NodePointer makeLookup(const Table& table, const Node* key);

/// For messages: `qty is "x"`.
std::string describeOperand(const Node& node, const Value& value);
/// "a string", "an object", "null".
std::string describeKind(Kind kind);

}  // namespace fieldwright
