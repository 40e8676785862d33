#pragma once

#include <span>
#include <string_view>

#include "imports/import.hpp"
#include "imports/mapping_builder.hpp"
#include "imports/streamsets/el.hpp"

namespace fieldwright {

/// What a stage must know of the pipeline around it.
struct StageSurroundings {
  std::span<const ElConstant> constants;
  /// XML attributes are kept in the record, under keys that no stage may walk.
  bool hidesAttributes = false;
  /// A later stage may ask for a field's type.
  bool exactTypes = false;
};

/// The value of an entry in a `configuration` list; missing, at the place of `owner`, if there is none.
Setting configured(const Setting& owner, std::string_view name);

/// Adds the steps of one Field Mapper stage.
void lowerFieldMapper(const ImportRequest& request, const Setting& stage,
                      const StageSurroundings& surroundings, MappingBuilder& mapping);

}  // namespace fieldwright
