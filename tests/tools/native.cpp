// fieldwright_native MAPPING.json [INPUT] [OPTIONS.json]: maps a file, or standard input, with the native
// core.
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>

#include "fieldwright/fieldwright.hpp"

namespace {

using fieldwright::Run;

constexpr std::size_t kChunkBytes = std::size_t{64} * 1024;

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

File openFile(const std::string& path) {
  File file(path == "-" ? stdin : std::fopen(path.c_str(), "rb"));
  if (!file) throw std::runtime_error("cannot read " + path);
  return file;
}

std::string readFile(const std::string& path) {
  const File file = openFile(path);
  std::string text;
  for (int byte = 0; (byte = std::fgetc(file.get())) != EOF;) text += static_cast<char>(byte);
  return text;
}

void report(const fieldwright::Diagnostic& diagnostic) {
  std::fprintf(stderr, "%s\n", fieldwright::Error({diagnostic}).what());
}

void drain(const Run& run) {
  if (!run.output().empty()) std::fwrite(run.output().data(), 1, run.output().size(), stdout);
  for (const fieldwright::Event& event : run.events()) report(event.diagnostic);
}

void pump(Run& run, std::FILE* input) {
  for (Run::State state = Run::State::NeedsInput; state != Run::State::Done; drain(run)) {
    if (state == Run::State::NeedsInput) {
      const std::size_t size = std::fread(run.reserve(kChunkBytes), 1, kChunkBytes, input);
      run.commit(size);
      if (size == 0) run.endDocument();
    }
    try {
      state = run.advance();
    } catch (const fieldwright::Error&) {
      drain(run);
      throw;
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2 || argc > 4) {
    std::fputs("usage: fieldwright_native MAPPING.json [INPUT] [OPTIONS.json]\n", stderr);
    return 2;
  }
  try {
    const auto mapper = fieldwright::Mapper::compile(readFile(argv[1]), argc > 3 ? readFile(argv[3]) : "");
    for (const fieldwright::Diagnostic& warning : mapper.warnings()) report(warning);
    Run run = mapper.start({.keepGoing = true});
    pump(run, openFile(argc > 2 ? argv[2] : "-").get());
    for (const fieldwright::Diagnostic& warning : run.summary().warnings) report(warning);
    return run.counts().rejected > 0 ? 1 : 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
