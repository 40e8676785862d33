// What a step or format uses to compile its settings. Mistakes go to `report`, and compiling goes on.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/key_index.hpp"
#include "expression/node.hpp"
#include "mapping/lineage.hpp"
#include "mapping/setting.hpp"
#include "value/path.hpp"

namespace fieldwright {

struct Plan;
struct Syntax;

struct Table {
  std::string_view name;
  std::span<const Member> rows;
  KeyIndex index;

  /// Missing if the key is unknown.
  [[nodiscard]] Value find(std::string_view key) const {
    const std::uint32_t row = index.find(key);
    return row == KeyIndex::kAbsent ? Value() : rows[row].value;
  }
};

/// A path from the record that an expression reads, as far as it is fixed.
struct FieldRead {
  /// A null step stands for `[*]` or a computed index.
  Path path;
  Site site;
};

/// What an expression depends on.
struct Expression {
  /// Never null: after a mistake it gives missing.
  const Node* node = nullptr;
  std::vector<FieldRead> fields;
  std::vector<std::uint32_t> variables;
  /// Its paths that start at `$parent`, as written.
  std::vector<std::string_view> parentReads;
  /// It is nothing but the last of `fields`.
  bool isField = false;

  const Node* operator->() const { return node; }
};

/// What `Compiler::path` gives, with its keys in `arena`.
Path parseTargetPath(Arena& arena, std::string_view text);

class Compiler {
 public:
  Compiler(Plan& target, Report& mistakes, Setting root);

  Plan& plan;
  Report& report;
  /// The whole mapping.
  const Setting mapping;
  /// Each step says here what it does to the record's fields.
  Lineage& lineage;

  /// Memory that lasts as long as the plan. The mapping's own values do too.
  [[nodiscard]] Arena& arena() const;
  [[nodiscard]] const Limits& limits() const;
  [[nodiscard]] Host& host() const;

  /// A string is an expression; a number, boolean or null is itself.
  Expression expression(const Setting& setting);
  /// A value among targets: as `expression`, but a list or object of such values too.
  Expression targetValue(const Setting& setting);
  /// A target's key, or any other path in a mapping: text that is no valid path is one plain name.
  Path path(std::string_view text);
  /// Reports an unknown table and returns null.
  const Table* table(std::string_view name, const Site& site);
  Site siteOf(const Setting& setting);

  /// Makes `$name` readable in the expressions compiled until `unbind`. Returns its slot in `Context::slots`.
  std::uint32_t bind(std::string_view name);
  void unbind(std::uint32_t slot);
  /// The slot that `let` writes: that of the declared or earlier variable, or a new one.
  std::uint32_t assign(std::string_view name);

  // What a step needs of the record, beyond what its expressions read.
  void entersPath(PathView path);
  /// The value there is used; with `inspected`, what is inside it is looked at too.
  void readsPath(PathView path, bool inspected = false);
  void readsWholeRecord() { readsPath({}, true); }
  /// The step always makes a new record, so later steps no longer read the input.
  void replacesRecord();
  /// The step holds records back, so the variables set so far must be kept with them if they are read later.
  void holdsRecords();
  /// Whether the step being compiled has a `when`.
  bool conditional = false;
  /// The record's top-level fields, while they are known at compile time. Steps keep this up to date.
  std::optional<std::vector<std::string_view>> columns;

 private:
  friend class ExpressionCompiler;
  struct Variable {
    std::string_view name;
    std::uint32_t slot;
    bool setBeforeHolding = false;
  };
  const Node* add(std::unique_ptr<Node> node, const Site& site);
  Expression composite(const Setting& setting);
  [[nodiscard]] const Variable* findVariable(std::string_view name) const;
  /// The projection's node for that path; null once the steps no longer read the input.
  struct Projection* project(PathView path);

  std::vector<Variable> variables_;
  bool readingInput_ = true;
  /// For evaluating constants.
  Context constants_;
};

}  // namespace fieldwright
