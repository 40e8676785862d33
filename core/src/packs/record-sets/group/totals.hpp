// Running totals over sets of records, for every step that has them.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "number/decimal.hpp"
#include "packs/record-sets/group/batch.hpp"

namespace fieldwright {

/// The aggregates among some expressions.
std::vector<Aggregate> planAggregates(Planner& planner, std::span<const Expr* const> expressions);

/// One run's use of some aggregates. Each set of records is a Group of a Batch.
class Totals {
 public:
  explicit Totals(std::span<const Aggregate> planned) : aggregates(planned), seen(planned.size()) {}

  /// How many lists a group needs for them.
  [[nodiscard]] std::size_t listCount() const;
  /// The current record's share in each. It may fail, and changes no group.
  Tally* shares(Context& context);
  /// Whether that one has had values that cannot be ordered with each other. Each group must have one kind,
  /// so its shares then need `Aggregate::checkOrder` before they are added.
  [[nodiscard]] bool mixesKinds(std::size_t at) const { return (seen[at].kinds & (seen[at].kinds - 1)) != 0; }
  /// That check, against an earlier share of the same input record for the same group. `share` becomes the
  /// extreme of the two, so that the next needs checking against it alone.
  void follow(Context& context, std::size_t at, Tally& share, Tally earlier);
  void add(Context& context, Batch& batch, Group& group, const Tally* shares);
  /// Adds the shares that cannot fail, as counts and short sums cannot, and empties them. True if that was
  /// all.
  bool addShort(Group& group, Tally* shares) const;
  /// Puts a group's results in the aggregates' slots.
  void publish(Context& context, const Group& group) const;

  std::span<const Aggregate> aggregates;
  std::vector<Aggregate::Seen> seen;
};

[[gnu::always_inline]] inline Tally* Totals::shares(Context& context) {
  auto* const all = context.arena.allocate<Tally>(aggregates.size());
  for (std::size_t at = 0; at < aggregates.size(); ++at) {
    const Aggregate& aggregate = aggregates[at];
    all[at] = aggregate.operand == nullptr ? Tally{{}, 1} : aggregate.share(context, seen[at]);
  }
  return all;
}

[[gnu::always_inline]] inline bool Totals::addShort(Group& group, Tally* shares) const {
  bool isAll = true;
  for (std::size_t at = 0; at < aggregates.size(); ++at) {
    Tally& share = shares[at];
    Tally& tally = group.tallies[at];
    if (share.count == 0) continue;
    if (aggregates[at].of != Aggregate::Of::Count) {
      ShortDecimal sum;
      ShortDecimal term;
      if (aggregates[at].of > Aggregate::Of::Avg || tally.count == 0 ||
          !readAligned(tally.value, share.value, sum, term)) {
        isAll = false;
        continue;
      }
      tally.value = Value::scaled(sum.coefficient + term.coefficient, sum.exponent);
    }
    tally.count += std::exchange(share.count, 0);
  }
  return isAll;
}

inline void Totals::add(Context& context, Batch& batch, Group& group, const Tally* shares) {
  ArenaList<Value>* list = group.lists;
  for (std::size_t at = 0; at < aggregates.size(); ++at) {
    Tally& tally = group.tallies[at];
    if (aggregates[at].of == Aggregate::Of::Collect) {
      if (shares[at].count > 0) list->push(batch.arena, copyValue(context, batch.arena, shares[at].value));
      ++list;
    } else if (aggregates[at].add(context, seen[at], tally, shares[at]) && !tally.value.ownsNoMemory()) {
      batch.keep(context, tally);
    }
  }
}

}  // namespace fieldwright
