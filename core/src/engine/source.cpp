#include "engine/source.hpp"

#include "formats/json/json_formats.hpp"

namespace fieldwright {

namespace {

// The first records are read whole, so that a misspelt path can be told the names that were there.
constexpr std::uint64_t kRecordsReadWhole = 8;

}  // namespace

FW_COLD Source::Source(const Plan& plan, const PlannedInput& input, Context& context, bool recordLines,
                       bool tracing)
    : planned(input),
      plan_(plan),
      context_(context),
      format_(recordLines ? recordLinesInput() : *input.format),
      recordLines_(recordLines),
      projectFrom_(tracing ? UINT64_MAX : kRecordsReadWhole),
      projection_(Projection::everything()) {
  // Nothing is left out of a record that is copied.
  if (!tracing && input.projection.copied) projectFrom_ = 0;
}

Decoder& Source::decoder() {
  if (!reader_) startDocument();
  return *decoder_;
}

FW_COLD void Source::startDocument() {
  ++documentNo;
  text.restart();
  decoder_.emplace(plan_.host, text, recordLines_ ? "" : planned.encoding, format_.declaresEncoding());
  reader_ = format_.open({context_, text, projection_, plan_.parentNeeds, planned.pointer});
}

void Source::endDocument(bool last) {
  decoder().end();
  lastDocument_ = last;
}

ReadResult Source::next() {
  if (!reader_) return lastDocument_ ? ReadResult::End : ReadResult::NeedsInput;
  if (recordCount == projectFrom_) {
    projection_ = recordLines_ ? plan_.projection : planned.projection;
    projectFrom_ = UINT64_MAX;
  }
  record.fault.reset();
  record.parent.reset();
  record.start = nullptr;
  context_.restoreWork();
  const ReadResult result = reader_->next(record);
  if (result == ReadResult::Record) {
    ++recordCount;
  } else if (result == ReadResult::NeedsInput && decoder_->fault()) {
    Diagnostic fault = *decoder_->fault();
    if (fault.line == 0) {
      const Position position = text.positionOf(endOf(text.pending()));
      fault.line = position.line;
      fault.column = position.column;
    }
    throw Failure{Reach::Run, std::move(fault)};
  } else if (result == ReadResult::End) {
    reader_.reset();
    return lastDocument_ ? ReadResult::End : ReadResult::NeedsInput;
  }
  return result;
}

}  // namespace fieldwright
