// The functions that wasm/src/instance.ts calls. Only numbers cross: a mapper or run is its address, text
// goes in through `stage` or `reserve`, and results come back through the Exchange. A function that can fail
// returns 0 when it does, with the error in the reply, or with no reply if memory ran out.
#include <emscripten/bind.h>

#include <cmath>
#include <new>
#include <stdexcept>
#include <utility>

#include "base/key_index.hpp"
#include "base/second_module.hpp"
#include "base/spelling.hpp"
#include "fieldwright/fieldwright.hpp"
#include "host.hpp"
#include "reply.hpp"

namespace fieldwright {
namespace {

using Address = std::uintptr_t;
constexpr Address kFailed = 0;
constexpr Address kSucceeded = 1;
constexpr Address kNeedsImporters = 2;

/// JavaScript reads this as a Float64Array, in this order.
struct Exchange {
  double replyAt, replySize, outputAt, outputSize, wantedInput, read, written, filtered, rejected;
};

enum RunFlag : std::uint8_t {
  kKeepGoing = 1,
  kReportLogs = 2,
  kStreaming = 4,
  kRecordsIn = 8,
  kRecordsOut = 16,
};

enum class Ending : std::uint8_t { None, Document, Input };

Exchange exchange;
Reply reply;
std::string staged;

Address addressOf(const void* pointer) {
  return reinterpret_cast<Address>(pointer);
}

template <typename T>
T& objectAt(Address address) {
  return *reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

template <typename Action>
Address replyingWithError(const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    reply.addError(error);
    return kFailed;
  }
}

/// Keeps exceptions on this side: one that unwinds through JavaScript would leak the wasm stack.
template <typename Action>
Address guarded(const Action& action) noexcept {
  reply.clear();
  exchange.replySize = 0;
  try {
    const Address result = replyingWithError(action);
    const std::string_view json = reply.finish();
    exchange.replyAt = addressOf(json.data());
    exchange.replySize = json.size();
    return result;
  } catch (const std::bad_alloc&) {
    return kFailed;
  } catch (const std::length_error&) {
    return kFailed;
  }
}

std::string takeStaged() {
  return std::exchange(staged, {});
}

Address initialize(double hashSeed) {
  seedKeyHash(static_cast<std::uint64_t>(hashSeed));
  secondModuleLinked = !FIELDWRIGHT_SPLIT;
  return addressOf(&exchange);
}

Address noteImportersLinked() {
  secondModuleLinked = true;
  return kSucceeded;
}

/// Room for the text argument of the next call.
Address stage(std::size_t size) {
  return guarded([&] {
    staged.resize(size);
    return addressOf(staged.data());
  });
}

/// Staged: the mapping, then the options.
Address compile(std::size_t mappingSize) {
  return guarded([&] {
    const std::string both = takeStaged();
    const std::string_view text = both;
    try {
      auto mapper = std::make_unique<Mapper>(
          Mapper::compile(text.substr(0, mappingSize), text.substr(mappingSize), javaScriptHost()));
      reply.addMapper(*mapper);
      return addressOf(mapper.release());
    } catch (const SecondModuleNeeded&) {
      return kNeedsImporters;
    }
  });
}

Address describeMapping(Address mapper) {
  return guarded([&] {
    reply.addText("text", objectAt<Mapper>(mapper).mapping());
    return kSucceeded;
  });
}

Address describeLineage(Address mapper) {
  return guarded([&] {
    reply.addText("text", objectAt<Mapper>(mapper).lineage());
    return kSucceeded;
  });
}

/// Staged: a misspelt name, then the right names, each ending in a newline.
Address suggest(std::size_t nameSize) {
  return guarded([&] {
    const std::string both = takeStaged();
    Speller speller(std::string_view(both).substr(0, nameSize));
    for (std::string_view names = std::string_view(both).substr(nameSize); !names.empty();) {
      const std::size_t end = names.find('\n');
      speller.consider(names.substr(0, end));
      names.remove_prefix(end + 1);
    }
    reply.addText("text", speller.hint());
    return kSucceeded;
  });
}

/// Staged: the variables, if any. An absent number is NaN.
Address start(Address mapper, unsigned flags, double now, double seed, double trace) {
  return guarded([&] {
    RunOptions options{
        .variables = takeStaged(),
        .keepGoing = (flags & kKeepGoing) != 0,
        .reportLogs = (flags & kReportLogs) != 0,
        .streaming = (flags & kStreaming) != 0,
        .recordsIn = (flags & kRecordsIn) != 0,
        .recordsOut = (flags & kRecordsOut) != 0,
    };
    if (!std::isnan(now)) options.now = static_cast<std::int64_t>(now);
    if (!std::isnan(seed)) options.seed = static_cast<std::uint64_t>(static_cast<std::int64_t>(seed));
    if (!std::isnan(trace)) options.trace = static_cast<std::uint64_t>(trace);
    auto run = std::make_unique<Run>(objectAt<Mapper>(mapper).start(options));
    exchange.wantedInput = run->wantedInput();
    return addressOf(run.release());
  });
}

Address reserve(Address handle, std::size_t capacity, bool markDecoded) {
  return guarded([&] {
    Run& run = objectAt<Run>(handle);
    if (markDecoded) run.markDecoded();
    return addressOf(run.reserve(capacity));
  });
}

void publishProgress(const Run& run) {
  const std::string_view output = run.output();
  const Counts counts = run.counts();
  exchange.outputAt = addressOf(output.data());
  exchange.outputSize = output.size();
  exchange.wantedInput = run.wantedInput();
  exchange.read = static_cast<double>(counts.read);
  exchange.written = static_cast<double>(counts.written);
  exchange.filtered = static_cast<double>(counts.filtered);
  exchange.rejected = static_cast<double>(counts.rejected);
  reply.addEvents(run.events());
}

/// Commits what was written since `reserve` and maps as far as it can. Returns Run::State plus one.
Address advance(Address handle, std::size_t committed, unsigned ending) {
  exchange.outputSize = 0;
  return guarded([&] {
    Run& run = objectAt<Run>(handle);
    if (committed != 0) run.commit(committed);
    if (Ending(ending) != Ending::None) run.endDocument(Ending(ending) == Ending::Input);
    const Address state = replyingWithError([&] {
      const Run::State reached = run.advance();
      if (reached == Run::State::Done) reply.addSummary(run.summary());
      return static_cast<Address>(reached) + 1;
    });
    publishProgress(run);
    return state;
  });
}

template <typename T>
Address destroy(Address handle) {
  delete &objectAt<T>(handle);
  return kSucceeded;
}

}  // namespace

EMSCRIPTEN_BINDINGS(fieldwright) {
  emscripten::function("initialize", &initialize);
  emscripten::function("noteImportersLinked", &noteImportersLinked);
  emscripten::function("stage", &stage);
  emscripten::function("compile", &compile);
  emscripten::function("describeMapping", &describeMapping);
  emscripten::function("describeLineage", &describeLineage);
  emscripten::function("suggest", &suggest);
  emscripten::function("start", &start);
  emscripten::function("reserve", &reserve);
  emscripten::function("advance", &advance);
  emscripten::function("destroyMapper", &destroy<Mapper>);
  emscripten::function("destroyRun", &destroy<Run>);
}

}  // namespace fieldwright
