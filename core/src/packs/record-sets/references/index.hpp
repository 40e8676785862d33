#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "packs/record-sets/references/records.hpp"
#include "runtime/comparison.hpp"

namespace fieldwright {

/// Whether a key has a part that is absent, blank or `''`.
bool matchesNothing(std::span<const Value> key);

/// A reference's records by the key of one `join`.
struct ReferenceIndex {
  /// Stands in for that of a reference that waits.
  ReferenceIndex() = default;
  /// `which` is its place among the keys of the records.
  ReferenceIndex(std::shared_ptr<ReferenceRecords> reference, std::size_t which, std::size_t partCount)
      : parts(partCount), records(std::move(reference)), which_(which) {}

  /// For each key that can match, as its record is read.
  void note(Context& context, std::span<const Value> key);
  /// Once all the records are there. It resets the context's arena.
  void build(Context& context);
  /// Keeps the keys as values too, for a reference of few records.
  void unpackKeys();

  /// The numbers of the records with that key, in their order. If there are none, it may leave a doubt of the
  /// key's part `partInDoubt`.
  std::span<const std::uint32_t> find(Context& context, std::span<const Value> key, Doubt& doubt,
                                      std::size_t& partInDoubt) const;
  [[nodiscard]] bool waits() const { return !records; }

  /// What the records have had as one part of their keys.
  struct Part {
    /// A bit for each Kind. A cell is text, and a number too if it is a numeral.
    std::uint8_t kinds = 0;
    /// A bit for each sort of Cell. The same text in two sorts is two keys.
    std::uint8_t cellSorts = 0;
    bool hasDecimalComma = false;
    /// The first of each; missing if there was none.
    Value number;
    Value plainNumeral;
    Value cellWithoutMark;
  };
  std::vector<Part> parts;
  /// Holds the memory of the index too.
  std::shared_ptr<ReferenceRecords> records;

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;
  [[nodiscard]] std::size_t firstSlot(std::uint32_t hash) const {
    return static_cast<std::size_t>(std::uint64_t{hash} * slots_.size() >> 32);
  }
  [[nodiscard]] std::size_t slotAfter(std::size_t at) const { return at + 1 == slots_.size() ? 0 : at + 1; }
  [[nodiscard]] std::uint32_t tagOf(std::uint32_t hash) const { return hash * (numberMask_ + 1); }
  [[nodiscard]] std::uint32_t recordAfter(std::uint32_t number) const {
    return next_ == nullptr ? kNone : next_[number];
  }
  std::span<const Value> keyOf(Arena& arena, std::uint32_t number) const;
  [[nodiscard]] std::uint32_t findWord(std::string_view word) const;
  [[gnu::noinline]] std::span<const std::uint32_t> findAll(Context& context, std::span<const Value> key,
                                                           Doubt& doubt, std::size_t& partInDoubt) const;
  void link(std::uint32_t number, std::uint32_t next);

  std::size_t which_ = 0;
  /// An open hash table with a slot for each distinct key: its first record in the bits of `numberMask_`, and
  /// part of its hash above them. Keys that may match each other, as `7`, `007` and `7.0` may, hash alike.
  std::span<std::uint32_t> slots_;
  std::uint32_t numberMask_ = 0;
  /// By record, the next with the same key. Null while no key repeats.
  std::uint32_t* next_ = nullptr;
  /// The parts of each record's key in turn, if they are unpacked.
  Value* keys_ = nullptr;
};

}  // namespace fieldwright
