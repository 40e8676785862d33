#pragma once

#include "formats/json/document_reader.hpp"
#include "json/parser.hpp"
#include "runtime/format.hpp"

namespace fieldwright {

/// Reads NDJSON. With a `records` path, each line is a document that holds records.
class JsonLineReader final : public Reader {
 public:
  JsonLineReader(const ReaderSetup& setup, const JsonInputOptions& options);

  ReadResult next(InputRecord& record) override;
  [[nodiscard]] bool isBetweenRecords() const override {
    return lineEnd_ == nullptr && !inOversizedLine_ && !walker_;
  }

 private:
  ReadResult nextLine(InputRecord& record);
  bool readByLayout(std::string_view rest, InputRecord& record);
  bool readFromBatch(std::string_view rest, InputRecord& record);
  bool readOneLine(std::string_view rest, InputRecord& record);
  /// Leaves the value missing if the line is only a comment.
  void parseLine(InputRecord& record);
  [[nodiscard]] const Projection& projection() const;

  ReaderSetup setup_;
  const bool lenient_;
  JsonParser parser_;
  /// Text before this was tried as a batch already.
  const char* batchEnd_ = nullptr;
  /// How much of the pending text is known to hold no line break.
  std::size_t searched_ = 0;
  bool inOversizedLine_ = false;

  /// Only with a `records` path: it walks the line that ends at `lineEnd_`.
  std::unique_ptr<JsonDocumentReader> walker_;
  const char* lineEnd_ = nullptr;
};

}  // namespace fieldwright
