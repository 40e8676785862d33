#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "expression/call_node.hpp"
#include "expression/nodes.hpp"
#include "expression/path_node.hpp"
#include "expression/syntax.hpp"
#include "mapping/compiler.hpp"

namespace fieldwright {

/// Turns one expression's tree into nodes of the plan, and notes what it depends on.
class ExpressionCompiler {
 public:
  ExpressionCompiler(Compiler& compiler, const Site& whole) : compiler_(compiler), whole_(whole) {}

  Expression compile(const Syntax& syntax);

 private:
  /// How the enclosing expression uses a value.
  struct Use {
    /// It may look inside; otherwise the value is only passed on or compared.
    bool inspected = false;
    /// It allows for the value being absent.
    bool optional = false;
    /// It asks only whether the value exists.
    bool existence = false;
    /// Under `try`, a certain failure is no mistake.
    bool tried = false;
  };
  struct LambdaParameter {
    std::string_view name;
    std::uint32_t slot;
  };

  const Node* build(const Syntax& syntax, Use use);
  const Node* buildLiteral(const Syntax& syntax);
  const Node* buildVariable(const Syntax& syntax);
  const Node* buildOperator(const Syntax& syntax, Use use);
  const Node* buildObject(const Syntax& syntax, Use use);
  Operands buildAll(const std::vector<Syntax>& syntaxes, Use use);
  void gatherJoined(const Syntax& syntax, Use use, Operands& parts);

  // In compile_path.cpp.
  const Node* buildPath(const Syntax& syntax, Use use);
  PathStep buildPathStep(const Syntax& syntax, Use use);
  const Node* buildParent(const Syntax& syntax, std::uint32_t level, std::span<const PathStep> steps);
  void noteFieldRead(const Syntax& syntax, std::span<const PathStep> steps, Use use);

  // In compile_call.cpp.
  const Node* buildCall(const Syntax& syntax, Use use);
  const FunctionSpec* resolveFunction(const Syntax& syntax, std::vector<Parameter>& parameters);
  const Node* buildLazyCall(const Syntax& syntax, Use use);
  Argument buildArgument(const Syntax& syntax, const Parameter& parameter, Use use);
  void buildLambda(const Syntax& syntax, Use use, Argument& argument);
  bool checkConstants(CallNode& call, Use use);

  const Node* add(NodePointer node, const Syntax& syntax);
  /// `add`, but a constant in its place if all operands are constants.
  const Node* addFolded(NodePointer node, const Syntax& syntax, const Operands& operands, Use use);
  /// Reports a mistake, and returns a node to go on with.
  const Node* mistake(const Syntax& syntax, const char* code, Parts message, Parts hint = {});
  void report(Diagnostic diagnostic, const Site& site);
  [[nodiscard]] Site siteOf(const Syntax& syntax) const;
  [[nodiscard]] const LambdaParameter* findLambdaParameter(std::string_view name) const;

  Compiler& compiler_;
  Site whole_;
  Expression expression_;
  std::vector<LambdaParameter> lambdaParameters_;
};

}  // namespace fieldwright
