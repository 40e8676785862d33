#include "plan/plan.hpp"
#include "types/inference.hpp"

namespace fieldwright {

std::string Mapper::outputSchema() const {
  return Inference(plan_->tree, nullptr).schemaOf(plan_->tree.mainOutput());
}

std::string Mapper::outputSchema(std::size_t named) const {
  return Inference(plan_->tree, nullptr).schemaOf(named);
}

}  // namespace fieldwright
