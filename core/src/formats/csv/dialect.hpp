// The settings that CSV input and output share, and how a file shows its delimiter.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "settings/setting.hpp"

namespace fieldwright {

/// The delimiters that are recognised without being named.
inline constexpr std::string_view kUsualDelimiters = ",;\t|";

/// The `delimiter` option; nothing if it is absent or mistaken.
std::optional<char> compileDelimiter(Report& report, const Setting& setting);
/// The `columns` option; none if it is absent. With `allowsUnnamed`, "" may come several times.
std::vector<std::string_view> compileColumns(Report& report, const Setting& setting, bool allowsUnnamed);

/// The delimiter that a line such as `sep=;` names for Excel.
std::optional<char> announcedDelimiter(std::string_view row);

/// The usual delimiters that a row has outside quotes, the most frequent first.
class DelimiterCensus {
 public:
  explicit DelimiterCensus(std::string_view row);

  struct Entry {
    char delimiter;
    std::size_t cells;
    bool operator==(const Entry&) const = default;
  };
  std::vector<Entry> entries;

  /// Drops the entries that `other` does not have, unless that would leave none.
  void narrowTo(const std::vector<Entry>& other);
  /// The most frequent one, or a comma if there is none; nothing if two tie.
  [[nodiscard]] std::optional<char> winner() const;
};

/// For messages: `';'`, or `tab`.
std::string delimiterName(char delimiter);

/// A header's name without the spaces around it.
std::string_view trimColumnName(std::string_view name);

}  // namespace fieldwright
