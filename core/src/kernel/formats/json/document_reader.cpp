#include "formats/json/document_reader.hpp"

#include <algorithm>

#include "base/json_tokens.hpp"
#include "json/lenient.hpp"
#include "record/operations.hpp"

namespace fieldwright {

namespace {

constexpr std::size_t kBatchBytes = 64 * kKiB;
/// More than an escape, a character, or what a message shows of a fault.
constexpr std::ptrdiff_t kBytesToJudgeFault = 32;

std::size_t lastUnescapedQuote(std::string_view text) {
  std::size_t quote = text.rfind('"');
  while (quote != std::string_view::npos && quote > 0 &&
         (quote - text.find_last_not_of('\\', quote - 1)) % 2 == 0) {
    quote = text.rfind('"', quote - 1);
  }
  return quote;
}

}  // namespace

FW_COLD JsonDocumentReader::JsonDocumentReader(const ReaderSetup& setup, const JsonInputOptions& options)
    : setup_(setup),
      path_(options.records),
      lenient_(options.lenient),
      checksPath_(options.checksPath),
      expectsEmpty_(options.expectsEmpty),
      extent_(options.lenient) {
  std::vector<RecordsSearch::Step> steps;
  for (const std::string& key : path_.keys) steps.push_back({key});
  search_.addPath(steps);
}

ReadResult JsonDocumentReader::next(InputRecord& record) {
  if (followsRecord_ && parser_.atEnd() && readFollowingRecord(record)) return ReadResult::Record;
  return walkOn(record);
}

// What `walk` would do for a record that comes right after another, and fits a layout.
[[gnu::always_inline]] inline bool JsonDocumentReader::readFollowingRecord(InputRecord& record) {
  const std::string_view pending = setup_.input.pending();
  const char* at = pending.data();
  const auto skipSpaces = [&] {
    while (at < endOf(pending) && isSpace(*at)) ++at;
    return at < endOf(pending);
  };
  if (!frames_.empty() && (!skipSpaces() || *at++ != ',')) return false;
  if (!skipSpaces() || *at != '{') return false;
  if (!readRecordByLayout(between(at, endOf(pending)), record.value)) {
    missedLayouts_ = true;
    return false;
  }
  record.source = parser_.source();
  record.start = at;
  setup_.input.consume(between(pending.data(), endOf(record.source)).size());
  return true;
}

[[gnu::noinline]] ReadResult JsonDocumentReader::walkOn(InputRecord& record) {
  followsRecord_ = false;
  const ReadResult result = walk(endOf(setup_.input.pending()), setup_.input.ended(), record);
  if (result == ReadResult::NeedsInput) {
    parser_.forget();
    batchEnd_ = nullptr;
  }
  if (result != ReadResult::End) return result;
  if (!sawValue_ && !path_.keys.empty() && !expectsEmpty_) {
    failRun(Code::InvalidJson, {"the document is empty, so it has no ", path_.text},
            {"Check what wrote it. If an empty file means no records, set 'ifEmpty: none'."});
  }
  finish();
  return result;
}

ReadResult JsonDocumentReader::nextBefore(const char* end, InputRecord& record) {
  const ReadResult result = walk(end, true, record);
  if (result == ReadResult::End) {
    parser_.forget();
    batchEnd_ = nullptr;
  }
  return result;
}

FW_COLD void JsonDocumentReader::finish() {
  if (path_.keys.empty() || reachedRecords_ || !sawValue_) return;
  std::optional<Diagnostic> mistake = checksPath_ ? search_.mistake(path_.text) : std::nullopt;
  Diagnostic diagnostic = mistake ? std::move(*mistake) : search_.warning(path_.text);
  diagnostic.pointer = concat({setup_.pointer, "/records"});
  if (mistake) throw Failure{Reach::Run, std::move(diagnostic)};
  setup_.context.warnOnce(std::move(diagnostic));
}

ReadResult JsonDocumentReader::walk(const char* end, bool ended, InputRecord& record) {
  InputBuffer& input = setup_.input;
  Outcome outcome;
  while (!outcome) {
    const char* at = input.pending().data();
    if (expect_ == Expect::RestOfString) {
      outcome = skipRestOfString(between(at, end), ended);
      continue;
    }
    while (at < end && isSpace(*at)) ++at;
    input.consume(static_cast<std::size_t>(at - input.pending().data()));
    const std::string_view rest = between(at, end);
    if (rest.empty() && !ended) return ReadResult::NeedsInput;
    if (rest.empty() && frames_.empty()) return ReadResult::End;

    const bool mayClose =
        expect_ == Expect::ValueOrClose || expect_ == Expect::KeyOrClose || expect_ == Expect::CommaOrClose;
    if (lenient_ && rest.starts_with('/')) {
      outcome = skipComment(rest, ended);
    } else if (mayClose && rest.starts_with(frames_.back().closer)) {
      outcome = close();
    } else if (expect_ == Expect::CommaOrClose) {
      const bool inList = frames_.back().closer == ']';
      if (!rest.starts_with(','))
        raise(unexpectedJson(rest.substr(0, 1), inList ? "',' or ']'" : "',' or '}'"));
      input.consume(1);
      expect_ = inList ? (lenient_ ? Expect::ValueOrClose : Expect::Value)
                       : (lenient_ ? Expect::KeyOrClose : Expect::Key);
    } else if (expect_ == Expect::Colon) {
      if (!rest.starts_with(':')) raise(unexpectedJson(rest.substr(0, 1), "':'"));
      input.consume(1);
      expect_ = Expect::Value;
    } else if (expect_ == Expect::Key || expect_ == Expect::KeyOrClose) {
      outcome = readKey(rest, ended);
    } else {
      outcome = readValue(rest, ended, record);
    }
  }
  return *outcome;
}

FW_COLD JsonDocumentReader::Outcome JsonDocumentReader::skipComment(std::string_view rest, bool ended) {
  const std::size_t size = jsonCommentSize(rest, inComment_);
  const std::string_view comment = rest.substr(0, size);
  const std::uint64_t allowed = setup_.context.limits.recordBytes;
  if (comment.size() > allowed)
    raise({rest.data(), limitDiagnostic(Limit::RecordBytes, allowed, "a comment")});
  const bool open = size == std::string_view::npos;
  inComment_ = open && !ended ? rest.size() : 0;
  if ((open || rest.size() == 1) && !ended) return ReadResult::NeedsInput;
  if (size == 0) raise(unexpectedJson(rest.substr(0, 1), "'//' or '/*' to start a comment"));
  if (open && rest[1] == '*')
    raise({rest.data(), makeDiagnostic(Code::InvalidJson, {"this comment has no '*/' to end it"})});
  setup_.input.consume(comment.size());
  return {};
}

FW_COLD JsonDocumentReader::Outcome JsonDocumentReader::readKey(std::string_view rest, bool ended) {
  if (!rest.starts_with('"')) raise(unexpectedJson(rest.substr(0, 1), "a key in double quotes"));
  const std::string_view text = takeValueText(rest, ended, "a key");
  if (text.empty()) return ReadResult::NeedsInput;
  if (std::optional<JsonFault> fault = findJsonFault(text, 0)) raise(std::move(*fault));
  expect_ = Expect::Colon;
  keyIsNoted_ = false;
  if (frames_.back().place.role != Role::OnPath && reachedRecords_) return {};
  key_.resize(text.size());
  key_.resize(
      static_cast<std::size_t>(unescapeJson(text.substr(1, text.size() - 2), key_.data()) - key_.data()));
  return {};
}

JsonDocumentReader::Place JsonDocumentReader::placeOfNextValue() const {
  if (frames_.empty()) return {path_.text == "/" ? Role::Record : Role::OnPath, 0};
  const Frame& frame = frames_.back();
  if (frame.closer == ']' || frame.place.role == Role::Skipped) return frame.place;
  const std::string& wanted = path_.keys[frame.place.matched];
  if (wanted == key_ || wanted == "*") return {Role::OnPath, frame.place.matched + 1};
  return {setup_.parentNeeds.wants(key_) ? Role::ParentField : Role::Skipped, 0};
}

JsonDocumentReader::Outcome JsonDocumentReader::readValue(std::string_view rest, bool ended,
                                                          InputRecord& record) {
  if (rest.empty() || rest[0] == ']' || rest[0] == '}' || rest[0] == ',')
    raise(unexpectedJson(rest.substr(0, 1), "a value"));
  sawValue_ = true;
  if (!reachedRecords_) noteForSearch(rest[0]);
  Place place = placeOfNextValue();
  if (place.role == Role::OnPath && place.matched == path_.keys.size()) {
    reachedRecords_ = true;
    if (rest[0] == '[') return open(rest, {Role::Record, 0});
    // A null where the path ends is a list of none.
    place.role = rest[0] == 'n' && !path_.keys.empty() ? Role::Skipped : Role::Record;
  }
  if (place.role == Role::Record) return readRecord(rest, ended, record);
  if (place.role != Role::ParentField && (rest[0] == '[' || rest[0] == '{')) return open(rest, place);
  if (place.role == Role::ParentField || rest[0] != '"')
    return readOtherValue(rest, ended, place.role == Role::ParentField);
  setup_.input.consume(1);
  expect_ = Expect::RestOfString;
  return {};
}

std::size_t JsonDocumentReader::keysToNextValue() const {
  return frames_.empty() ? 0 : frames_.back().keys + (frames_.back().closer == '}' ? 1 : 0);
}

FW_COLD void JsonDocumentReader::noteForSearch(char first) {
  if (frames_.empty()) return;
  frames_.back().isEmpty = false;
  if (frames_.back().closer != '}' || keyIsNoted_) return;
  keyIsNoted_ = true;
  search_.noteName(frames_.back().keys, key_, first == '[' || first == '{');
  if (first == 'n') search_.noteEmpty(keysToNextValue());
}

// A string that nothing reads is checked and dropped as it arrives, so it may have any length.
FW_COLD JsonDocumentReader::Outcome JsonDocumentReader::skipRestOfString(std::string_view rest, bool ended) {
  const char* end = nullptr;
  std::optional<JsonFault> fault = findFaultInJsonString(rest, end);
  if (fault && (ended || endOf(rest) - fault->at >= kBytesToJudgeFault)) raise(std::move(*fault));
  setup_.input.consume(between(rest.data(), fault ? fault->at : end).size());
  if (fault) return ReadResult::NeedsInput;
  expect_ = frames_.empty() ? Expect::Value : Expect::CommaOrClose;
  return {};
}

JsonDocumentReader::Outcome JsonDocumentReader::open(std::string_view rest, Place place) {
  Context& context = setup_.context;
  if (frames_.size() >= context.limits.depth) {
    raise({rest.data(), limitDiagnostic(Limit::Depth, context.limits.depth, "the JSON")});
  }
  const bool isList = rest[0] == '[';
  std::shared_ptr<Scope> scope = frames_.empty() ? nullptr : frames_.back().scope;
  if (!isList && place.role == Role::OnPath && setup_.parentNeeds.any()) {
    scope = std::make_shared<Scope>(std::move(scope), context.held);
  }
  frames_.push_back({isList ? ']' : '}', place, std::move(scope), keysToNextValue()});
  setup_.input.consume(1);
  expect_ = isList ? Expect::ValueOrClose : Expect::KeyOrClose;
  return {};
}

JsonDocumentReader::Outcome JsonDocumentReader::close() {
  const Frame frame = std::move(frames_.back());
  frames_.pop_back();
  if (!reachedRecords_ && frame.isEmpty && frame.closer == ']' && !frames_.empty() &&
      frames_.back().closer == '}')
    search_.noteEmpty(frame.keys);
  setup_.input.consume(1);
  expect_ = frames_.empty() ? Expect::Value : Expect::CommaOrClose;
  if (frame.closer == ']' || frame.place.role != Role::OnPath || !frame.scope) return {};
  frame.scope->close();
  return ReadResult::ScopeChanged;
}

JsonDocumentReader::Outcome JsonDocumentReader::readRecord(std::string_view rest, bool ended,
                                                           InputRecord& record) {
  Context& context = setup_.context;
  const bool fitsLayout = parser_.atEnd() && !extent_.started() && !std::exchange(missedLayouts_, false) &&
                          readRecordByLayout(rest, record.value);
  if (!fitsLayout && !ended && parser_.atEnd() && endsInsideRecord(rest)) {
    waited_ = true;
    return ReadResult::NeedsInput;
  }
  if (fitsLayout || readRecordFromBatch(rest, record.value)) {
    record.source = parser_.source();
    setup_.input.consume(record.source.size());
  } else {
    record.source = takeValueText(rest, ended, "the record");
    if (record.source.empty()) return ReadResult::NeedsInput;
    if (!parser_.parseAll(readableJson(context, record.source, lenient_), context.arena, setup_.projection,
                          context.limits.depth, record.value)) {
      // After a fault of syntax the record's end cannot be trusted; a record that is only too deep can be
      // passed.
      if (std::optional<JsonFault> broken = findInputFault(context, record.source, UINT64_MAX, lenient_))
        raise(std::move(*broken));
      record.fault = placed(setup_.input,
                            findInputFault(context, record.source, context.limits.depth, lenient_)
                                .value_or(unexpectedJson(record.source, "a value")),
                            lenient_);
    }
  }
  waited_ = false;
  if (!parser_.repeatedKey.isMissing()) warnOfRepeatedKey(context, parser_);
  record.start = rest.data();
  if (!frames_.empty()) record.parent = frames_.back().scope;
  followsRecord_ = !record.parent && (frames_.empty() || frames_.back().closer == ']');
  expect_ = frames_.empty() ? Expect::Value : Expect::CommaOrClose;
  return ReadResult::Record;
}

// A chunk usually ends inside a record. Where it seems to, the record waits for the next chunk rather than be
// measured.
bool JsonDocumentReader::endsInsideRecord(std::string_view rest) const {
  if (waited_ || breaksOff_ || !boundary_.isKnown() || extent_.started()) return false;
  if (rest.size() > std::min<std::uint64_t>(kBatchBytes, setup_.context.limits.recordBytes)) return false;
  const char last = rest[rest.find_last_not_of(", \t\r\n")];
  return last != '}' && last != ']' && rest[0] == '{' && boundary_.endOfRecords(rest) == 0;
}

// A record that does not fit starts a batch, so a wasted try is paid for once in each.
[[gnu::always_inline]] inline bool JsonDocumentReader::readRecordByLayout(std::string_view rest,
                                                                          Value& value) {
  Context& context = setup_.context;
  if (rest.size() > context.limits.recordBytes) rest = rest.substr(0, context.limits.recordBytes);
  return parser_.parseByLayout(rest, context.arena, setup_.projection, context.limits.depth, value);
}

// Indexing many records at once spares measuring each one first. Whatever goes wrong here, even a record that
// is merely incomplete, is left to the careful path, so faults do not depend on where chunks end.
bool JsonDocumentReader::readRecordFromBatch(std::string_view rest, Value& value) {
  if (extent_.started() || (rest[0] != '{' && rest[0] != '[')) return false;
  bool learns = false;
  if (!parser_.seek(rest.data())) {
    if (batchEnd_ != nullptr && rest.data() < batchEnd_) return false;
    std::string_view batch = rest.substr(0, kBatchBytes);
    const std::size_t guessed = boundary_.endOfRecords(batch);
    learns = guessed == 0;
    batch = batch.substr(0, guessed != 0 ? guessed : batch.find_last_of(rest[0] == '{' ? '}' : ']') + 1);
    batchEnd_ = endOf(batch);
    if (batch.empty()) return false;
    // The batch may end inside a string.
    if (!parser_.index(batch) && !parser_.index(batch.substr(0, lastUnescapedQuote(batch)))) return false;
  }
  const Limits& limits = setup_.context.limits;
  if (!parser_.parse(setup_.context.arena, setup_.projection, limits.depth, value)) return false;
  if (learns) boundary_.learn(rest.substr(parser_.source().size() - 1));
  return parser_.source().size() <= limits.recordBytes;
}

FW_COLD JsonDocumentReader::Outcome JsonDocumentReader::readOtherValue(std::string_view rest, bool ended,
                                                                       bool keep) {
  Context& context = setup_.context;
  const std::string_view text = takeValueText(rest, ended, "a value outside the records");
  if (text.empty()) return ReadResult::NeedsInput;
  const Arena::Mark before = context.arena.mark();
  if (std::optional<JsonFault> fault = findInputFault(context, text, context.limits.depth, lenient_))
    raise(std::move(*fault));
  expect_ = frames_.empty() ? Expect::Value : Expect::CommaOrClose;
  context.arena.rewind(before);
  if (!keep) return {};
  Value value;
  JsonParser().parseAll(readableJson(context, text, lenient_), context.arena, Projection(),
                        context.limits.depth, value);
  frames_.back().scope->add(context, key_, value, Scope::OnRepeat::Replace);
  return ReadResult::ScopeChanged;
}

// Consumes the value that starts `rest`; empty if more of it is still to come.
std::string_view JsonDocumentReader::takeValueText(std::string_view rest, bool ended,
                                                   std::string_view subject) {
  const std::uint64_t allowed = setup_.context.limits.recordBytes;
  const std::size_t size = extent_.measure(rest);
  const std::string_view text = size == 0 ? rest : rest.substr(0, size);
  if (text.size() > allowed) {
    Diagnostic tooLarge = limitDiagnostic(Limit::RecordBytes, allowed, subject);
    if (frames_.empty())
      tooLarge.hint =
          concat({"If it holds many records, name their list with input.records. ", tooLarge.hint});
    raise({rest.data(), std::move(tooLarge)});
  }
  if (size == 0 && !ended) return {};
  extent_.restart();
  setup_.input.consume(text.size());
  return text;
}

FW_COLD void JsonDocumentReader::raise(JsonFault fault) const {
  throw Failure{Reach::Run, placed(setup_.input, std::move(fault), lenient_)};
}

std::string_view readableJson(Context& context, std::string_view text, bool lenient) {
  return lenient ? strictJson(context.arena, text, StrictFor::Parsing) : text;
}

FW_COLD std::optional<JsonFault> findInputFault(Context& context, std::string_view text,
                                                std::uint64_t depthLimit, bool lenient) {
  const std::string_view strict = lenient ? strictJson(context.arena, text, StrictFor::Checking) : text;
  std::optional<JsonFault> fault = findJsonFault(strict, depthLimit);
  if (fault) fault->at = text.data() + (fault->at - strict.data());
  return fault;
}

FW_COLD Diagnostic placed(InputBuffer& input, JsonFault fault, bool lenient) {
  if (fault.isLenient && !lenient)
    fault.diagnostic.hint =
        "To take comments and trailing commas, and to read NaN and Infinity as null, set the input option "
        "'lenient'.";
  const Position position = input.positionOf(fault.at);
  fault.diagnostic.line = position.line;
  fault.diagnostic.column = position.column;
  return std::move(fault.diagnostic);
}

FW_COLD void warnOfRepeatedKey(Context& context, const JsonParser& parser) {
  if (parser.repeatedKey.isMissing()) return;
  context.warnOnce(makeWarning(
      Code::RepeatedKey, {"an object in the input has the key ", previewValue(parser.repeatedKey), " twice"},
      {"Steps see only its last value."}));
}

}  // namespace fieldwright
