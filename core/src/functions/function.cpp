#include "functions/function.hpp"

#include "functions/families.hpp"

namespace fieldwright {

std::span<const FunctionFamily> functionFamilies() {
  static const FunctionFamily kFamilies[] = {
      {"presence", presenceFunctions()},
      {"convert", convertFunctions()},
      {"text", textFunctions()},
      {"regex", regexFunctions()},
      {"number", numberFunctions()},
      {"time", timeFunctions()},
      {"list", listFunctions()},
      {"object", objectFunctions()},
      {"other", otherFunctions()},
      {"xml", xmlFunctions()},
      {"compat", compatWizzieFunctions()},
      {"compat", compatStreamSetsFunctions()},
      {"compat", compatGeoEventFunctions()},
  };
  return kFamilies;
}

std::string_view functionName(const FunctionSpec& function) {
  const std::string_view signature = function.signature;
  return signature.substr(0, signature.find('('));
}

const FunctionSpec* findFunction(std::string_view name) {
  for (const FunctionFamily& family : functionFamilies()) {
    for (const FunctionSpec& function : family.functions) {
      if (function.signature[0] == name[0] && functionName(function) == name) return &function;
    }
  }
  return nullptr;
}

}  // namespace fieldwright
