#include "packs/record-sets/nest/collector.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/key_index.hpp"
#include "packs/record-sets/nest/tree.hpp"
#include "record/fields.hpp"
#include "record/operations.hpp"

namespace fieldwright {
namespace {

class TreeCollector final : public Collector {
 public:
  FW_COLD TreeCollector(const Shape& shape, Quota& held) : shape_(shape), tree_(shape, held), arena_(held) {}

  Value prepare(Context& context) override {
    const Site* const site = context.site;
    const TreeArrival arrival{context.allocateItems(shape_.leaves.size()),
                              context.arena.allocate<NodePlace>(shape_.levels.size())};
    for (std::size_t number = 0; number < shape_.leaves.size(); ++number) {
      const ShapeLeaf& leaf = shape_.leaves[number];
      const Value value = leaf.isTotal ? Value() : valueOf(context, leaf);
      arrival.values[number] = value.isAbsent() ? Value::null() : value;
    }
    for (std::size_t level = shape_.levels.size(); level-- > 0;) identify(context, level, arrival);
    context.site = site;
    const Finding onRoot = judgeRoot(context, arrival.values);
    const Finding below = locate(context, Shape::kRoot, &tree_.rootNode(),
                                 meet(context, Shape::kRoot, 0, arrival, &tree_.rootNode()).first, arrival);
    const Finding& finding = below.outcome == Outcome::None ? onRoot : below;
    if (finding.outcome == Outcome::Duplicate && !shape_.merges) failDuplicate(shape_.levels[finding.level]);
    arrivals_.push_back(arrival);
    return Value::integer(static_cast<std::int64_t>(arrivals_.size() - 1));
  }

  std::uint64_t add(Context& context, const Value& prepared, const Origin& origin) override {
    if (!started_) origin_ = origin.keptIn(context, arena_);
    started_ = true;
    const auto number = static_cast<std::size_t>(prepared.coefficient());
    TreeArrival& arrival = arrivals_[number];
    arrival.followsOthers = number > 0;
    tree_.add(context, arrival);
    if (number + 1 == arrivals_.size()) forgetArrivals();
    return origin_.ticket;
  }

  void recordRejected() override { forgetArrivals(); }

  [[nodiscard]] std::string_view hintOnMemory() const override {
    return "A nest holds its whole tree. To write a part at a time, use a group with 'sorted'; for totals, a "
           "group with 'fields'.";
  }

  FW_COLD void finish(Context& context) override { result_ = tree_.finish(context); }

  [[nodiscard]] bool releasesEarly() const override { return false; }

  FW_COLD bool take(Context& /*context*/, Value& record, Origin& origin) override {
    if (result_.isMissing()) return false;
    record = std::exchange(result_, Value());
    origin = origin_;
    return true;
  }

 private:
  /// In rising order: a record's effect is the greatest that it has anywhere.
  enum class Outcome : std::uint8_t { None, Duplicate, Added };
  struct Finding {
    Outcome outcome = Outcome::None;
    /// The innermost that it joins.
    std::uint32_t level = Shape::kRoot;
  };

  [[nodiscard]] const ShapeLevel& root() const { return shape_.levels[Shape::kRoot]; }

  Value valueOf(Context& context, const ShapeLeaf& leaf) const {
    const Value value = leaf.expression->fetch(context);
    if (!value.isElement() && !value.isList()) return value;
    const bool staysWhole =
        shape_.keepsElements && isLeafWithAttributes(value) && value.asElement().name == leaf.name;
    return staysWhole ? value : leaf.expression->asWritten(context, value);
  }

  /// Leaves are equal if their texts are, but those that are written whole differ by their attributes too.
  static bool isLeafWithAttributes(const Value& value) { return value.isText() && hasAttributes(value); }
  static Value comparable(const Value& value) {
    return isLeafWithAttributes(value) ? Value::object(value.members().data(), value.members().size())
                                       : value;
  }

