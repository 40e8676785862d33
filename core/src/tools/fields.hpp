// The fields of some records, each with its values.
#pragma once

#include "tools/names.hpp"
#include "tools/readings.hpp"

namespace fieldwright::tools {

/// The names of all the objects' members, in the order that they first come, and at most a few thousand.
Texts keysIn(Workbench& bench, const Values& values);
/// For each value, that member of it.
Values membersNamed(const Values& values, std::string_view name);
/// The items of all the values. A lone value is a list of one.
Values itemsIn(const Values& values);
bool anyIs(const Values& values, Kind kind);
/// An XML element that has attributes is read as its text.
Values withLeavesAsText(Values values);
Texts textsOf(Workbench& bench, const Values& values);
/// `path` is empty for the record.
std::string pathBelow(std::string_view path, std::string_view name);

struct Field {
  /// As an expression in its scope reads it, and as seen from the record.
  std::string expression;
  std::string path;
  Name name;
  /// One for each row.
  Values values;
  Texts texts;
  Reading reading;
  /// It is one item of a list, or belongs to what is around the scope's items.
  bool remote = false;
  /// It is the count or the sum of a list.
  bool total = false;
};

/// Rows to map: the records, or the items of one of their lists.
struct Scope {
  Scope(Workbench& bench, const Values& records, bool isXml);
  /// The items of `list`, which a lambda gets as `parameter`.
  Scope(const Scope& outer, const Field& list);

  /// Stands for a field in an expression that is being built.
  static std::string mark(std::size_t field);
  /// The fields that are marked in it, each once.
  static std::vector<std::size_t> marksIn(std::string_view marked);
  [[nodiscard]] std::string spell(std::string_view marked) const;

  struct Outcome {
    /// For each row.
    Values values;
    /// The rows that it would reject.
    std::vector<std::size_t> failures;
  };
  /// Runs it on the first rows. If it does not compile, they all fail.
  [[nodiscard]] Outcome evaluate(std::string_view marked, std::size_t count) const;

  Workbench& bench;
  bool isXml;
  std::size_t rows;
  std::string parameter;
  /// Those of single values.
  std::vector<Field> fields;
  /// In XML, an element that has children may be a list of one.
  std::vector<Field> lists;
  Customs customs;

 private:
  void collect(Field field, int depth);
  void addTotals(const Field& list);
  void read();
};

}  // namespace fieldwright::tools
