#pragma once

#include <cstdint>
#include <vector>

#include "record/fields.hpp"
#include "schema/rule.hpp"
#include "types/contract.hpp"

namespace fieldwright {

/// Checks one value. It stops at the first fault unless it has a list to put them in.
class Validator {
 public:
  Validator(Context& context, std::vector<FieldFault>* faults) : context_(context), faults_(faults) {}

  /// For each item or field of a value, whether some rule has evaluated it. Null while no rule asks.
  using Evaluated = std::uint8_t*;
  bool check(const Rule& rule, const Value& value, Evaluated evaluated = nullptr);

 private:
  /// The resources on the way to a rule, innermost first.
  struct Way {
    const SchemaResource* resource;
    const Way* outer;
  };

  bool checkOwn(const Rule& rule, const Value& value, Kind kind, Evaluated evaluated);
  bool checkChild(const Rule& rule, const Value& step, const Value& value);
  bool checkValues(const Rule& rule, const Value& value);
  bool checkNumber(const Rule& rule, const Value& value);
  bool checkText(const Rule& rule, const Value& value);
  bool checkList(const Rule& rule, std::span<const Value> items, Evaluated evaluated);
  bool checkObject(const Rule& rule, const Value& object, Evaluated evaluated);
  bool matches(const SchemaPattern& pattern, std::string_view text);
  void enter();
  /// Notes a result, and says whether there is no point in going on.
  bool ends(bool& good, bool result) const {
    good = good && result;
    return !good && (faults_ == nullptr || faults_->size() >= Contract::kMostFaults);
  }

  // In combinations.cpp.
  bool checkCombined(const Rule& rule, const Value& value, Kind kind, Evaluated evaluated);
  bool checkChoice(const Rule& rule, Rules choices, bool onlyOne, const Value& value, Evaluated evaluated);
  bool checkDependency(const Rule::Dependency& dependency, const Value& object, Evaluated evaluated);
  bool checkUnevaluated(const Rule& rule, const Value& value, Evaluated evaluated);
  bool checkContains(const Rule& rule, std::span<const Value> items, Evaluated evaluated);
  bool checkUnique(const Rule& rule, std::span<const Value> items);
  bool checkUnlisted(const Rule& rule, const Member& member, bool& matched);
  /// A check whose failure is no fault, and then evaluates nothing.
  bool attempt(const Rule& rule, const Value& value, Evaluated evaluated = nullptr);
  Evaluated startEvaluating(const Value& value);

  // In refusals.cpp. Each gives false, and notes the fault if faults are wanted.
  bool refuse(std::string_view pointer, std::string_view keyword, Parts predicate, Parts hint = {});
  bool refuseAt(const Value& step, std::string_view pointer, std::string_view keyword, Parts predicate);
  bool refuseValue(const Rule& rule, std::string_view keyword, const Value& value, Parts need);
  bool refuseType(const Rule& rule, const Value& value, Kind kind);
  bool refuseUnlisted(const Rule& rule, const Value& value);
  bool refuseBound(const Rule& rule, const Rule::Bound& bound, const Value& value);
  bool refuseMultiple(const Rule& rule, const Value& value);
  bool refuseCount(const Rule& rule, std::string_view keyword, const CountRange& range, std::uint64_t count,
                   std::string_view noun);
  bool refuseLacking(const Rule& rule, const Value& object);

  Context& context_;
  std::vector<FieldFault>* faults_;
  /// Kept only while faults are wanted.
  Path path_;
  const Way* way_ = nullptr;
  std::uint32_t depth_ = 0;
};

/// As JSON would have it, where an XML leaf with attributes is an object.
inline Kind kindInJson(const Value& value) {
  return value.form() == Form::Element && hasAttributes(value) ? Kind::Object : value.kind();
}

}  // namespace fieldwright
