#include "packs/record-sets/references/unmatched.hpp"

#include "packs/record-sets/references/index.hpp"

namespace fieldwright {

namespace {

/// It takes in no records, as those pass through the step.
class UnmatchedCollector final : public Collector {
 public:
  UnmatchedCollector(MatchedRecords& matched, std::size_t index, const Edits& into, bool many)
      : matched_(matched), index_(index), into_(into), many_(many) {}

  Value prepare(Context& /*context*/) override { return Value::null(); }
  std::uint64_t add(Context& /*context*/, const Value& /*prepared*/, const Origin& /*origin*/) override {
    return 0;
  }
  [[nodiscard]] bool releasesEarly() const override { return false; }
  [[nodiscard]] std::string_view hintOnMemory() const override { return {}; }
  void finish(Context& /*context*/) override { matched_.ended = true; }

  bool take(Context& context, Value& record, Origin& origin) override {
    if (!matched_.ended) return false;
    const ReferenceRecords& records = *context.indexes[index_]->records;
    while (next_ < records.size() && matched_.has(next_)) ++next_;
    if (next_ == records.size()) return false;
    const Value rest = records.record(context.arena, next_++);
    Value written = many_ ? Value::list(context.arena.make(rest), 1) : rest;
    record = into_.apply(context, Value::object(nullptr, 0), &written);
    // They are numbered on from the input's records.
    origin = {.recordNo = context.recordCount + ++released_};
    return true;
  }

 private:
  MatchedRecords& matched_;
  std::size_t index_;
  const Edits& into_;
  bool many_;
  std::uint32_t next_ = 0;
  std::uint64_t released_ = 0;
};

}  // namespace

std::unique_ptr<Collector> collectUnmatched(MatchedRecords& matched, std::size_t index, const Edits& into,
                                            bool many) {
  return std::make_unique<UnmatchedCollector>(matched, index, into, many);
}

}  // namespace fieldwright
