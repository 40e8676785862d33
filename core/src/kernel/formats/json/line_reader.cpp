#include "formats/json/line_reader.hpp"

#include <algorithm>

#include "base/utf8.hpp"

namespace fieldwright {

namespace {

constexpr std::size_t kLineBatchBytes = 64 * kKiB;
constexpr std::size_t kOversizedLineShown = kKiB;

std::string_view withoutReturn(std::string_view line) {
  return line.ends_with('\r') ? line.substr(0, line.size() - 1) : line;
}

FW_COLD JsonFault explainLine(Context& context, std::string_view line, bool lenient) {
  const std::uint64_t depthLimit = context.limits.depth;
  JsonFault fault =
      findInputFault(context, line, depthLimit, lenient).value_or(unexpectedJson(line, "a value"));
  const std::string_view before = between(line.data(), fault.at);
  const bool opensLongerValue = fault.at == endOf(line) && (line.ends_with('[') || line.ends_with('{'));
  const bool startsSecondValue =
      fault.at < endOf(line) && *fault.at == '{' && !findJsonFault(before, depthLimit);
  if (opensLongerValue || startsSecondValue)
    fault.diagnostic.hint = "If a line feed does not end each record, set input.format to json.";
  return fault;
}

}  // namespace

FW_COLD JsonLineReader::JsonLineReader(const ReaderSetup& setup, const JsonInputOptions& options)
    : setup_(setup), lenient_(options.lenient) {
  if (!options.records.keys.empty()) walker_ = std::make_unique<JsonDocumentReader>(setup, options);
}

ReadResult JsonLineReader::next(InputRecord& record) {
  while (true) {
    if (lineEnd_ != nullptr) {
      if (const ReadResult result = walker_->nextBefore(lineEnd_, record); result != ReadResult::End)
        return result;
      lineEnd_ = nullptr;
    }
    const Arena::Mark beforeLine = setup_.context.arena.mark();
    const ReadResult result = nextLine(record);
    if (result == ReadResult::NeedsInput) {
      parser_.forget();
      batchEnd_ = nullptr;
    }
    if (result == ReadResult::End && walker_) walker_->finish();
    if (result != ReadResult::Record) return result;
    record.start = record.source.data();
    if (lenient_ && !record.fault && record.value.isMissing()) {
      setup_.input.consume(record.source.size());
      setup_.context.arena.rewind(beforeLine);
      continue;
    }
    if (walker_ && !record.fault) {
      // The whole line is valid, so none of its records will have to be taken back.
      setup_.context.arena.rewind(beforeLine);
      lineEnd_ = endOf(record.source);
      continue;
    }
    setup_.input.consume(record.source.size());
    if (!parser_.repeatedKey.isMissing() && !record.fault) warnOfRepeatedKey(setup_.context, parser_);
    return result;
  }
}

// Consumes only what comes before the record.
ReadResult JsonLineReader::nextLine(InputRecord& record) {
  InputBuffer& input = setup_.input;
  const std::string_view pending = input.pending();
  const char* end = endOf(pending);
  const char* at = pending.data();
  if (inOversizedLine_) {
    at = findByte(at, end, '\n');
    inOversizedLine_ = at == end;
  }
  while (at < end && isSpace(*at)) ++at;
  input.consume(static_cast<std::size_t>(at - pending.data()));
  if (at == end) return input.ended() ? ReadResult::End : ReadResult::NeedsInput;
  const std::string_view rest = between(at, end);
  return readByLayout(rest, record) || readFromBatch(rest, record) || readOneLine(rest, record)
             ? ReadResult::Record
             : ReadResult::NeedsInput;
}

// A line that does not fit starts a batch, so a wasted try is paid for once in each.
bool JsonLineReader::readByLayout(std::string_view rest, InputRecord& record) {
  Context& context = setup_.context;
  if (!parser_.atEnd() || (batchEnd_ != nullptr && rest.data() < batchEnd_)) return false;
  // A line that has had to wait is not tried again until it is whole.
  if (searched_ > 0 && findByte(rest.data() + searched_, endOf(rest), '\n') == endOf(rest)) return false;
  const Arena::Mark before = context.arena.mark();
  if (!parser_.parseByLayout(rest, context.arena, projection(), context.limits.depth, record.value))
    return false;
  record.source = parser_.source();
  const char* valueEnd = endOf(record.source);
  const char* lineEnd = valueEnd + (*valueEnd == '\r' ? 1 : 0);
  const bool endsLine = lineEnd < endOf(rest) && *lineEnd == '\n';
  const bool isOneLine = record.value.asSource().compact || findByte(rest.data(), valueEnd, '\n') == valueEnd;
  if (endsLine && isOneLine && record.source.size() <= context.limits.recordBytes) {
    searched_ = 0;
    return true;
  }
  context.arena.rewind(before);
  return false;
}

// Indexes many whole lines at once. After any fault, the rest of the batch is read a line at a time.
bool JsonLineReader::readFromBatch(std::string_view rest, InputRecord& record) {
  if (parser_.atEnd()) {
    if (batchEnd_ != nullptr && rest.data() < batchEnd_) return false;
    std::string_view batch = rest.substr(0, kLineBatchBytes);
    if (batch.size() < rest.size() || !setup_.input.ended()) {
      if (searched_ >= batch.size()) return false;
      const char* lastBreak = findLastByte(batch.data() + searched_, endOf(batch), '\n');
      if (lastBreak == nullptr) return false;
      batch = between(batch.data(), lastBreak);
    }
    batchEnd_ = endOf(batch);
    if (!parser_.index(batch)) return false;
  }
  const Limits& limits = setup_.context.limits;
  if (!parser_.parse(setup_.context.arena, projection(), limits.depth, record.value)) return false;
  record.source = parser_.source();
  const char* valueEnd = endOf(record.source);
  const bool compact = record.value.form() != Form::Source || record.value.asSource().compact;
  const char* lineEnd = findByte(compact ? valueEnd : rest.data(), parser_.peek(), '\n');
  const bool aloneOnItsLine = lineEnd >= valueEnd && (lineEnd < parser_.peek() || parser_.atEnd());
  if (aloneOnItsLine && between(rest.data(), lineEnd).size() <= limits.recordBytes) {
    searched_ = 0;
    return true;
  }
  parser_.forget();
  return false;
}

// False if the line is not complete yet.
FW_COLD bool JsonLineReader::readOneLine(std::string_view rest, InputRecord& record) {
  const Limits& limits = setup_.context.limits;
  const char* lineEnd = findByte(rest.data() + searched_, endOf(rest), '\n');
  record.source = withoutReturn(between(rest.data(), lineEnd));
  if (record.source.size() > limits.recordBytes) {
    record.fault = limitDiagnostic(Limit::RecordBytes, limits.recordBytes, "the line",
                                   setup_.input.positionOf(rest.data()));
    auto shown = static_cast<std::size_t>(std::min<std::uint64_t>(limits.recordBytes, kOversizedLineShown));
    while (shown > 0 && isContinuationByte(rest[shown])) --shown;
    record.source = rest.substr(0, shown);
    inOversizedLine_ = true;
  } else if (lineEnd == endOf(rest) && !setup_.input.ended()) {
    searched_ = rest.size();
    return false;
  } else {
    parseLine(record);
  }
  searched_ = 0;
  return true;
}

FW_COLD void JsonLineReader::parseLine(InputRecord& record) {
  const std::uint64_t depth = setup_.context.limits.depth;
  try {
    const std::string_view json = readableJson(setup_.context, record.source, lenient_);
    record.value = {};
    if (parser_.parseAll(json, setup_.context.arena, projection(), depth, record.value)) {
      if (!lenient_) record.source = parser_.source();
    } else if (!std::all_of(json.begin(), json.end(), isSpace)) {
      record.fault = placed(setup_.input, explainLine(setup_.context, record.source, lenient_), lenient_);
    }
  } catch (Failure& tooLarge) {
    parser_.forget();
    record.fault = std::move(tooLarge.diagnostic);
  }
}

const Projection& JsonLineReader::projection() const {
  static const Projection kNothing;
  return walker_ ? kNothing : setup_.projection;
}

}  // namespace fieldwright
