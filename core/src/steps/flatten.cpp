#include "number/number.hpp"
#include "record/fields.hpp"
#include "record/operations.hpp"
#include "steps/steps.hpp"
#include "syntax/syntax.hpp"

namespace fieldwright {

namespace {

class Flattener {
 public:
  Flattener(Context& context, std::string_view separator)
      : context_(context), separator_(separator), flat_(context, 16) {}

  Value flatten(const Value& record) {
    context_.scratch.clear();
    addChildren(record, 1);
    return flat_.finish();
  }

 private:
  static bool hasChildren(const Value& value) {
    if (value.isList()) return !value.items().empty();
    // An XML leaf comes apart only if it has attributes to keep.
    return value.isObject() ? !value.members().empty() : hasAttributes(value);
  }

  // The scratch buffer holds the name so far.
  void addChildren(const Value& parent, std::uint64_t depth) {
    context_.checkDepth(depth);
    Buffer& name = context_.scratch;
    const std::size_t prefixSize = name.size();
    const std::size_t count = parent.isList() ? parent.items().size() : parent.members().size();
    for (std::size_t position = 0; position < count; ++position) {
      context_.spend(1);
      name.truncate(prefixSize);
      if (parent.isList()) {
        writeNumber(Value::integer(static_cast<std::int64_t>(position)), name);
      } else {
        name.append(parent.members()[position].name());
      }
      add(parent.isList() ? parent.items()[position] : parent.members()[position].value, depth);
    }
  }

  void add(const Value& value, std::uint64_t depth) {
    Buffer& name = context_.scratch;
    if (hasChildren(value)) {
      name.append(separator_);
      context_.checkBytes(name.size());
      return addChildren(value, depth + 1);
    }
    if (flat_.find(name.view()) != nullptr) {
      fail(Code::NameCollision, {"two fields flatten to ", printName(name.view())},
           {"Choose another separator."});
    }
    flat_.append(context_.copyText(name.view()), value);
  }

  Context& context_;
  std::string_view separator_;
  ObjectBuilder flat_;
};

class FlattenStep final : public Step {
 public:
  FlattenStep(Planner& /*planner*/, const StepTree& step) : separator_(step.effect.separator) {}

  Flow apply(Context& context, Downstream& /*downstream*/) const override {
    if (!context.record.isObject() && !context.record.isList()) {
      fail(Code::TypeMismatch,
           {"the record is ", previewValue(context.record), ", but flatten needs an object or a list"});
    }
    context.record = Flattener(context, separator_).flatten(context.record);
    return Flow::Next;
  }

 private:
  std::string_view separator_;
};

void describeFlatten(Describer& /*describer*/, StepTree& step) {
  step.effect.record = Effect::Record::Flattened;
  step.effect.separator = step.setting["separator"].text(".");
}

constexpr OptionSpec kFlattenOptions[] = {
    {"separator", "text", FW_DOC("What joins the parts of a name; `.` by default.")},
};

}  // namespace

const StepSpec kFlattenStep{
    .verb = "flatten",
    .type = "options",
    .options = kFlattenOptions,
    .describe = describeFlatten,
    .plan = planAs<FlattenStep>,
    .doc = FW_DOC("Makes top-level fields of nested objects and lists. Empty ones stay. Names that collide "
                  "reject the record.",
                  Example{R"({"flatten":{"separator":"_"}})", R"({"a_b":1,"a_c_0":2,"d":{}})",
                          R"({"a":{"b":1,"c":[2]},"d":{}})"}),
    .keeps = Keeps::Nothing,
};

}  // namespace fieldwright
