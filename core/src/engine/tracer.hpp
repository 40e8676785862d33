#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "expression/context.hpp"
#include "mapping/plan.hpp"

namespace fieldwright {

/// Notes each record after each step. A record that was held back is shown with its first member.
class Tracer {
 public:
  Tracer(const Plan& plan, Context& context) : plan_(plan), context_(context) {}

  /// The input record that `context.origin` names.
  void addInput(std::string json);
  void addResult(std::size_t step, const Value& record);
  /// A step past the last is the output.
  void addFault(std::size_t step, const Diagnostic& diagnostic);
  void addInputFault(std::string_view source, const Diagnostic& diagnostic);
  void write(Buffer& out) const;

 private:
  struct Entry {
    std::string input;
    /// For each step, its records as JSON strings joined by commas.
    std::vector<std::string> results;
    std::string fault;
    std::size_t faultStep = SIZE_MAX;
    bool unreadable = false;
  };
  Entry& current();
  void writeStep(const Entry& entry, std::size_t step, Buffer& out) const;

  const Plan& plan_;
  Context& context_;
  std::vector<Entry> entries_;
};

}  // namespace fieldwright
