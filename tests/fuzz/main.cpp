// What libFuzzer calls. FIELDWRIGHT_FUZZ_TARGET names the target.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "mutator.hpp"
#include "targets.hpp"

using namespace fieldwright::fuzzing;

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t capacity);

namespace {

const Target& chosenTarget() {
  const char* name = std::getenv("FIELDWRIGHT_FUZZ_TARGET");
  for (const Target& target : kTargets) {
    if (name != nullptr && target.name == name) return target;
  }
  std::fputs("Set FIELDWRIGHT_FUZZ_TARGET to the name of a target.\n", stderr);
  std::_Exit(2);
}

std::string_view viewOf(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

std::size_t store(const std::string& bytes, std::uint8_t* to, std::size_t capacity) {
  return bytes.copy(reinterpret_cast<char*>(to), capacity);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Target& target = chosenTarget();
  try {
    target.check(splitInput(viewOf(data, size)));
    return 0;
  } catch (const Violation& violation) {
    std::fprintf(stderr, "This does not hold: %s\n", violation.what());
  } catch (const fieldwright::Failure& failure) {
    std::fprintf(stderr, "A failure escaped: %s\n", failure.diagnostic.message.c_str());
  }
  std::abort();
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity,
                                               unsigned seed) {
  return store(mutate(viewOf(data, size), viewOf(data, size), seed, LLVMFuzzerMutate), data, capacity);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size,
                                                 const std::uint8_t* donor, std::size_t donorSize,
                                                 std::uint8_t* out, std::size_t capacity, unsigned seed) {
  return store(mutate(viewOf(data, size), viewOf(donor, donorSize), seed, LLVMFuzzerMutate), out, capacity);
}
