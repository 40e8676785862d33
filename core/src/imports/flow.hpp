// Picks, from another system's graph of stages, the one line of them that a mapping can be.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "imports/place.hpp"

namespace fieldwright {

struct FlowStage {
  enum class Role : std::uint8_t {
    /// A source or sink, which changes no record.
    Endpoint,
    Supported,
    Unsupported,
  };

  /// What its user calls it.
  std::string_view name;
  Role role = Role::Supported;
  Place place;
  /// What sort of processor it is, for the refusal if it is unsupported.
  std::string_view kind;
  /// Another name that `only` accepts, such as an id.
  std::string_view alias;
  /// The service that it belongs to, if a file can hold several. `only` accepts that name too: alone it picks
  /// all the service's stages, and beside names of stages it says where to look for them.
  std::string_view flow;
  /// The positions of the stages that it feeds.
  std::vector<std::size_t> next;
};

/// Makes each stage feed the one after it.
void linkInOrder(std::span<FlowStage> stages);

/// The positions of the supported stages to run, in order. Unless `only` names them, these are all there are,
/// and they must form one line from the sources to the sinks; stages that it names need only lie on one path.
/// Otherwise this reports why not, with the stages' names, and gives none.
std::vector<std::size_t> chooseStages(std::span<const FlowStage> stages,
                                      std::span<const std::string_view> only, Report& report);

}  // namespace fieldwright
