// How input and output formats are run.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "base/buffer.hpp"
#include "base/input_buffer.hpp"
#include "runtime/context.hpp"
#include "runtime/scope.hpp"
#include "value/projection.hpp"

namespace fieldwright {

/// Why a record may be none, as a table's total is none. The steps may filter such a record, but it is
/// rejected if it reaches an output or a step that keeps anything between records.
struct Suspicion {
  Code code;
  const char* message;
  const char* hint;
};

/// Valid until the reader is next called.
struct InputRecord {
  Value value;
  /// The record's input text.
  std::string_view source;
  /// Where it starts: a byte in the InputBuffer, or else null and `position` is set.
  const char* start = nullptr;
  Position position;
  std::shared_ptr<const Scope> parent;
  /// Why a bad record is bad, with the fault's line and column.
  std::optional<Diagnostic> fault;
  /// It outlives the run.
  const Suspicion* suspicion = nullptr;
};

enum class ReadResult : std::uint8_t {
  /// A record, or a bad one if it has a `fault`.
  Record,
  /// A scope gained a field or closed, or a sheet starts. Reporting each change keeps results independent of
  /// chunking.
  ScopeChanged,
  NeedsInput,
  End,
};

/// Reads one document, however it is cut into chunks, in time linear in its size. It builds records in
/// `context.arena`, which is reset between records, and calls `failRun` on a fault it cannot get past.
class Reader {
 public:
  virtual ~Reader() = default;
  /// `record` comes in without a fault, a suspicion or a parent.
  virtual ReadResult next(InputRecord& record) = 0;
  /// Whether all input so far has been given out, and nothing that was read since the first 32 records will
  /// change what it does or warns of later. Pieces of a document are then mapped apart.
  [[nodiscard]] virtual bool isBetweenRecords() const { return false; }
  /// The document breaks off, so records are not to wait for a look at those after them. True if that is
  /// news.
  virtual bool stopLookingAhead() { return false; }
  /// For `$sheet`, in a format that has sheets.
  [[nodiscard]] virtual std::string_view sheetName() const { return {}; }
};

struct ReaderSetup {
  Context& context;
  InputBuffer& input;
  const Projection& projection;
  const ParentNeeds& parentNeeds;
  /// The input section's pointer, for warnings.
  std::string_view pointer;
};

class InputFormat {
 public:
  virtual ~InputFormat() = default;
  [[nodiscard]] virtual std::unique_ptr<Reader> open(const ReaderSetup& setup) const = 0;
  /// Whether a document names its own encoding, as XML does.
  [[nodiscard]] virtual bool declaresEncoding() const { return false; }
  /// Its readers may say that they are between records.
  bool splits = false;
  /// A document that starts as YAML, EDI or HL7 does is a mistake, as nothing in its section provides for
  /// one.
  bool refusesOtherText = false;
};

/// One run's output. If a record is rejected the engine takes back its bytes and offers its `index` again, so
/// a writer derives its state (a header, a comma) from the index.
class Writer {
 public:
  virtual ~Writer() = default;
  /// Writes `context.record`; `index` records came before it.
  virtual void write(Context& context, std::uint64_t index, Buffer& out) = 0;
  /// Once all `count` records are written: gives out the next part of what it has held back. It is called
  /// until it says that nothing is left, and `finish` after that.
  virtual bool drain(Context& /*context*/, std::uint64_t /*count*/, Buffer& /*out*/) { return false; }
  virtual void finish(Context& /*context*/, std::uint64_t /*count*/, Buffer& /*out*/) {}

  /// If all it does with a record after the first is to write its compact JSON: `,` for a comma before that,
  /// or a line feed for one after it. Otherwise zero.
  char jsonSeparator = 0;

  // Only for a format that `preserves`. These two tell of the whole document, in its order.

  /// Text outside the records, cut only between tokens or inside text. `count` records have been written.
  virtual void passText(std::string_view /*text*/, std::uint64_t /*count*/, Buffer& /*out*/) {}
  /// What is written next stands for this record, which lasts until it has been mapped.
  virtual void passRecord(const InputRecord& /*record*/, std::uint64_t /*count*/, Buffer& /*out*/) {}
};

class OutputFormat {
 public:
  virtual ~OutputFormat() = default;
  [[nodiscard]] virtual std::unique_ptr<Writer> open(Context& context) const = 0;
  /// The engine fails the run unless there is exactly one record.
  bool single = false;
  /// The engine copies the input's bytes to the output.
  bool copiesInput = false;
  /// It writes the records into the document that they came from.
  bool preserves = false;
  /// Whether bytes that another run wrote for later records may simply be appended; AfterFirstRecord if both
  /// runs must have begun with the same first record.
  enum class Joins : std::uint8_t { Never, AfterFirstRecord, Always };
  Joins joins = Joins::Never;
};

}  // namespace fieldwright
