// What only the command, the playground and fieldwright/tools ask for. It is all in the second module.
#pragma once

#include <cstdint>
#include <string>

#include "arguments.hpp"

namespace fieldwright {

/// `Task` in wasm/src/instance.ts has the same order.
enum class Task : std::uint8_t { StartPiece, EndPiece, TakePiece, Decode, Inspect, Suggest, Survey };

/// The tasks on pieces take a run. A yes is any text, and a no is none.
std::string performTask(Task task, Run* run, const Arguments& arguments);

std::string runTests(const Mapper& mapper);

}  // namespace fieldwright
