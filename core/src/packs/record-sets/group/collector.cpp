#include "packs/record-sets/group/collector.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "packs/record-sets/group/totals.hpp"
#include "packs/record-sets/group/value_wire.hpp"

namespace fieldwright {

namespace {

class GroupCollector final : public Collector {
 public:
  GroupCollector(const Grouping& grouping, Quota& held)
      : grouping_(grouping),
        totals_(grouping.aggregates),
        batches_{Batch(held, totals_.aggregates.size(), totals_.listCount()),
                 Batch(held, totals_.aggregates.size(), totals_.listCount())},
        index_(held),
        released_(held) {}

  Value prepare(Context& context) override {
    const Operands& keyParts = grouping_.keyParts;
    auto* const parts = context.arena.allocate<Value>(keyParts.size());
    identity_.clear();
    for (std::size_t at = 0; at < keyParts.size(); ++at) {
      const Value part = keyParts[at]->fetch(context);
      parts[at] = part.isElement() || part.isList() ? keyParts[at]->asWritten(context, part) : part;
      appendIdentity(context, parts[at], identity_);
    }
    // A sorted group may be closed by another item of the same input record.
    Arrival arrival{
        grouping_.sorted ? nullptr : find(identity_.view()), {}, {}, context.record, totals_.shares(context)};
    if (arrival.group == nullptr) {
      arrival.identity = context.copyText(identity_.view()).asText();
      arrival.key = grouping_.key.apply(context, Value::object(nullptr, 0), parts);
    }
    for (std::size_t at = 0; at < totals_.aggregates.size(); ++at) {
      if (totals_.mixesKinds(at)) checkOrder(context, arrival, at);
    }
    if (addsAtOnce && arrival.group != nullptr && totals_.addShort(*arrival.group, arrival.shares) &&
        grouping_.recordsSlot == kNoSlot)
      return {};
    arrivals_.push_back(arrival);
    return Value::integer(static_cast<std::int64_t>(arrivals_.size() - 1));
  }

  std::uint64_t add(Context& context, const Value& prepared, const Origin& origin) override {
    const auto number = static_cast<std::size_t>(prepared.coefficient());
    const Group& group = takeIn(context, arrivals_[number], origin);
    if (number + 1 == arrivals_.size()) arrivals_.clear();
    if (!context.traced) return 0;
    Origin first;
    newer_->keyOf(group, context.arena, first);
    return first.ticket;
  }

  [[nodiscard]] bool releasesEarly() const override { return grouping_.sorted; }

  void recordRejected() override { arrivals_.clear(); }

  [[nodiscard]] std::string_view hintOnMemory() const override {
    if (grouping_.sorted)
      return "One group must fit in memory. Select fewer fields first, or keep only totals.";
    if (grouping_.recordsSlot == kNoSlot)
      return "If the input is in the order of the key, use 'sorted'. If not, 'sort' it first, which the "
             "command `fieldwright run` does at any size.";
    return "For totals, use 'fields' in place of 'into'. If the input is in the order of the key, use "
           "'sorted'; if not, 'sort' it first, which the command `fieldwright run` does at any size. Or "
           "select fewer fields first.";
  }

  void finish(Context& context) override {
    finished_ = true;
    if (grouping_.always && newer_->groups.size() == 0)
      newer_->open(context, {}, Value::object(nullptr, 0), {});
  }

  bool take(Context& context, Value& record, Origin& origin) override {
    if (!finished_ && !grouping_.sorted) return false;
    released_.reset();
    Batch& batch = older_->taken < older_->groups.size() ? *older_ : *newer_;
    const std::uint32_t left = batch.groups.size() - batch.taken;
    if (left == 0 || !(finished_ || &batch == older_ || left > 1)) return false;
    const Group& group = *batch.groups[batch.taken++];
    record = batch.keyOf(group, context.arena, origin);
    totals_.publish(context, group);
    if (grouping_.recordsSlot != kNoSlot)
      context.slots[grouping_.recordsSlot] = batch.recordsOf(group, released_);
    return true;
  }

  void forget() override {
    newer_->clear();
    index_.clear();
  }

  FW_COLD bool save(WireWriter& wire) const override {
    for (const Aggregate::Seen& seen : totals_.seen) {
      wire.put(seen.kinds);
      wire.put(seen.terms);
    }
    Arena arena;
    for (const Group* group : newer_->groups.view()) {
      arena.reset();
      Origin origin;
      const Value key = newer_->keyOf(*group, arena, origin);
      wire.putText(group->identity());
      wire.put(origin.recordNo);
      wire.put(origin.position);
      if (!putValue(wire, key)) return false;
      for (const Tally& tally : std::span(group->tallies, totals_.aggregates.size())) {
        wire.put(tally.count);
        if (!putValue(wire, tally.value)) return false;
      }
    }
    return true;
  }

