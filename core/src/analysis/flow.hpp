// The ways that a record can take through the steps.
#pragma once

#include <optional>
#include <span>
#include <utility>

#include "tree/registry.hpp"
#include "tree/tree.hpp"

namespace fieldwright {

/// Carries what an analysis knows of the record, its `State`, along every way. The analysis has:
///
///   void apply(const StepTree&, State&)          A step, which may have a `when`. One with cases comes here
///   first. void enter(const Case&, State&)              The start of a case. void merge(State& into, State&&
///   other)       Two ways meet. void reach(std::size_t output, const State&) Records are written. It may be
///   called often for one output.
///
/// Returns the state after the last step; nothing if no record gets there.
template <typename Analysis, typename State>
std::optional<State> followSteps(Analysis& analysis, std::span<const StepTree> steps, State state) {
  for (const StepTree& step : steps) {
    analysis.apply(step, state);
    if (step.effect.output) {
      analysis.reach(*step.effect.output, state);
      if (step.when == nullptr) return {};
    }
    if (step.cases.empty()) continue;
    const bool chooses = step.spec->role == StepRole::ChoosesCase;
    bool passesBy = chooses;
    std::optional<State> after;
    const auto join = [&](State way) {
      if (after) return analysis.merge(*after, std::move(way));
      after = std::move(way);
    };
    for (const Case& branch : step.cases) {
      State entering = state;
      analysis.enter(branch, entering);
      if (std::optional<State> way = followSteps(analysis, branch.steps, std::move(entering)))
        join(std::move(*way));
      if (chooses && branch.when == nullptr) {
        passesBy = false;
        break;
      }
    }
    if (passesBy || step.when != nullptr) join(std::move(state));
    if (!after) return {};
    state = std::move(*after);
  }
  return state;
}

template <typename Analysis, typename State>
void followRecord(Analysis& analysis, const Tree& tree, State input) {
  const std::optional<State> last = followSteps(analysis, tree.steps, std::move(input));
  if (last && tree.mainOutput()) analysis.reach(*tree.mainOutput(), *last);
}

/// Every step, those of cases too, in the order they are written.
std::vector<const StepTree*> allSteps(std::span<const StepTree> steps);

/// Every expression that a run may evaluate: those of the steps and outputs, and of the functions that they
/// call.
Expressions reachedExpressions(const Tree& tree);

}  // namespace fieldwright
