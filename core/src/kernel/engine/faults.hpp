#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "analysis/lineage.hpp"
#include "plan/plan.hpp"

namespace fieldwright {

/// Checks records against the schemas, and finds all that a reject has to say: each fault, with its field
/// and where that comes from.
class Faults {
 public:
  Faults(const Plan& plan, Context& context, bool allErrors);

  /// Whether some input has a schema.
  [[nodiscard]] bool checksInput() const { return checksInput_; }
  /// For a record that was just read. False if it has a fault, of which `first` then gets the first.
  bool checkInput(const Value& record, std::optional<Diagnostic>& first);
  /// Fails unless `context.record` satisfies the schema, which that output must have.
  void checkOutput(std::size_t output);
  /// For a failure at that step, while the context is as the failure left it.
  void explain(std::size_t step, Failure& failure);
  /// `first`, which has been given its place, and the other faults of its record.
  std::vector<Diagnostic> takeAll(const Diagnostic& first);

 private:
  void addInputFaults(const InputTree& input, const Value& record);
  void addOutputFaults(std::size_t output, const Value& record);
  void blame(const StepTree& step, Diagnostic& fault);
  void retryWrites(const StepTree& step, Diagnostic& first);
  std::optional<std::size_t> outputAfter(const PlannedStep& step) const;
  Diagnostic takeFirst();
  Lineage& lineage();

  const Plan& plan_;
  Context& context_;
  bool checksInput_ = false;
  std::vector<Diagnostic> found_;
  std::unique_ptr<Lineage> lineage_;
};

}  // namespace fieldwright
