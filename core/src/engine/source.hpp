#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "formats/decoder.hpp"
#include "mapping/plan.hpp"

namespace fieldwright {

/// One input of a run: its documents, read in turn as one sequence of records.
class Source {
 public:
  /// With `recordLines` it reads one JSON record per line, whatever the plan says.
  Source(const Plan& plan, const PlannedInput& input, Context& context, bool recordLines, bool tracing);

  /// The current document's decoder.
  Decoder& decoder();
  void endDocument(bool last);
  ReadResult next();

  const PlannedInput& planned;
  InputBuffer text;
  InputRecord record;
  std::uint64_t recordCount = 0;
  std::uint64_t documentNo = 0;

 private:
  void startDocument();

  const Plan& plan_;
  Context& context_;
  const InputFormat& format_;
  bool recordLines_;
  /// The record at which the reader starts to leave out what the mapping does not read.
  std::uint64_t projectFrom_;
  Projection projection_;
  std::optional<Decoder> decoder_;
  std::unique_ptr<Reader> reader_;
  bool lastDocument_ = false;
};

}  // namespace fieldwright
