// log and status.
#include "steps/steps.hpp"
#include "value/operations.hpp"

namespace fieldwright {

namespace {

class LogStep final : public Step {
 public:
  LogStep(Event::Kind kind, const Node* message) : kind_(kind), message_(*message) {}

  Flow apply(Context& context, Downstream& downstream) const override {
    // An entry waits in memory, and then crosses to the handler.
    constexpr std::uint64_t kWorkOfLogging = 100;
    context.spend(kWorkOfLogging);
    const Value message = message_.evaluate(context);
    if (!message.isMissing()) downstream.log(kind_, textOf(context, message));
    return Flow::Next;
  }

 private:
  Event::Kind kind_;
  const Node& message_;
};

template <Event::Kind kind>
std::unique_ptr<Step> compileLog(Compiler& compiler, const Setting& setting) {
  const Expression message = compiler.expression(setting);
  compiler.lineage.consult(message);
  return std::make_unique<LogStep>(kind, message.node);
}

}  // namespace

const StepSpec kLogStep{
    .verb = "log",
    .type = "expression",
    .compile = compileLog<Event::Kind::Log>,
    .doc =
        FW_DOC("Passes the expression's text to `onLog`, unless it is missing. The record goes on unchanged.",
               Example{R"({"log":"'saw order ' & id"})", R"({"id":7})", R"({"id":7})"}),
};

const StepSpec kStatusStep{
    .verb = "status",
    .type = "expression",
    .compile = compileLog<Event::Kind::Status>,
    .doc = FW_DOC("As `log`; the last status is also `result.status`.",
                  Example{R"({"status":"'at record ' & $recordNo"})", R"({"id":7})", R"({"id":7})"}),
};

}  // namespace fieldwright