  /// The levels inside it must have their places already.
  void identify(Context& context, std::size_t number, const TreeArrival& arrival) {
    const ShapeLevel& level = shape_.levels[number];
    const Value* const values = arrival.values;
    NodePlace& place = *new (arrival.places + number) NodePlace;
    for (const std::uint32_t leaf : level.leaves)
      place.hasContent |= shape_.leaves[leaf].written && !values[leaf].isNull();
    for (const std::uint32_t inner : level.repeats) place.hasContent |= arrival.places[inner].hasContent;
    if (!level.totals.empty()) {
      place.shares = tree_.totalsOf(number).shares(context);
      // A record without an item must not make one just to be counted in it.
      place.hasContent |= level.isOutermost || level.leaves.empty();
      for (std::size_t at = 0; at < level.aggregates.size(); ++at)
        place.hasContent |= level.aggregates[at].operand != nullptr && place.shares[at].count > 0;
    }
    if (!place.hasContent || number == Shape::kRoot) return;
    const bool isOneText = level.leaves.size() == 1 && comparable(values[level.leaves[0]]).isText();
    if (isOneText) {
      place.identity = values[level.leaves[0]].asText();
      context.spendBytes(place.identity.size());
    } else if (!level.alwaysNew) {
      key_.clear();
      key_.push('\xFF');  // No text has this byte, so the two kinds of identity cannot be confused.
      for (const std::uint32_t leaf : level.leaves) appendIdentity(context, comparable(values[leaf]), key_);
      place.identity = context.copyText(key_.view()).asText();
    }
  }

  /// Fails if the record has another value than the earlier ones, where the tree has room for just one.
  Finding judgeRoot(Context& context, const Value* values) {
    if (arrivals_.empty()) pendingRoot_.clear();
    Outcome outcome = root().totals.empty() ? Outcome::None : Outcome::Added;
    for (std::size_t at = 0; at < root().leaves.size(); ++at) {
      const std::uint32_t leaf = root().leaves[at];
      if (arrivals_.empty()) pendingRoot_.push_back(tree_.rootValue(leaf));
      Value& known = pendingRoot_[at];
      if (values[leaf].isNull()) continue;
      const bool equal = equalValues(context, comparable(known), comparable(values[leaf]));
      outcome = std::max(outcome, equal ? Outcome::Duplicate : Outcome::Added);
      if (!equal && !tree_.mayReplace(leaf, known)) {
        if (holdsNothing(values[leaf])) continue;
        failConflict(context, shape_.leaves[leaf], known, values[leaf]);
      }
      known = values[leaf];
    }
    return {outcome};
  }

  /// Looks up the record's nodes inside `parent`, which is null if it is not in the tree yet.
  Finding locate(Context& context, std::uint32_t outer, const TreeNode* parent, std::uint32_t met,
                 const TreeArrival& arrival) {
    const std::vector<std::uint32_t>& repeats = shape_.levels[outer].repeats;
    Finding all;
    for (std::size_t at = 0; at < repeats.size(); ++at) {
      const std::uint32_t inner = repeats[at];
      const ShapeLevel& level = shape_.levels[inner];
      NodePlace& place = arrival.places[inner];
      if (!place.hasContent) continue;
      if (parent != nullptr && !level.alwaysNew)
        place.number = parent->branches[at].index.find(place.identity);
      const bool isThere = place.number != KeyIndex::kAbsent;
      const TreeNode* node =
          isThere && level.keepsNodes() ? &parent->branches[at].nodes[place.number] : nullptr;
      const auto [own, isFirst] = meet(context, inner, met, arrival, node);
      Finding finding = level.repeats.empty() ? Finding() : locate(context, inner, node, own, arrival);
      if (finding.outcome == Outcome::None)
        finding = {level.totals.empty() ? Outcome::Duplicate : Outcome::Added, inner};
      if (!isThere && isFirst) finding.outcome = Outcome::Added;
      if (finding.outcome > all.outcome) all = finding;
    }
    return all;
  }

