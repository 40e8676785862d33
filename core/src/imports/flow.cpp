#include "imports/flow.hpp"

#include <algorithm>
#include <string>

#include "base/spelling.hpp"
#include "imports/mapping_builder.hpp"

namespace fieldwright {
namespace {

using Role = FlowStage::Role;
using Positions = std::vector<std::size_t>;

constexpr std::size_t kOffLine = SIZE_MAX;

class StageChooser {
 public:
  StageChooser(std::span<const FlowStage> stages, std::span<const std::string_view> only, Report& report)
      : stages_(stages), only_(only), report_(report) {}

  Positions choose() {
    if (!checkNames()) return {};
    Positions line;
    for (const std::size_t position : sorted()) {
      if (isChosen(stages_[position]) && stages_[position].role != Role::Endpoint) line.push_back(position);
    }
    for (const std::size_t position : line) {
      const FlowStage& stage = stages_[position];
      if (stage.role == Role::Unsupported)
        refuse(stage.place, {"Fieldwright has no processor like '", stage.name, "' (", stage.kind, ")"});
    }
    if (!refused_ && byStage_) checkPicked(line);
    if (!refused_) checkLine(line);
    return refused_ ? Positions() : line;
  }

 private:
  [[nodiscard]] bool isNamed(std::string_view name) const {
    return !name.empty() && std::find(only_.begin(), only_.end(), name) != only_.end();
  }

  [[nodiscard]] bool isChosen(const FlowStage& stage) const {
    return (!byFlow_ || isNamed(stage.flow)) && (!byStage_ || isNamed(stage.name) || isNamed(stage.alias));
  }

  /// 'a', 'b' in 'service'; 'c' in 'other'
  [[nodiscard]] std::string listProcessors() const {
    std::string all;
    std::string names;
    for (std::size_t position = 0; position < stages_.size(); ++position) {
      const FlowStage& stage = stages_[position];
      if (stage.role != Role::Endpoint)
        appendListed(names,
                     concat({"'", stage.name, stage.role == Role::Supported ? "'" : "' (unsupported)"}));
      const bool endsFlow = position + 1 == stages_.size() || stages_[position + 1].flow != stage.flow;
      if (!endsFlow || names.empty()) continue;
      appendListed(all, stage.flow.empty() ? names : concat({names, " in '", stage.flow, "'"}), "; ");
      names.clear();
    }
    return all;
  }

  /// Only the first refusal lists the stages.
  void refuse(const Place& place, Parts message) {
    if (refused_ || stages_.size() == 1) {
      place.refuse(report_, Code::Unsupported, message);
    } else {
      place.refuse(report_, Code::Unsupported,
                   {concat(message), "; the stages are ", listProcessors(), ", and they cannot all run"},
                   {"Name the ones to run in the option 'only' (--only)."});
    }
    refused_ = true;
  }

  bool checkNames() {
    for (const std::string_view name : only_) {
      bool isFlow = false;
      bool isStage = false;
      for (const FlowStage& stage : stages_) {
        isFlow = isFlow || stage.flow == name;
        isStage = isStage || stage.name == name || stage.alias == name;
      }
      if (name.empty() || (!isFlow && !isStage)) refuseName(name);
      byFlow_ = byFlow_ || isFlow;
      byStage_ = byStage_ || !isFlow;
    }
    return !refused_;
  }

  void refuseName(std::string_view name) {
    Speller speller(name);
    for (const FlowStage& stage : stages_) {
      if (stage.role != Role::Endpoint && stage.name != name) speller.consider(stage.name);
      if (!stage.flow.empty()) speller.consider(stage.flow);
    }
    Place().refuse(report_, Code::BadOption,
                   {"the option 'only' names '", name, "', but the stages are ", listProcessors()},
                   {speller.nearest().empty() ? "" : speller.hint()});
    refused_ = true;
  }

  /// A name in `only` that picks nothing to run would skip stages without a word.
  void checkPicked(const Positions& line) {
    for (const std::string_view name : only_) {
      const auto isPicked = [&](const FlowStage& stage) {
        return isChosen(stage) && (stage.name == name || stage.alias == name || stage.flow == name);
      };
      if (line.empty() || std::none_of(stages_.begin(), stages_.end(), isPicked)) refuseName(name);
    }
  }

  /// Each stage after all that feed it. A loop among stages that are not chosen does not matter, unless it
  /// feeds a chosen one.
  Positions sorted() {
    Positions feeders(stages_.size());
    for (const FlowStage& stage : stages_) {
      for (const std::size_t next : stage.next) ++feeders[next];
    }
    Positions order;
    for (std::size_t position = 0; position < stages_.size(); ++position) {
      if (feeders[position] == 0) order.push_back(position);
    }
    for (std::size_t done = 0; done < order.size(); ++done) {
      for (const std::size_t next : stages_[order[done]].next) {
        if (--feeders[next] == 0) order.push_back(next);
      }
    }
    for (std::size_t position = 0; position < stages_.size() && !refused_; ++position) {
      const FlowStage& stage = stages_[position];
      if (feeders[position] == 0 || !isChosen(stage) || stage.role == Role::Endpoint) continue;
      stage.place.refuse(
          report_, Code::Unsupported,
          {"of the stages ", listProcessors(), ", a loop feeds '", stage.name, "' and cannot be followed"});
      refused_ = true;
    }
    return order;
  }

  [[nodiscard]] bool reaches(std::size_t from, std::size_t to) const {
    Positions seen(stages_.size());
    Positions waiting{from};
    while (!waiting.empty()) {
      const FlowStage& stage = stages_[waiting.back()];
      waiting.pop_back();
      for (const std::size_t next : stage.next) {
        if (next == to) return true;
        if (seen[next]++ == 0) waiting.push_back(next);
      }
    }
    return false;
  }

  void checkLine(const Positions& line) {
    Positions rank(stages_.size(), kOffLine);
    for (std::size_t index = 0; index < line.size(); ++index) {
      rank[line[index]] = index;
      if (index == 0 || reaches(line[index - 1], line[index])) continue;
      const FlowStage& stage = stages_[line[index]];
      refuse(stage.place, {"'", stages_[line[index - 1]].name, "' and '", stage.name,
                           "' are on different branches or flows, and a mapping is one line of steps"});
      return;
    }
    if (byStage_) return;
    // Sources must feed the first stage, and only the last may feed a sink.
    for (std::size_t position = 0; position < stages_.size(); ++position) {
      const FlowStage& stage = stages_[position];
      const std::size_t wanted = rank[position] == kOffLine ? 0 : rank[position] + 1;
      for (const std::size_t next : stage.next) {
        if (!isChosen(stage) || !isChosen(stages_[next]) || std::min(rank[next], line.size()) == wanted)
          continue;
        refuse(stage.place, {"the flow branches: the link from '", stage.name, "' to '", stages_[next].name,
                             "' goes round other stages"});
        return;
      }
    }
  }

  std::span<const FlowStage> stages_;
  std::span<const std::string_view> only_;
  Report& report_;
  bool byFlow_ = false;
  bool byStage_ = false;
  bool refused_ = false;
};

}  // namespace

void linkInOrder(std::span<FlowStage> stages) {
  for (std::size_t position = 1; position < stages.size(); ++position)
    stages[position - 1].next.push_back(position);
}

std::vector<std::size_t> chooseStages(std::span<const FlowStage> stages,
                                      std::span<const std::string_view> only, Report& report) {
  return StageChooser(stages, only, report).choose();
}

}  // namespace fieldwright
