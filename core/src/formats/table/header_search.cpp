#include "formats/table/header_search.hpp"

#include <algorithm>
#include <utility>

#include "base/utf8.hpp"
#include "text/casing.hpp"
#include "text/character.hpp"

namespace fieldwright {
namespace {

/// A name without its letter case, white space, `_` and `-`.
std::string_view looseName(Arena& arena, std::string_view name) {
  constexpr std::size_t kLongest = 1024;
  if (name.size() > kLongest) return name;
  char* const kept = arena.allocateBytes(name.size());
  char* to = kept;
  for (const char* at = name.data(); at < endOf(name);) {
    const char32_t character = nextCodePoint(at);
    if (character != '_' && character != '-' && !isBlank(character)) to = writeCodePoint(to, character);
  }
  Workspace workspace(arena, Limits());
  // Upper case, because `ß` and `ss` are one there.
  return to == kept ? name : upperCase(workspace, between(kept, to));
}

}  // namespace

WantedColumns::WantedColumns(Arena& arena, std::vector<ReadColumn> read, bool isAsked)
    : columns(std::move(read)), asked(isAsked) {
  for (const ReadColumn& column : columns) {
    needed += column.needed ? 1 : 0;
    exact_.add(arena, column.name);
    looseNumbers_.push_back(loose_.add(arena, looseName(arena, column.name)));
  }
}

bool WantedColumns::needsExactly(const Value& name) const {
  const std::uint32_t column = name.isMissing() ? kNone : exact_.find(name.asText());
  return column != kNone && columns[column].needed;
}

std::vector<std::uint32_t> WantedColumns::match(std::span<const Value> names) const {
  std::vector<std::uint32_t> matches;
  std::vector<std::uint32_t> open = looseNumbers_;
  for (const Value& name : names) {
    matches.push_back(name.isMissing() ? kNone : exact_.find(name.asText()));
    if (matches.back() != kNone) open[matches.back()] = kNone;
  }
  Arena arena;
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (names[at].isMissing() || matches[at] != kNone) continue;
    const std::uint32_t number = loose_.find(looseName(arena, names[at].asText()));
    const auto column = number == kNone ? open.end() : std::find(open.begin(), open.end(), number);
    if (column != open.end()) matches[at] = static_cast<std::uint32_t>(column - open.begin());
    arena.reset();
  }
  return matches;
}

void HeaderSearch::consider(std::span<const Value> names, std::uint64_t row, char delimiter) {
  std::size_t width = 0;
  for (const Value& name : names) {
    width += name.isMissing() ? 0 : 1;
    firstRowServes_ |= rows_ == 0 && !wanted_.asked && wanted_.needsExactly(name);
  }
  if (firstRowServes_) return;
  widths_.push_back({row, width});
  std::vector<std::uint32_t> seen(wanted_.columns.size());
  std::size_t score = 0;
  std::size_t needed = 0;
  for (const std::uint32_t column : wanted_.match(names)) {
    if (column == WantedColumns::kNone || seen[column]++ != 0) continue;
    ++score;
    needed += wanted_.columns[column].needed ? 1 : 0;
  }
  if (!wanted_.asked && needed < wanted_.needed) return;
  if (score == bestScore_ && row == best_.row) best_.delimiter = 0;
  if (score <= bestScore_) return;
  best_ = {row, delimiter};
  bestScore_ = score;
}

void HeaderSearch::endRow() {
  done_ =
      ++rows_ == kHeaderReach || firstRowServes_ || (bestScore_ > 0 && bestScore_ == wanted_.columns.size());
}

HeaderSearch::Choice HeaderSearch::finish() {
  done_ = true;
  if (firstRowServes_) best_ = {};
  if (!wanted_.asked || bestScore_ > 0) return best_;
  // With no names to go by, a title is known by filling few of the columns.
  std::size_t widest = 0;
  for (const Width& width : widths_) widest = std::max(widest, width.names);
  for (const Width& width : widths_) {
    if (2 * width.names > widest) return {width.row};
  }
  return {};
}

void HeaderSearch::adopt(Context& context, std::span<Value> names, Position position,
                         std::string_view pointer) const {
  if (best_.row == 0) return;
  const std::vector<std::uint32_t> matches = wanted_.match(names);
  std::vector<std::string_view> spellings(wanted_.columns.size());
  std::string example;
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (matches[at] == WantedColumns::kNone) continue;
    const std::string_view name = wanted_.columns[matches[at]].name;
    const std::string_view written = names[at].asText();
    if (written == name) continue;
    if (const std::string_view rival = std::exchange(spellings[matches[at]], written); !rival.empty()) {
      failRun(Code::NameCollision, {"the header has both '", rival, "' and '", written, "' for '", name, "'"},
              {"Spell the name in the mapping exactly as one of them."}, position);
    }
    if (example.empty()) example = concat({", with '", written, "' read as '", name, "'"});
    names[at] = classifiedText(name);
  }
  if (wanted_.asked) return;
  Diagnostic warning = makeDiagnostic(Code::HeaderFound,
                                      {"the first row names none of the mapping's columns exactly, so row ",
                                       std::to_string(best_.row), " was taken as the header", example},
                                      {"If that is right, set `header: find` on the input."}, position);
  warning.pointer = pointer;
  context.warnOnce(std::move(warning));
}

}  // namespace fieldwright
