#include "functions/signature.hpp"

#include "base/failure.hpp"

namespace fieldwright {

namespace {

struct TypeName {
  std::string_view name;
  std::uint8_t kinds;
  const char* description;
};

// Bits are in the order of Kind.
constexpr TypeName kTypes[] = {
    {"absent", 0b0000011, ""},
    {"any", 0b1111100, "any value"},
    {"boolean", 0b0000100, "a boolean"},
    {"number", 0b0001000, "a number"},
    {"integer", 0b0001000, "a whole number"},
    {"text", 0b0010000, "text"},
    {"list", 0b0100000, "a list"},
    {"object", 0b1000000, "an object"},
    {"lambda", 0, "a lambda, such as x => x.price"},
};

const TypeName& typeNamed(std::string_view name) {
  for (const TypeName& type : kTypes) {
    if (type.name == name) return type;
  }
  failRun("internal", {"a signature has the unknown type '", name, "'"});
}

}  // namespace

std::string_view takeUntil(std::string_view& rest, std::string_view separator) {
  const std::string_view taken = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(rest.size(), taken.size() + separator.size()));
  return taken;
}

std::string Parameter::describe() const {
  std::string description;
  for (std::string_view rest = type; !rest.empty();) {
    const std::string_view part = typeNamed(takeUntil(rest, "|")).description;
    if (!part.empty()) description += concat({description.empty() ? "" : " or ", part});
  }
  return description;
}

std::vector<Parameter> parseSignature(std::string_view signature) {
  takeUntil(signature, "(");
  std::vector<Parameter> parameters;
  for (std::string_view rest = takeUntil(signature, ")"); !rest.empty();) {
    Parameter& parameter = parameters.emplace_back();
    parameter.type = takeUntil(rest, ", ");
    parameter.name = takeUntil(parameter.type, ": ");
    parameter.repeats = parameter.name.starts_with("...");
    parameter.optional = parameter.repeats || parameter.name.ends_with('?');
    if (parameter.repeats) parameter.name.remove_prefix(3);
    if (parameter.name.ends_with('?')) parameter.name.remove_suffix(1);
    for (std::string_view types = parameter.type; !types.empty();) {
      const TypeName& type = typeNamed(takeUntil(types, "|"));
      parameter.kinds |= type.kinds;
      parameter.wholeNumber = parameter.wholeNumber || type.name == "integer";
      parameter.lambda = parameter.lambda || type.name == "lambda";
    }
  }
  return parameters;
}

}  // namespace fieldwright
