// Compiling and running for the targets, with the properties that every refusal and every run must have.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/source.hpp"
#include "fieldwright/fieldwright.hpp"
#include "value/value.hpp"

namespace fieldwright::fuzzing {

/// Missing unless the text is a JSON object.
Value parseObject(Arena& arena, std::string_view text);

/// The `tables` and `limits` of the given options, the limits capped so that no input is slow.
std::string cappedOptions(const Value& options, std::string_view more = {});

/// Nothing if the mapping is refused, and then `refusal` says why.
std::optional<Mapper> tryCompile(std::string_view mapping, std::string_view options,
                                 std::vector<Diagnostic>* refusal = nullptr, const Value& references = {});

struct Transcript {
  std::string output;
  /// One for each named output.
  std::vector<std::string> outputs;
  /// The events, warnings, variables and error, spelled out.
  std::string remarks;
  /// The code of the error that ended the run, if one did.
  std::string failure;
  Counts counts;
};

/// Gives the document to each of the mapper's inputs, `chunkSize` bytes at a time.
Transcript transcribe(const Mapper& mapper, std::string_view document, std::size_t chunkSize = SIZE_MAX,
                      Projecting projecting = Projecting::AfterFirstRecords);

/// Runs the document whole, and requires the same of it in chunks.
Transcript transcribeInChunks(const Mapper& mapper, std::string_view document);

/// For a mapping in which each record read gives one record at most.
void requireCountsAddUp(const Transcript& run);

/// Requires that the output of a run that finished is well-formed in the mapper's output format.
void requireWellFormed(const Mapper& mapper, const Transcript& run);

void requireJson(std::string_view text, std::string_view what);

}  // namespace fieldwright::fuzzing
