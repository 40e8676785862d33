// `x in list`.
#include <algorithm>

#include "record/fields.hpp"
#include "runtime/nodes.hpp"

namespace fieldwright {

namespace {

/// The items of the list that one `in` last searched, hashed once it has been searched often.
class SearchedList final : public RunState {
 public:
  explicit SearchedList(Context& /*context*/) {}

  /// Nothing if the list is better searched item by item.
  std::optional<bool> holds(Context& context, const Value& list, std::uint64_t generation,
                            const Value& wanted) {
    constexpr std::uint32_t kSearchesBeforeHashing = 4;
    if (!list.isSameAs(list_) || generation != generation_) {
      list_ = list;
      generation_ = generation;
      searches_ = 0;
      // Its memory must not be used for another list while this record is mapped.
      context.arena.pin();
    }
    if (searches_ < kSearchesBeforeHashing) {
      if (++searches_ == kSearchesBeforeHashing) hash(context);
      return {};
    }
    if (!hashed_ || !isSimple(wanted)) return {};
    return index_.find(identityOf(context, wanted)) != KeyIndex::kAbsent;
  }

 private:
  /// Whether an XML element equals another value may depend on what that value is.
  static bool isSimple(const Value& value) {
    return value.kind() <= Kind::Text && !(hasAttributes(value) && value.isText() && value.asText().empty());
  }

  std::string_view identityOf(Context& context, const Value& value) {
    identity_.clear();
    appendIdentity(context, value, identity_);
    return identity_.view();
  }

  void hash(Context& context) {
    const std::span<const Value> items = list_.items();
    hashed_ = false;
    index_ = {};
    arena_.reset();
    if (!std::all_of(items.begin(), items.end(), isSimple)) return;
    index_.reserve(arena_, items.size());
    for (const Value& item : items) index_.add(arena_, arena_.copy(identityOf(context, item)));
    hashed_ = true;
  }

  Value list_;
  std::uint64_t generation_ = 0;
  std::uint32_t searches_ = 0;
  bool hashed_ = false;
  Arena arena_;
  KeyIndex index_;
  Buffer identity_;
};

class MembershipNode final : public Node {
 public:
  MembershipNode(const Node* item, const Node* list, std::uint32_t probe, std::uint32_t variable)
      : item_(*item), list_(*list), probe_(probe), variable_(variable) {}

  Value evaluate(Context& context) const override {
    constexpr std::size_t kItemsWorthHashing = 16;
    const Value wanted = item_.evaluate(context);
    const Value list = list_.evaluate(context);
    if (list.isAbsent()) return Value::boolean(false);
    if (!list.isList()) {
      if (context.absorbsFailure()) return {};
      list_.failType(context, list, "'in' needs a list",
                     "Use contains() for text; [*] takes a lone value as a list.");
    }
    const std::span<const Value> items = list.items();
    Probe& probe = context.probes[probe_];
    if (items.size() >= kItemsWorthHashing) {
      const std::optional<bool> held =
          context.stateOf<SearchedList>(this).holds(context, list, generation(context), wanted);
      probe.found = probe.found || held.value_or(false);
      if (held) return Value::boolean(*held);
    }
    for (const Value& item : items) {
      probe.noteCompared(wanted.kind(), item.kind());
      if (equalValues(context, wanted, item)) return Value::boolean(true);
    }
    return Value::boolean(false);
  }

 private:
  [[nodiscard]] std::uint64_t generation(const Context& context) const {
    if (list_.constant() != nullptr) return 0;
    return variable_ == kNoSlot ? context.generation : context.generations[variable_];
  }

  const Node& item_;
  const Node& list_;
  std::uint32_t probe_;
  std::uint32_t variable_;
};

}  // namespace

FW_COLD NodePointer makeMembership(const Node* item, const Node* list, std::uint32_t probe,
                                   std::uint32_t variable) {
  return std::make_unique<MembershipNode>(item, list, probe, variable);
}

}  // namespace fieldwright
