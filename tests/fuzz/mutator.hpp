// Mutations that keep JSON and XML well-formed, so that most inputs get past their first parser.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace fieldwright::fuzzing {

/// libFuzzer's own mutation, which draws on the dictionary.
using ByteMutator = std::size_t (*)(std::uint8_t* data, std::size_t size, std::size_t capacity);

/// Changes one part of `input`. Pieces of `donor`, which is another input or the same one, may be grafted on.
std::string mutate(std::string_view input, std::string_view donor, unsigned seed, ByteMutator mutateBytes);

}  // namespace fieldwright::fuzzing
