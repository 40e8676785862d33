// Finding a table's header by the columns that the mapping reads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/read_columns.hpp"
#include "runtime/context.hpp"

namespace fieldwright {

/// A header, or a title that is taken for one, is looked for among this many rows.
inline constexpr std::uint64_t kHeaderReach = 20;

/// The columns that a mapping reads, ready to be matched with a row's names.
class WantedColumns {
 public:
  WantedColumns(Arena& arena, std::vector<ReadColumn> read, bool isAsked);

  std::vector<ReadColumn> columns;
  std::size_t needed = 0;
  /// The mapping says `header: find`.
  bool asked;

  [[nodiscard]] bool callForSearch() const { return asked || needed >= 2; }
  [[nodiscard]] bool needsExactly(const Value& name) const;

  static constexpr std::uint32_t kNone = KeyIndex::kAbsent;
  /// For each name, the column that it stands for, or kNone. Several may stand loosely for one.
  [[nodiscard]] std::vector<std::uint32_t> match(std::span<const Value> names) const;

 private:
  KeyIndex exact_;
  KeyIndex loose_;
  /// Each column's number in `loose_`.
  std::vector<std::uint32_t> looseNumbers_;
};

/// It is shown a document's first rows that are not blank. In those, a blank name is missing.
class HeaderSearch {
 public:
  explicit HeaderSearch(const WantedColumns& wanted) : wanted_(wanted), done_(!wanted.callForSearch()) {}

  struct Choice {
    /// 0 if the header is the first row, as it stands.
    std::uint64_t row = 0;
    /// 0 if the row matched as well with another.
    char delimiter = 0;
  };

  [[nodiscard]] bool done() const { return done_; }
  /// One way to cut the current row, which has that number in the document.
  void consider(std::span<const Value> names, std::uint64_t row, char delimiter = 0);
  void endRow();
  /// Once it is done, or there are no more rows.
  Choice finish();
  /// Gives the chosen row's names the mapping's spelling, and warns if the search was not asked for.
  void adopt(Context& context, std::span<Value> names, Position position, std::string_view pointer) const;

 private:
  struct Width {
    std::uint64_t row;
    std::size_t names;
  };

  const WantedColumns& wanted_;
  bool done_;
  bool firstRowServes_ = false;
  std::uint64_t rows_ = 0;
  std::vector<Width> widths_;
  Choice best_;
  std::size_t bestScore_ = 0;
};

}  // namespace fieldwright
