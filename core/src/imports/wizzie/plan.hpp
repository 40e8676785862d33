#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "imports/import.hpp"

namespace fieldwright {

/// What happens to a record on its way through a Wizzie configuration.
struct WizzieAction {
  enum class Kind : std::uint8_t {
    Function,
    SinkFilter,
    /// `setting` is a sink's `partitionBy`.
    Partition,
  };

  Kind kind;
  Setting setting;
  /// For its first step.
  std::string_view name;
};

/// The actions of a function object, a list of them or a plan, as far as the option `only` picks them.
std::vector<WizzieAction> chooseWizzieActions(const ImportRequest& request);

}  // namespace fieldwright
