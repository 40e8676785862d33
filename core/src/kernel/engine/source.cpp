#include "engine/source.hpp"

#include "engine/given_records.hpp"
#include "formats/foreign.hpp"
#include "formats/json/json_formats.hpp"

namespace fieldwright {

namespace {

constexpr std::uint64_t kRecordsReadWhole = 8;

}  // namespace

FW_COLD Source::Source(const Plan& plan, const PlannedInput& input, Context& context,
                       const ParentNeeds& parentNeeds, Projecting projecting, bool recordLines)
    : planned(input),
      plan_(plan),
      context_(context),
      parentNeeds_(parentNeeds),
      format_(recordLines ? recordLinesInput() : *input.format),
      recordLines_(recordLines),
      projection_(recordLines ? plan.projection : input.projection),
      kept_(projection_.kept),
      settles_(projecting != Projecting::AlwaysWithoutLayouts) {
  projectFrom_ = projecting == Projecting::Never               ? UINT64_MAX
                 : projecting == Projecting::AfterFirstRecords ? kRecordsReadWhole
                                                               : 0;
  projection_.kept = true;
  projection_.unabridged = projecting == Projecting::Never;
}

Decoder& Source::decoder() {
  if (!reader_) startDocument();
  return *decoder_;
}

FW_COLD void Source::startDocument() {
  if (documentNo < context_.files.size() && &planned == plan_.inputs.data())
    context_.files[documentNo].recordsBefore = recordCount;
  ++documentNo;
  recordsBefore = recordCount;
  documentEnded_ = abandoned_ = startChecked_ = false;
  breach_.reset();
  text.restart();
  decoder_.emplace(plan_.host, text, recordLines_ ? "" : planned.encoding, format_.declaresEncoding());
  reader_ = format_.open({context_, text, projection_, parentNeeds_, planned.pointer});
  if (recordLines_) reader_ = withCellsOfInput(std::move(reader_), plan_, planned, context_);
}

void Source::endDocument(bool last) {
  Decoder& current = decoder();
  if (!cutShort) current.end();
  documentEnded_ = true;
  lastDocument_ = last;
}

FW_COLD void Source::breakDocument(std::string_view cause, bool last) {
  decoder();
  breach_ = makeDiagnostic(Code::Unreadable, {cause});
  documentEnded_ = true;
  lastDocument_ = last;
}

bool Source::isBetweenRecords() const {
  constexpr std::uint64_t kRecordsToSettle = 32;
  return recordCount - recordsBefore >= kRecordsToSettle && reader_ && !documentEnded_ && !abandoned_ &&
         text.pending().empty() && decoder_->isBetweenCharacters() && reader_->isBetweenRecords();
}

FW_COLD ReadResult Source::closeDocument() {
  reader_.reset();
  isSteady_ = false;
  return lastDocument_ ? ReadResult::End : ReadResult::NeedsInput;
}

ReadResult Source::readOrAbandon() {
  if (abandoned_ && reader_) {
    text.consume(text.pending().size());
    return documentEnded_ ? closeDocument() : ReadResult::NeedsInput;
  }
  try {
    return read();
  } catch (Failure& failure) {
    if (hasCode(failure.diagnostic, Code::LimitHeldBytes)) throw;
    abandoned_ = true;
    ++recordCount;
    failure.diagnostic.message += "; the rest of this document is skipped";
    record = {.position = {failure.diagnostic.line, failure.diagnostic.column},
              .fault = std::move(failure.diagnostic)};
    return ReadResult::Record;
  }
}

ReadResult Source::read() {
  if (!reader_) return lastDocument_ ? ReadResult::End : ReadResult::NeedsInput;
  if (!startChecked_) {
    startChecked_ =
        refuseForeignFormat(text.pending(), documentEnded_ || decoder_->fault(), format_.refusesOtherText);
    if (!startChecked_) return ReadResult::NeedsInput;
  }
  if (recordCount == projectFrom_) {
    projection_.kept = kept_;
    projection_.settled = settles_;
    projectFrom_ = UINT64_MAX;
  }
  record.fault.reset();
  record.parent.reset();
  isSteady_ = projectFrom_ == UINT64_MAX && !skipsBadDocuments;
  return readRecord();
}

FW_COLD ReadResult Source::stopAt(ReadResult result) {
  if (result == ReadResult::ScopeChanged && !reader_->sheetName().empty() && &planned == plan_.inputs.data())
    context_.sheets.push_back({std::string(reader_->sheetName()), recordCount});
  const bool breaksOff = decoder_->fault() || breach_ || (documentEnded_ && cutShort);
  if (result == ReadResult::NeedsInput && breaksOff && reader_->stopLookingAhead()) return read();
  if (result == ReadResult::NeedsInput && (decoder_->fault() || breach_)) {
    Diagnostic fault = decoder_->fault() ? *decoder_->fault() : *breach_;
    if (fault.line == 0) {
      const Position position = text.positionOf(endOf(text.pending()));
      fault.line = position.line;
      fault.column = position.column;
    }
    throw Failure{Reach::Run, std::move(fault)};
  }
  const bool ends =
      result == ReadResult::End || (result == ReadResult::NeedsInput && documentEnded_ && cutShort);
  return ends ? closeDocument() : result;
}

}  // namespace fieldwright
