#include <utility>

#include "steps/nest/shape.hpp"
#include "steps/nest/tree.hpp"
#include "steps/steps.hpp"

namespace fieldwright {
namespace {

class NestStep final : public Step {
 public:
  NestStep(Planner& planner, const StepTree& step) : shape_(static_cast<const Shape&>(*step.details)) {
    for (ShapeLeaf& leaf : shape_.leaves) leaf.expression = planner.node(*leaf.source);
    for (ShapeLevel& level : shape_.levels)
      level.alwaysNew = level.alwaysNew && planner.recordsAreInputRecords();
  }

  [[nodiscard]] std::unique_ptr<Collector> collector(Context& context) const override {
    return collectTree(shape_, context.held);
  }

 private:
  Shape shape_;
};

}  // namespace

const StepSpec kNestStep{
    .verb = "nest",
    .type = "object",
    .options = {},
    .describe = describeShape,
    .plan = planAs<NestStep>,
    .doc = FW_DOC(
        "Folds all records into one tree of this shape: an object of expressions and further shapes. A "
        "key ending in `[]` repeats, and a record joins the node whose non-repeating content is the "
        "same. `#key` counts toward that identity and is not written.",
        Example{R"({"nest":{"orders[]":{"no":"no","skus[]":"sku"}}})",
                R"({"orders":[{"no":7,"skus":["a","c"]},{"no":8,"skus":["b"]}]})",
                R"({"no":7,"sku":"a"})"
                "\n"
                R"({"no":8,"sku":"b"})"
                "\n"
                R"({"no":7,"sku":"c"})"}),
    .role = StepRole::CollectsIntoOne,
};

}  // namespace fieldwright
