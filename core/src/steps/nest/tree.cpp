#include "steps/nest/tree.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/arena_list.hpp"
#include "base/key_index.hpp"
#include "record/operations.hpp"

namespace fieldwright {
namespace {

/// The nodes of one repeating key inside one parent. A repeating node's own content never changes, as it is
/// its identity, so the node is built once as the value it will be written as; only these lists grow.
struct Branch {
  ArenaList<Value> nodes;
  /// The nodes' identities. An index for each branch keeps a search within memory that was just used.
  KeyIndex index;
  /// By a node's number in `index`, if nodes have branches of their own.
  ArenaList<Branch*> below;
  /// The list's place in the parent; null until the parent is built.
  Value* list = nullptr;

  [[nodiscard]] Value asList() const { return Value::list(nodes.data(), nodes.size()); }
};

class TreeCollector final : public Collector {
 public:
  FW_COLD TreeCollector(const Shape& shape, Quota& held)
      : shape_(shape), arena_(held), latest_(shape.leaves.size()) {
    for (std::size_t count = root().leaves.size(); count > 0; --count)
      latestArenas_.push_back(std::make_unique<Arena>(held));
    rootBranches_.resize(root().repeats.size());
  }

  /// Gives a list: each leaf's value, then each level's identity, which is null if the level has no content
  /// and true if it need not be spelled out.
  Value prepare(Context& context) override {
    const std::size_t size = shape_.leaves.size() + shape_.levels.size();
    Value* const values = context.allocateItems(size);
    Value* const identities = values + shape_.leaves.size();
    for (std::size_t leaf = 0; leaf < shape_.leaves.size(); ++leaf) {
      const Value value = shape_.leaves[leaf].expression->result(context);
      values[leaf] = value.isAbsent() ? Value::null() : value;
    }
    identities[Shape::kRoot] = Value::null();
    for (std::size_t level = shape_.levels.size() - 1; level > Shape::kRoot; --level)
      identities[level] = identify(context, shape_.levels[level], values, identities);
    return Value::list(values, size);
  }

  std::uint64_t add(Context& context, const Value& prepared, const Origin& origin) override {
    if (!started_) origin_ = origin.keptIn(context, arena_);
    started_ = true;
    const Value* const values = prepared.items().data();
    const Outcome onRoot = overwriteRoot(context, values);
    const Outcome onRepeats = addBelow(context, root(), rootBranches_.data(), values);
    if ((onRepeats == Outcome::None ? onRoot : onRepeats) == Outcome::Duplicate && duplicates_++ == 0)
      firstDuplicate_ = origin.recordNo;
    return origin_.ticket;
  }

  [[nodiscard]] std::string_view hintOnMemory() const override {
    return "A nest holds its whole tree. To write a part at a time, use a group with 'sorted'; for totals, a "
           "group with 'fields'.";
  }

  FW_COLD void finish(Context& context) override {
    const std::span<const ShapeNode> outermost = root().content.children;
    auto* const members = arena_.allocate<Member>(outermost.size());
    const Source source{latest_.data(), rootBranches_.data(), /*copies=*/false};
    std::size_t size = 0;
    for (const ShapeNode& node : outermost) {
      if (!buildMember(context, node, source, members[size])) {
        if (node.type != ShapeNode::Type::Object) continue;
        members[size].value = Value::object(nullptr, 0);
      }
      ++size;
    }
    tree_ = Value::object(members, size);
    if (duplicates_ > 0) warnOfDuplicates(context);
  }

  [[nodiscard]] bool releasesEarly() const override { return false; }

  FW_COLD bool take(Context& /*context*/, Value& record, Origin& origin) override {
    if (tree_.isMissing()) return false;
    record = std::exchange(tree_, Value());
    origin = origin_;
    return true;
  }

 private:
  /// In rising order: a record's effect is the greatest that it has anywhere.
  enum class Outcome : std::uint8_t { None, Duplicate, Added };

  /// What one node is built from.
  struct Source {
    const Value* values;
    Branch* branches;
    bool copies;
  };

  [[nodiscard]] const ShapeLevel& root() const { return shape_.levels[Shape::kRoot]; }

  Value identify(Context& context, const ShapeLevel& level, const Value* values, const Value* identities) {
    bool hasContent = false;
    for (const std::uint32_t leaf : level.leaves)
      hasContent |= shape_.leaves[leaf].written && !values[leaf].isNull();
    for (const std::uint32_t inner : level.repeats) hasContent |= !identities[inner].isNull();
    if (!hasContent) return Value::null();
    const bool isOneText = level.leaves.size() == 1 && values[level.leaves[0]].isText();
    if (isOneText) context.spendBytes(values[level.leaves[0]].asText().size());
    if (level.alwaysNew || isOneText) return Value::boolean(true);
    key_.clear();
    key_.push('\xFF');  // No text has this byte, so the two kinds of identity cannot be confused.
    for (const std::uint32_t leaf : level.leaves) appendIdentity(context, values[leaf], key_);
    return context.copyText(key_.view());
  }

