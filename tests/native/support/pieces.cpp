#include "support/pieces.hpp"

#include <doctest/doctest.h>

#include <vector>

#include "api/internals.hpp"
#include "engine/diagnostics.hpp"

namespace fieldwright::testing {
namespace {

/// A run, and all that its caller has been given.
class Transcript {
 public:
  explicit Transcript(const Mapper& mapper, Projecting projecting = Projecting::AfterFirstRecords)
      : run_(Internals::start(
            mapper, {.now = 0, .seed = 0, .keepGoing = true, .reportLogs = true, .fileNames = {"f"}},
            projecting)),
        outputs_(mapper.outputNames().size() + 1) {}

  void write(std::string_view bytes) {
    if (failed_) return;
    run_.write(bytes);
    advance();
  }

  /// Whether that piece, mapped by another run after the same `start`, could be taken.
  bool takePiece(const Mapper& mapper, std::string_view start, std::string_view piece) {
    Transcript other(mapper);
    other.write(start);
    if (failed_ || !Internals::engineOf(other.run_).startPiece()) return false;
    other.outputs_.assign(outputs_.size(), "");
    other.write(piece);
    if (!Internals::engineOf(run_).takePiece(Internals::engineOf(other.run_).endPiece())) return false;
    takeResults();
    for (std::size_t at = 0; at < outputs_.size(); ++at) outputs_[at] += other.outputs_[at];
    return true;
  }

  std::string finish(bool withWarnings = true) {
    if (!failed_) {
      run_.endDocument();
      advance();
    }
    std::string all = events_;
    for (const std::string& output : outputs_) all += "\noutput:\n" + output;
    if (failed_) return all;
    const Summary summary = run_.summary();
    for (const std::uint64_t count :
         {summary.counts.read, summary.counts.written, summary.counts.filtered, summary.counts.rejected})
      all += " " + std::to_string(count);
    for (const Diagnostic& warning : summary.warnings) all += withWarnings ? diagnosticToJson(warning) : "";
    return all + summary.variables + summary.status.value_or("");
  }

 private:
  void advance() {
    try {
      for (bool paused = true; paused; takeResults()) paused = run_.advance() == Run::State::Paused;
    } catch (const Error& error) {
      takeResults();
      events_ += error.what();
      failed_ = true;
    }
  }

  void takeResults() {
    for (std::size_t named = 0; named + 1 < outputs_.size(); ++named) outputs_[named] += run_.output(named);
    outputs_.back() += run_.output();
    for (const Event& event : run_.events())
      events_ += diagnosticToJson(event.diagnostic) + event.text + "\n";
  }

  Run run_;
  std::vector<std::string> outputs_;
  std::string events_;
  bool failed_ = false;
};

}  // namespace

std::string inOneGo(const Mapper& mapper, std::string_view document, Projecting projecting) {
  return inChunks(mapper, document, document.size() + 1, projecting);
}

std::string inChunks(const Mapper& mapper, std::string_view document, std::size_t size,
                     Projecting projecting) {
  Transcript transcript(mapper, projecting);
  for (std::size_t at = 0; at <= document.size(); at += size) transcript.write(document.substr(at, size));
  // Only a record that is read whole can tell which names are near a misspelt one.
  return transcript.finish(projecting == Projecting::AfterFirstRecords);
}

std::size_t checkInPieces(const Mapper& mapper, std::string_view document, std::size_t pieceSize) {
  const std::string expected = inOneGo(mapper, document);
  const auto cut = [&document](std::size_t size) {
    const std::size_t end = document.find('\n', size);
    const std::string_view piece = document.substr(0, end == std::string_view::npos ? end : end + 1);
    document.remove_prefix(piece.size());
    return piece;
  };
  const std::string_view start = cut(document.size() / 2);
  Transcript transcript(mapper);
  transcript.write(start);
  std::size_t taken = 0;
  while (!document.empty()) {
    const std::string_view piece = cut(pieceSize);
    if (transcript.takePiece(mapper, start, piece)) {
      ++taken;
    } else {
      transcript.write(piece);
    }
  }
  CHECK(transcript.finish() == expected);
  return taken;
}

}  // namespace fieldwright::testing
