#pragma once

#include <memory>
#include <string_view>

#include "fieldwright/fieldwright.hpp"

namespace fieldwright {

/// Takes the labels that browsers take, with the meaning they have there; null for any other.
std::unique_ptr<Transcoder> makeIconvTranscoder(std::string_view label);

}  // namespace fieldwright
