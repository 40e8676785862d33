#include <utility>

#include "steps/nest/shape.hpp"
#include "steps/nest/tree.hpp"
#include "steps/steps.hpp"

namespace fieldwright {
namespace {

class NestStep final : public Step {
 public:
  explicit NestStep(Shape shape) : shape_(std::move(shape)) {}

  [[nodiscard]] std::unique_ptr<Collector> collector(Context& context) const override {
    return collectTree(shape_, context.held);
  }

 private:
  Shape shape_;
};

std::unique_ptr<Step> compileNest(Compiler& compiler, const Setting& setting) {
  return std::make_unique<NestStep>(Shape::compile(compiler, setting));
}

}  // namespace

const StepSpec kNestStep{
    .verb = "nest",
    .type = "object",
    .options = {},
    .compile = compileNest,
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
