#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "formats/decoder.hpp"
#include "plan/plan.hpp"

namespace fieldwright {

/// When a reader starts to leave out what the mapping does not read, and to rely on the layout of earlier
/// records. It never changes a result.
enum class Projecting : std::uint8_t {
  /// The first records are read whole, so that a misspelt path can be told the names that were there.
  AfterFirstRecords,
  Always,
  AlwaysWithoutLayouts,
  Never,
};

/// One input of a run: its documents, read in turn as one sequence of records.
class Source {
 public:
  /// With `recordLines` it reads one JSON record per line, whatever the plan says.
  Source(const Plan& plan, const PlannedInput& input, Context& context, const ParentNeeds& parentNeeds,
         Projecting projecting, bool recordLines = false);

  /// The current document's decoder.
  Decoder& decoder();
  void endDocument(bool last);
  void breakDocument(std::string_view cause, bool last);
  /// Whether all of this document so far has been given out as records, and the reader is past its
  /// start.
  [[nodiscard]] bool isBetweenRecords() const;
  ReadResult next() { return skipsBadDocuments ? readOrAbandon() : read(); }
  /// The same, with one call fewer for most records.
  [[gnu::always_inline]] ReadResult nextInline() {
    return isSteady_ && !record.fault && !record.parent ? readRecord() : next();
  }

  const PlannedInput& planned;
  InputBuffer text;
  InputRecord record;
  std::uint64_t recordCount = 0;
  std::uint64_t documentNo = 0;
  /// How many records the earlier documents had.
  std::uint64_t recordsBefore = 0;
  /// A fault that ends the reading of a document is one bad record, and the rest of that document is skipped.
  bool skipsBadDocuments = false;
  bool cutShort = false;

 private:
  void startDocument();
  ReadResult read();
  [[gnu::always_inline]] ReadResult readRecord() {
    record.suspicion = nullptr;
    record.start = nullptr;
    context_.restoreWork();
    const ReadResult result = reader_->next(record);
    if (result != ReadResult::Record) return stopAt(result);
    ++recordCount;
    return result;
  }
  ReadResult readOrAbandon();
  /// For any result of the reader but a record.
  ReadResult stopAt(ReadResult result);
  ReadResult closeDocument();

  const Plan& plan_;
  Context& context_;
  const ParentNeeds& parentNeeds_;
  const InputFormat& format_;
  bool recordLines_;
  /// The record at which the reader starts to leave out what the mapping does not read.
  std::uint64_t projectFrom_ = 0;
  /// Until then its root is `kept`, whether or not it really is.
  Projection projection_;
  bool kept_;
  bool settles_;
  std::optional<Decoder> decoder_;
  std::unique_ptr<Reader> reader_;
  bool lastDocument_ = false;
  bool documentEnded_ = false;
  bool abandoned_ = false;
  /// The document is known to be in no format that is refused by name.
  bool startChecked_ = false;
  /// Nothing is left to do before the next record of this document.
  bool isSteady_ = false;
  /// Why the document ends early.
  std::optional<Diagnostic> breach_;
};

}  // namespace fieldwright
