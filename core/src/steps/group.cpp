#include <algorithm>
#include <utility>

#include "base/arena_list.hpp"
#include "base/key_index.hpp"
#include "record/operations.hpp"
#include "record/path.hpp"
#include "steps/steps.hpp"

namespace fieldwright {
namespace {

struct Group {
  std::string_view identity;
  Value key;
  Origin origin;
  ArenaList<Value> records;
};

/// Groups that share their memory and are freed together.
class Batch {
 public:
  explicit Batch(Quota& held) : arena(held) {}
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  ~Batch() { clear(); }

  Group& open(Context& context, std::string_view identity, const Value& key, const Origin& origin) {
    // The origin comes last: nothing may fail while the group owns something but is not listed.
    auto* group = new (arena.allocateBytes(sizeof(Group)))
        Group{arena.copy(identity), copyValue(context, arena, key), {}, {}};
    groups.push(arena, group);
    group->origin = origin.keptIn(context, arena);
    return *group;
  }

  void clear() {
    for (std::uint32_t at = 0; at < groups.size(); ++at) groups[at]->~Group();
    groups = {};
    taken = 0;
    arena.reset();
  }

  Arena arena;
  ArenaList<Group*> groups;
  std::uint32_t taken = 0;
};

class GroupStep final : public Step {
 public:
  GroupStep(Planner& planner, const StepTree& step) : sorted(step.setting["sorted"].flag()) {
    const std::span<const Write> writes = step.effect.writes;
    if (writes.empty()) return;
    by = planner.edits(writes.first(writes.size() - 1));
    into = planner.place(writes.back().target, step.site);
  }

  [[nodiscard]] std::unique_ptr<Collector> collector(Context& context) const override;

  Edits by;
  Edits into;
  bool sorted;
};

class GroupCollector final : public Collector {
 public:
  GroupCollector(const GroupStep& step, Quota& held) : step_(step), batches_{Batch(held), Batch(held)} {}

  Value prepare(Context& context) override {
    const Value key = step_.by.build(context);
    identity_.clear();
    for (const Member& member : key.members()) {
      // Null and missing are one key, as they are to `==`.
      if (member.value.isNull()) continue;
      appendIdentity(context, member.key, identity_);
      appendIdentity(context, member.value, identity_);
    }
    Value* const parts = context.allocateItems(kParts);
    parts[kIdentity] = context.copyText(identity_.view());
    parts[kKey] = key;
    parts[kRecord] = context.record;
    return Value::list(parts, kParts);
  }

  std::uint64_t add(Context& context, const Value& prepared, const Origin& origin) override {
    const std::span<const Value> parts = prepared.items();
    const std::string_view identity = parts[kIdentity].asText();
    Group* group = find(identity);
    if (group == nullptr) {
      if (step_.sorted && older_->taken == older_->groups.size()) {
        older_->clear();
        std::swap(older_, newer_);
      }
      group = &newer_->open(context, identity, parts[kKey], origin);
      if (!step_.sorted) index_.add(newer_->arena, group->identity);
    }
    group->records.push(newer_->arena, copyValue(context, newer_->arena, parts[kRecord]));
    return group->origin.ticket;
  }

  [[nodiscard]] std::string_view hintOnMemory() const override {
    return "Use 'sorted', or select fewer fields first.";
  }

  void finish(Context& /*context*/) override { finished_ = true; }

  bool take(Context& context, Value& record, Origin& origin) override {
    Batch& batch = older_->taken < older_->groups.size() ? *older_ : *newer_;
    const std::uint32_t left = batch.groups.size() - batch.taken;
    const bool complete = finished_ || &batch == older_ || (step_.sorted && left > 1);
    if (left == 0 || !complete) return false;
    const Group& group = *batch.groups[batch.taken++];
    origin = group.origin;
    record = withRecords(context, group);
    return true;
  }

 private:
  enum Part : std::uint8_t { kIdentity, kKey, kRecord, kParts };

  [[nodiscard]] Group* find(std::string_view identity) const {
    const ArenaList<Group*>& groups = newer_->groups;
    if (!step_.sorted) {
      const std::uint32_t number = index_.find(identity);
      return number == KeyIndex::kAbsent ? nullptr : groups[number];
    }
    Group* const last = groups.size() == 0 ? nullptr : groups[groups.size() - 1];
    return last != nullptr && sameBytes(last->identity, identity) ? last : nullptr;
  }

  Value withRecords(Context& context, const Group& group) {
    Value records = Value::list(group.records.data(), group.records.size());
    return step_.into.apply(context, group.key, &records);
  }

  const GroupStep& step_;
  /// Sorted groups take turns in the two, so that one can be freed while the other fills.
  Batch batches_[2];
  Batch* older_ = &batches_[0];
  Batch* newer_ = &batches_[1];
  KeyIndex index_;
  Buffer identity_;
  bool finished_ = false;
};

std::unique_ptr<Collector> GroupStep::collector(Context& context) const {
  return std::make_unique<GroupCollector>(*this, context.held);
}

/// Whether one of the paths is the other, or leads into it.
bool overlap(PathView a, PathView b) {
  const auto same = [](const Value& x, const Value& y) {
    return x.isText() && y.isText() && x.asText() == y.asText();
  };
  const std::size_t shared = std::min(a.size(), b.size());
  return std::equal(a.data(), a.data() + shared, b.data(), same);
}

void describeGroup(Describer& describer, StepTree& step) {
  Effect& effect = step.effect;
  effect.record = Effect::Record::Replaced;
  effect.writes = describer.targets(step.setting["by"]);
  const Setting setting = step.setting["into"];
  if (!setting.value.isText()) return;
  const PathView into = describer.fixedPath(setting, setting.text());
  if (!std::all_of(into.begin(), into.end(), [](const Value& part) { return part.isText(); }))
    describer.report.error(setting, Code::BadOption, {"`into` must name a field, not an item of a list"});
  for (const Write& key : effect.writes) {
    if (overlap(key.target, into))
      describer.report.error(setting, Code::NameCollision,
                             {"`into` would overwrite the key field ", pathText(key.target)});
  }
  const Site site = describer.siteOf(setting);
  effect.writes.push_back(
      {into,
       &describer.derived("members(x: any) -> [$x]", {&describer.field({}, site, {.inspected = true})}, site),
       site});
}

constexpr OptionSpec kGroupOptions[] = {
    {"by!", "targets", FW_DOC("The key's fields. Keys are the same if `==` says so.")},
    {"into!", "path", FW_DOC("The field for the list of the group's records.")},
    {"sorted", "boolean",
     FW_DOC("Closes a group as soon as the key changes, so that only one group is held in memory.")},
};

}  // namespace

const StepSpec kGroupStep{
    .verb = "group",
    .type = "options",
    .options = kGroupOptions,
    .describe = describeGroup,
    .plan = planAs<GroupStep>,
    .doc =
        FW_DOC("Makes one record per distinct key, in first-seen order: the key's fields, then the group's "
               "records as a list.",
               Example{R"({"group":{"by":{"order":"no"},"into":"lines"}})",
                       R"({"order":7,"lines":[{"no":7,"sku":"a"},{"no":7,"sku":"c"}]})"
                       "\n"
                       R"({"order":8,"lines":[{"no":8,"sku":"b"}]})",
                       R"({"no":7,"sku":"a"})"
                       "\n"
                       R"({"no":8,"sku":"b"})"
                       "\n"
                       R"({"no":7,"sku":"c"})"}),
    .role = StepRole::Collects,
};

}  // namespace fieldwright