  Outcome overwriteRoot(Context& context, const Value* values) {
    Outcome effect = Outcome::None;
    for (std::size_t at = 0; at < root().leaves.size(); ++at) {
      const std::uint32_t leaf = root().leaves[at];
      if (values[leaf].isNull()) continue;
      const bool equal = equalValues(context, latest_[leaf], values[leaf]);
      effect = std::max(effect, equal ? Outcome::Duplicate : Outcome::Added);
      // Other values may be equal yet written differently, as 1 and 1.0 are.
      if (equal && values[leaf].isText()) continue;
      latestArenas_[at]->reset();
      latest_[leaf] = copyValue(context, *latestArenas_[at], values[leaf]);
    }
    return effect;
  }

  Outcome addBelow(Context& context, const ShapeLevel& level, Branch* branches, const Value* values) {
    Outcome effect = Outcome::None;
    for (std::size_t at = 0; at < level.repeats.size(); ++at) {
      const std::uint32_t inner = level.repeats[at];
      const Value& identity = values[shape_.leaves.size() + inner];
      if (identity.isNull()) continue;
      const ShapeLevel& repeat = shape_.levels[inner];
      Branch& branch = branches[at];
      const std::string_view key =
          repeat.alwaysNew ? "" : (identity.isText() ? identity : values[repeat.leaves[0]]).asText();
      const std::uint32_t number = branch.index.find(key);
      const bool isNew = number == KeyIndex::kAbsent;
      effect = std::max(effect, isNew ? Outcome::Added : Outcome::Duplicate);
      Branch* const made = isNew ? addNode(context, repeat, branch, values) : nullptr;
      if (isNew && !repeat.alwaysNew) {
        branch.index.add(arena_, arena_.copy(key));
        if (!repeat.repeats.empty()) branch.below.push(arena_, made);
      }
      if (!repeat.repeats.empty())
        effect = std::max(effect, addBelow(context, repeat, isNew ? made : branch.below[number], values));
    }
    return effect;
  }

  /// Returns the new node's own branches.
  Branch* addNode(Context& context, const ShapeLevel& level, Branch& branch, const Value* values) {
    auto* const inner = arena_.allocate<Branch>(level.repeats.size());
    std::uninitialized_value_construct_n(inner, level.repeats.size());
    branch.nodes.push(arena_, build(context, level.content, {values, inner, /*copies=*/true}));
    if (branch.list != nullptr) *branch.list = branch.asList();
    return inner;
  }

  /// Missing if the node has nothing in it.
  Value build(Context& context, const ShapeNode& node, const Source& source) {
    if (node.type == ShapeNode::Type::Leaf) {
      const Value& value = source.values[node.index];
      if (value.isAbsent()) return {};
      if (!source.copies) return value;
      return value.form() == Form::Plain ? Value::plainText(arena_.copy(value.asText()))
                                         : copyValue(context, arena_, value);
    }
    auto* const members = arena_.allocate<Member>(node.children.size());
    std::size_t size = 0;
    for (const ShapeNode& child : node.children)
      size += buildMember(context, child, source, members[size]) ? 1 : 0;
    return size == 0 ? Value() : Value::object(members, size);
  }

  bool buildMember(Context& context, const ShapeNode& node, const Source& source, Member& member) {
    if (node.type != ShapeNode::Type::Repeat) {
      member = {node.key, build(context, node, source)};
      return !member.value.isMissing();
    }
    Branch& branch = source.branches[node.index];
    member = {node.key, branch.asList()};
    branch.list = &member.value;
    return true;
  }

  FW_COLD void warnOfDuplicates(Context& context) const {
    Diagnostic warning = makeWarning(
        Code::DuplicateRecords,
        {std::to_string(duplicates_), duplicates_ == 1 ? " duplicate record" : " duplicate records",
         " added nothing to the tree; the first is record ", std::to_string(firstDuplicate_)},
        {"To keep equal records apart, add \"#key\": \"$recordNo\" to the innermost repeating node."});
    warning.pointer = shape_.pointer;
    context.warnOnce(std::move(warning));
  }

  const Shape& shape_;
  Arena arena_;
  std::vector<Branch> rootBranches_;
  /// The values outside any repeat, by leaf. Each has an arena, so that overwriting it frees the old one.
  std::vector<Value> latest_;
  std::vector<std::unique_ptr<Arena>> latestArenas_;
  Buffer key_;

  bool started_ = false;
  Origin origin_;
  std::uint64_t duplicates_ = 0;
  std::uint64_t firstDuplicate_ = 0;
  Value tree_;
};

}  // namespace

FW_COLD std::unique_ptr<Collector> collectTree(const Shape& shape, Quota& held) {
  return std::make_unique<TreeCollector>(shape, held);
}

}  // namespace fieldwright
