#include "formats/csv/dialect.hpp"

#include <algorithm>
#include <array>

#include "base/key_index.hpp"

namespace fieldwright {
namespace {

bool canDelimit(std::string_view text) {
  return text.size() == 1 && text[0] != '"' && text[0] != '\r' && text[0] != '\n' &&
         static_cast<unsigned char>(text[0]) < 0x80;
}

}  // namespace

std::optional<char> compileDelimiter(Report& report, const Setting& setting) {
  if (!setting.value.isText()) return std::nullopt;
  if (canDelimit(setting.text())) return setting.text().front();
  report.error(setting, Code::BadOption,
               {"the delimiter must be one ASCII character, not a quote or a line end"},
               {R"(A tab is written "\t", in double quotes.)"});
  return std::nullopt;
}

std::vector<std::string_view> compileColumns(Report& report, const Setting& setting, bool allowsUnnamed) {
  std::vector<std::string_view> names;
  Arena arena;
  KeyIndex seen;
  for (const Setting& column : setting.children()) {
    if (!column.value.isText()) continue;
    const std::string_view name = names.emplace_back(column.text());
    if (name.empty() && allowsUnnamed) continue;
    if (seen.find(name) != KeyIndex::kAbsent)
      report.error(column, Code::NameCollision, {"the column '", name, "' is listed twice"});
    seen.add(arena, name);
  }
  if (setting.value.isList() && setting.value.items().empty())
    report.error(setting, Code::BadOption, {"`columns` must name at least one column"});
  return names;
}

std::optional<char> announcedDelimiter(std::string_view row) {
  constexpr std::size_t kPrefixSize = 4;
  if (!row.starts_with("sep=") && !row.starts_with("SEP=")) return std::nullopt;
  row.remove_prefix(kPrefixSize);
  return canDelimit(row) ? std::optional(row.front()) : std::nullopt;
}

DelimiterCensus::DelimiterCensus(std::string_view row) {
  std::array<std::size_t, kUsualDelimiters.size()> counts{};
  bool inQuotes = false;
  bool quoteOpens = true;
  for (const char c : row) {
    if (c == '"' && (inQuotes || quoteOpens)) {
      inQuotes = !inQuotes;
    } else if (!inQuotes && c != ' ') {
      const std::size_t which = kUsualDelimiters.find(c);
      quoteOpens = which != std::string_view::npos;
      if (quoteOpens) ++counts[which];
    }
  }
  while (true) {
    std::size_t* const most = std::max_element(counts.data(), counts.data() + counts.size());
    if (*most == 0) break;
    entries.push_back({kUsualDelimiters[static_cast<std::size_t>(most - counts.data())], *most + 1});
    *most = 0;
  }
}

void DelimiterCensus::narrowTo(const std::vector<Entry>& other) {
  std::vector<Entry> shared;
  for (const Entry& entry : entries) {
    if (std::find(other.begin(), other.end(), entry) != other.end()) shared.push_back(entry);
  }
  if (!shared.empty()) entries = std::move(shared);
}

std::optional<char> DelimiterCensus::winner() const {
  if (entries.empty()) return ',';
  if (entries.size() > 1 && entries[0].cells == entries[1].cells) return std::nullopt;
  return entries[0].delimiter;
}

std::string delimiterName(char delimiter) {
  return delimiter == '\t' ? "tab" : concat({"'", {&delimiter, 1}, "'"});
}

std::string_view trimColumnName(std::string_view name) {
  static constexpr std::string_view kSpaces[] = {" ", "\t", "\u00A0", "\u3000", "\uFEFF"};
  for (std::size_t before = 0; before != name.size();) {
    before = name.size();
    for (const std::string_view space : kSpaces) {
      if (name.starts_with(space)) name.remove_prefix(space.size());
      if (name.ends_with(space)) name.remove_suffix(space.size());
    }
  }
  return name;
}

}  // namespace fieldwright