  FW_COLD bool merge(Context& context, WireReader wire, const Origin& shift) override {
    std::vector<Aggregate::Seen> merged = totals_.seen;
    for (Aggregate::Seen& seen : merged) {
      seen.kinds |= wire.take<std::uint8_t>();
      seen.terms.add(wire.take<Aggregate::Seen::Terms>());
      if (std::popcount(seen.kinds) > 1 || !seen.terms.addExactly()) return false;
    }
    totals_.seen = std::move(merged);
    while (!wire.atEnd()) {
      context.restoreWork();
      Arrival arrival{.identity = wire.takeText(),
                      .shares = context.arena.allocate<Tally>(totals_.aggregates.size())};
      Origin origin{wire.take<std::uint64_t>() + shift.recordNo, wire.take<Position>()};
      origin.position.line += shift.position.line;
      arrival.key = takeValue(wire, context.arena);
      for (Tally& share : std::span(arrival.shares, totals_.aggregates.size())) {
        share.count = wire.take<std::int64_t>();
        share.value = takeValue(wire, context.arena);
      }
      takeIn(context, arrival, origin);
      context.arena.reset();
    }
    return true;
  }

 private:
  /// A record that is prepared. It has its group, or else the identity and key to find or open that with.
  struct Arrival {
    Group* group = nullptr;
    std::string_view identity;
    Value key;
    Value record;
    Tally* shares = nullptr;
  };

  [[nodiscard]] Group* find(std::string_view identity) const {
    const ArenaList<Group*>& groups = newer_->groups;
    if (!grouping_.sorted) {
      char* const stored = index_.find(identity);
      return stored == nullptr ? nullptr : Group::withIdentityAt(stored);
    }
    Group* const last = groups.size() == 0 ? nullptr : groups[groups.size() - 1];
    return last != nullptr && sameBytes(last->identity(), identity) ? last : nullptr;
  }

  /// Groups may order values of different types, but each group of one.
  FW_COLD void checkOrder(Context& context, const Arrival& arrival, std::size_t at) {
    const Aggregate& aggregate = totals_.aggregates[at];
    const Value& value = arrival.shares[at].value;
    const std::string_view identity = identity_.view();
    for (auto earlier = arrivals_.rbegin(); earlier != arrivals_.rend(); ++earlier) {
      context.spend(1);
      const bool shared =
          (earlier->group != nullptr ? earlier->group->identity() : earlier->identity) == identity;
      if (!shared && grouping_.sorted) return;
      if (!shared || earlier->shares[at].count == 0) continue;
      totals_.follow(context, at, arrival.shares[at], earlier->shares[at]);
      break;
    }
    if (const Group* group = find(identity)) aggregate.checkOrder(context, value, group->tallies[at].value);
  }

  Group& open(Context& context, const Arrival& arrival, const Origin& origin) {
    if (Group* found = find(arrival.identity)) return *found;
    if (grouping_.sorted && older_->taken == older_->groups.size()) {
      older_->clear();
      std::swap(older_, newer_);
    }
    Group& group = newer_->open(context, arrival.identity, arrival.key, origin);
    if (!grouping_.sorted) index_.add(group.storedIdentity());
    return group;
  }

  Group& takeIn(Context& context, const Arrival& arrival, const Origin& origin) {
    Group& group = arrival.group != nullptr ? *arrival.group : open(context, arrival, origin);
    totals_.add(context, *newer_, group, arrival.shares);
    if (grouping_.recordsSlot != kNoSlot) newer_->addRecord(context, group, arrival.record);
    return group;
  }

  const Grouping& grouping_;
  Totals totals_;
  /// Sorted groups take turns in the two, so that one can be freed while the other fills.
  Batch batches_[2];
  Batch* older_ = &batches_[0];
  Batch* newer_ = &batches_[1];
  KeyTable index_;
  /// The records of the group that was taken last, unpacked.
  Arena released_;
  /// Those of the input record that is being mapped.
  std::vector<Arrival> arrivals_;
  Buffer identity_;
  bool finished_ = false;
};

}  // namespace

std::unique_ptr<Collector> collectGroups(const Grouping& grouping, Quota& held) {
  return std::make_unique<GroupCollector>(grouping, held);
}

}  // namespace fieldwright
