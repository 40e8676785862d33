// filter and require.
#include <algorithm>

#include "steps/steps.hpp"
#include "value/operations.hpp"

namespace fieldwright {

namespace {

class FilterStep final : public Step {
 public:
  explicit FilterStep(const Node* condition) : condition_(*condition) {}
  Flow apply(Context& context, Downstream& /*downstream*/) const override {
    return condition_.test(context) ? Flow::Next : Flow::Filtered;
  }

 private:
  const Node& condition_;
};

class RequireStep final : public Step {
 public:
  RequireStep(Expression condition, std::string_view message)
      : condition_(std::move(condition)), message_(message) {}

  Flow apply(Context& context, Downstream& /*downstream*/) const override {
    if (condition_->test(context)) return Flow::Next;
    context.site = &condition_->site;
    if (!message_.empty()) fail("required", {message_}, {describeFields(context)});
    const std::string_view text = condition_->site.expression;
    const std::string fields = describeFields(context);
    fail("required", {"the record does not meet the requirement", text.empty() ? "" : " ", text,
                      fields.empty() ? "" : ": ", fields});
  }

 private:
  [[nodiscard]] std::string describeFields(const Context& context) const {
    std::string described;
    for (const FieldRead& field : condition_.fields) {
      const auto open =
          std::find_if(field.path.begin(), field.path.end(), [](const Value& step) { return step.isNull(); });
      const PathView fixed(field.path.begin(), open);
      const std::string part =
          concat({pathText(fixed), " is ", previewValue(readPath(context.record, fixed))});
      if (described.find(part) == std::string::npos)
        described += concat({described.empty() ? "" : ", ", part});
    }
    return described;
  }

  Expression condition_;
  std::string_view message_;
};

Expression compileCondition(Compiler& compiler, const Setting& setting) {
  Expression condition = compiler.expression(setting);
  const Value* constant = condition->constant();
  if (constant != nullptr && !constant->isAbsent() && !constant->isBoolean()) {
    compiler.report.error(setting, "type_mismatch",
                          {"a condition must be true or false, not ", previewValue(*constant)});
  }
  compiler.lineage.consult(condition);
  return condition;
}

std::unique_ptr<Step> compileFilter(Compiler& compiler, const Setting& setting) {
  return std::make_unique<FilterStep>(compileCondition(compiler, setting).node);
}

std::unique_ptr<Step> compileRequire(Compiler& compiler, const Setting& setting) {
  return std::make_unique<RequireStep>(
      compileCondition(compiler, setting.value.isObject() ? setting["that"] : setting),
      setting["message"].text());
}

constexpr OptionSpec kRequireOptions[] = {
    {"that!", "expression", FW_DOC("What must be true.")},
    {"message", "text", FW_DOC("The reject's message, as plain text.")},
};

}  // namespace

const StepSpec kFilterStep{
    .verb = "filter",
    .type = "expression",
    .compile = compileFilter,
    .doc = FW_DOC("Keeps the record only if the expression is true.",
                  Example{R"({"filter":"mag >= 2.5"})", R"({"mag":3.1})",
                          "{\"mag\":1.2}\n{\"mag\":3.1}\n{\"mag\":null}"}),
};

const StepSpec kRequireStep{
    .verb = "require",
    .type = "expression|options",
    .options = kRequireOptions,
    .compile = compileRequire,
    .doc = FW_DOC("Rejects the record unless the expression is true.",
                  Example{R"({"require":{"that":"qty > 0","message":"qty must be positive"}})",
                          R"({"qty":2})", R"({"qty":2})"}),
};

}  // namespace fieldwright
