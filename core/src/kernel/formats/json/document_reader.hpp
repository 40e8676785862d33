#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "formats/json/extent.hpp"
#include "formats/json/record_boundary.hpp"
#include "formats/json/records_path.hpp"
#include "formats/records_search.hpp"
#include "json/fault.hpp"
#include "json/parser.hpp"
#include "runtime/format.hpp"

namespace fieldwright {

struct JsonInputOptions {
  JsonRecordsPath records;
  bool lenient = false;
  bool checksPath = true;
  /// The input says what it does without records, so it may be a document without any value.
  bool expectsEmpty = false;
};

/// Walks a JSON document a token at a time as far as its records, and hands each record to the parser.
class JsonDocumentReader final : public Reader {
 public:
  JsonDocumentReader(const ReaderSetup& setup, const JsonInputOptions& options);

  ReadResult next(InputRecord& record) override;
  bool stopLookingAhead() override { return !std::exchange(breaksOff_, true); }
  /// Reads on as if the input ended at `end`. Call `finish` when it really has.
  ReadResult nextBefore(const char* end, InputRecord& record);
  void finish();

 private:
  enum class Expect : std::uint8_t {
    Value,
    ValueOrClose,
    Key,
    KeyOrClose,
    Colon,
    CommaOrClose,
    RestOfString
  };
  /// What a value is to the mapping.
  enum class Role : std::uint8_t { OnPath, Record, ParentField, Skipped };
  struct Place {
    Role role;
    /// For a value on the path: how many of its keys lead here.
    std::uint32_t matched;
  };
  struct Frame {
    char closer;
    /// For a list, that of its items; for an object, its own.
    Place place;
    std::shared_ptr<Scope> scope;
    /// How many keys lead to it.
    std::size_t keys;
    /// Only kept up until the records are reached.
    bool isEmpty = true;
  };
  /// Nothing while the walk can go on.
  using Outcome = std::optional<ReadResult>;

  bool readFollowingRecord(InputRecord& record);
  ReadResult walkOn(InputRecord& record);
  ReadResult walk(const char* end, bool ended, InputRecord& record);
  Outcome skipComment(std::string_view rest, bool ended);
  Outcome readKey(std::string_view rest, bool ended);
  Outcome readValue(std::string_view rest, bool ended, InputRecord& record);
  Outcome open(std::string_view rest, Place place);
  Outcome close();
  Outcome readRecord(std::string_view rest, bool ended, InputRecord& record);
  bool readRecordByLayout(std::string_view rest, Value& value);
  bool readRecordFromBatch(std::string_view rest, Value& value);
  [[nodiscard]] bool endsInsideRecord(std::string_view rest) const;
  Outcome readOtherValue(std::string_view rest, bool ended, bool keep);
  Outcome skipRestOfString(std::string_view rest, bool ended);
  void noteForSearch(char first);
  [[nodiscard]] std::size_t keysToNextValue() const;
  std::string_view takeValueText(std::string_view rest, bool ended, std::string_view subject);
  [[nodiscard]] Place placeOfNextValue() const;
  [[noreturn]] void raise(JsonFault fault) const;

  ReaderSetup setup_;
  const JsonRecordsPath& path_;
  const bool lenient_;
  const bool checksPath_;
  const bool expectsEmpty_;
  JsonParser parser_;
  JsonExtent extent_;
  /// Text before this was tried as a batch already.
  const char* batchEnd_ = nullptr;
  RecordBoundary boundary_;
  /// The next record has waited for more input once, unseen.
  bool waited_ = false;
  /// A record was read last, at the top or in a list, and has no `$parent`.
  bool followsRecord_ = false;
  /// The next record has just been found not to fit a layout.
  bool missedLayouts_ = false;
  bool breaksOff_ = false;
  /// How much of the comment that comes next is known not to end it.
  std::size_t inComment_ = 0;
  std::vector<Frame> frames_;
  Expect expect_ = Expect::Value;
  std::string key_;
  /// `search_` has seen that key. A value that arrives in pieces is looked at once for each.
  bool keyIsNoted_ = false;
  bool sawValue_ = false;
  bool reachedRecords_ = false;
  RecordsSearch search_{/*knowsAnyDepth=*/false};
};

/// The fault's diagnostic, with its line and column.
Diagnostic placed(InputBuffer& input, JsonFault fault, bool lenient);

/// `text` as the parser is to see it.
std::string_view readableJson(Context& context, std::string_view text, bool lenient);
/// `findJsonFault`, but past what is `lenient`.
std::optional<JsonFault> findInputFault(Context& context, std::string_view text, std::uint64_t depthLimit,
                                        bool lenient);

/// Tells of a repeated key that the parser has folded since the last call.
void warnOfRepeatedKey(Context& context, const JsonParser& parser);

}  // namespace fieldwright
