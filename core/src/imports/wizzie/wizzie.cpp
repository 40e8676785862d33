#include "imports/wizzie/wizzie.hpp"

#include <utility>

#include "imports/wizzie/lowering.hpp"
#include "imports/wizzie/plan.hpp"
#include "json/json.hpp"

namespace fieldwright {
namespace {

/// Properties that only the releases after 0.7.3 have.
constexpr const char* kLaterProperties[] = {"maxDimensionName", "minDimensionName", "unknownValue",
                                            "targetString",     "flatDimension",    "startWith"};

bool hasLaterSpelling(const Setting& function) {
  const Setting properties = function["properties"];
  for (const char* name : kLaterProperties) {
    if (properties[name].present()) return true;
  }
  return properties["deleteDimension"].present() && wizzieClassName(function) != "SimpleArrayMapper";
}

/// The number of actions up to the last whose JSON has one of these words, nested filters included.
std::size_t countUpToLast(const std::vector<WizzieAction>& actions, Parts words) {
  for (std::size_t count = actions.size(); count > 0; --count) {
    const Value& value = actions[count - 1].setting.value;
    const std::string json = toJson(value);
    for (const std::string_view word : words) {
      if (value.isObject() && json.find(word) != std::string::npos) return count;
    }
  }
  return 0;
}

void lowerFunction(WizzieLowering& out, const WizzieAction& action) {
  const WizzieClass* found = findWizzieClass(action.setting);
  if (action.kind == WizzieAction::Kind::SinkFilter || found == nullptr || found->condition != nullptr) {
    out.step("filter", wizzieCondition(out, action.setting));
  } else {
    found->lower(out, wizziePropertiesOf(action.setting, out.report));
  }
}

void lowerPartition(WizzieLowering& out, std::string_view field) {
  if (field == kWizzieKey) return;
  // A record without the field keeps the key it had.
  out.write("let", "key", out.hasKey ? "compatText(_1) ?? $key" : "compatText(_1)", {fieldSyntax(field)});
  out.hasKey = true;
}

}  // namespace

void importWizzie(const ImportRequest& request, MappingBuilder& mapping) {
  const std::vector<WizzieAction> actions = chooseWizzieActions(request);
  const std::size_t keyReaders = countUpToLast(actions, {kWizzieKey});
  const std::size_t textReaders = countUpToLast(
      actions,
      {"FieldTypeConverterMapper", "RegexMapper", "StartWithFilter", "SplitterFlatMapper", kWizzieKey});
  WizzieLowering out(request, mapping);
  for (const WizzieAction& action : actions)
    out.laterRelease = out.laterRelease || hasLaterSpelling(action.setting);

  for (std::size_t index = 0; index < actions.size(); ++index) {
    const WizzieAction& action = actions[index];
    out.beginFunction(action.name, action.setting);
    out.numbersBecomeText = index < textReaders;
    try {
      if (action.kind != WizzieAction::Kind::Partition) {
        lowerFunction(out, action);
      } else if (index < keyReaders) {
        lowerPartition(out, action.setting.text());
      }
    } catch (Failure& failure) {
      request.report.add(action.setting, std::move(failure.diagnostic));
    }
  }
  out.flush();
}

}  // namespace fieldwright