  /// Numbers the nodes that the records of one input record go to, as none of those is in the tree until all
  /// have passed. Says too whether this is the first of them to go there.
  std::pair<std::uint32_t, bool> meet(Context& context, std::uint32_t level, std::uint32_t parent,
                                      const TreeArrival& arrival, const TreeNode* node) {
    const NodePlace& place = arrival.places[level];
    if (place.shares != nullptr && node != nullptr && node->totals != nullptr)
      checkOrder(context, level, place.shares, node->totals->tallies);
    if (!shape_.multiplied) return {0, true};
    key_.clear();
    const std::uint32_t way[] = {level, parent};
    key_.append({reinterpret_cast<const char*>(way), sizeof way});
    key_.append(place.identity);
    const std::uint32_t number = met_.add(context.arena, context.arena.copy(key_.view()));
    if (number == metShares_.size()) {
      const std::span<const Tally> shares(place.shares, shape_.levels[level].aggregates.size());
      metShares_.push_back(copyItems(context.arena.allocate<Tally>(shares.size()), shares));
      return {number, true};
    }
    const std::vector<Aggregate>& aggregates = shape_.levels[level].aggregates;
    for (std::size_t at = 0; at < aggregates.size(); ++at) {
      if (!aggregates[at].orders()) continue;
      tree_.totalsOf(level).follow(context, at, place.shares[at], metShares_[number][at]);
      metShares_[number][at] = place.shares[at];
    }
    return {number, false};
  }

  void checkOrder(Context& context, std::uint32_t level, const Tally* shares, const Tally* earlier) const {
    const Totals& totals = tree_.totalsOf(level);
    for (std::size_t at = 0; at < totals.aggregates.size(); ++at) {
      if (totals.mixesKinds(at))
        totals.aggregates[at].checkOrder(context, shares[at].value, earlier[at].value);
    }
  }

  void forgetArrivals() {
    arrivals_.clear();
    met_ = {};
    metShares_.clear();
  }

  FW_COLD [[noreturn]] void failDuplicate(const ShapeLevel& level) const {
    const std::string key = shape_.multiplied
                                ? R"(a "#key" that tells them apart, such as the 'index' of an explode)"
                                : R"("#key": "$recordNo")";
    const std::string keeping =
        &level == &root() ? concat({"put its fields and ", key, " under a key that ends in []"})
        : level.content.type == ShapeNode::Type::Leaf ? concat({"make \"", level.name, "\" an object with ",
                                                                key, " in it, or use collect() in a 'group'"})
                                                      : concat({"give \"", level.name, "\" ", key});
    fail(
        Code::DuplicateRecord, {"the record adds nothing to the tree, as an earlier one had the same values"},
        {"To keep it, ", keeping, R"(. To merge such records, add "#merge": true at the top of the shape.)"});
  }

  FW_COLD [[noreturn]] static void failConflict(Context& context, const ShapeLeaf& leaf, const Value& known,
                                                const Value& value) {
    context.site = &leaf.source->site;
    fail(Code::NameCollision,
         {leaf.source->site.text(), " is ", previewValue(value),
          ", but the tree has one place for it, which holds ", previewValue(known)},
         {"To keep each value, put it under a key that ends in []. To let the last one win, add \"#merge\": "
          "true at the top of the shape."});
  }

  const Shape& shape_;
  NodeTree tree_;
  Arena arena_;
  Buffer key_;

  // Of the input record that is being mapped. They point into its memory.
  std::vector<TreeArrival> arrivals_;
  std::vector<Value> pendingRoot_;
  KeyIndex met_;
  std::vector<Tally*> metShares_;

  bool started_ = false;
  Origin origin_;
  Value result_;
};

}  // namespace

FW_COLD std::unique_ptr<Collector> collectTree(const Shape& shape, Quota& held) {
  return std::make_unique<TreeCollector>(shape, held);
}

}  // namespace fieldwright
