#include "functions/ordering.hpp"

#include <algorithm>

#include "number/number.hpp"
#include "record/operations.hpp"
#include "runtime/nodes.hpp"

namespace fieldwright {
namespace {

bool isNumeral(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  const std::size_t point = text.find('.');
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!isDigit(text[at]) && at != point) return false;
  }
  return !text.empty() && isDigit(text.front()) && isDigit(text.back());
}

bool hasOrder(const Value& key) {
  return key.isNumber() || key.isText() || key.isList();
}

}  // namespace

KeyOrder::Clash KeyOrder::clashOf(const Value& key) const {
  if (key.isAbsent()) return {};
  if (!hasOrder(key) || (kind_ != Kind::Missing && kind_ != key.kind())) return {key, kind_};
  if (!key.isList()) return {};
  const KeyOrder unseen;
  std::size_t at = 0;
  for (const Value& item : key.items()) {
    const Clash clash = (at < items_.size() ? items_[at] : unseen).clashOf(item);
    if (!clash.value.isMissing()) return clash;
    ++at;
  }
  return {};
}

void KeyOrder::note(Workspace& workspace, const Value& key) {
  if (key.isAbsent()) return;
  kind_ = key.kind();
  if (key.isText() && onlyNumerals_) {
    workspace.spendBytes(key.asText().size());
    // An empty cell is no reason to think that its column holds words.
    onlyNumerals_ = key.asText().empty() || isNumeral(key.asText());
  }
  if (!key.isList()) return;
  if (items_.size() < key.items().size()) items_.resize(key.items().size());
  for (std::size_t at = 0; at < key.items().size(); ++at) items_[at].note(workspace, key.items()[at]);
}

bool KeyOrder::admit(Workspace& workspace, const Value& key) {
  if (key.isList()) {
    // This holds the key to the limits, which the walks below rely on.
    workspace.scratch.clear();
    appendIdentity(workspace, key, workspace.scratch);
  }
  if (!clashOf(key).value.isMissing()) return false;
  note(workspace, key);
  return true;
}

FW_COLD std::string KeyOrder::objection(const Value& key) const {
  const Clash clash = clashOf(key);
  if (!hasOrder(clash.value))
    return concat(
        {"gives ", previewValue(clash.value), " to order, but only numbers and text have an order"});
  return concat({"mixes ", previewValue(clash.value), " with ", describeKind(clash.earlier),
                 ", but they have no common order"});
}

int KeyOrder::compare(Workspace& workspace, const Value& a, const Value& b, int direction) {
  if (a.isAbsent() || b.isAbsent()) return static_cast<int>(a.isAbsent()) - static_cast<int>(b.isAbsent());
  if (a.isList()) {
    const std::span<const Value> left = a.items();
    const std::span<const Value> right = b.items();
    for (std::size_t at = 0; at < std::min(left.size(), right.size()); ++at) {
      workspace.spend(1);
      if (const int order = items_[at].compare(workspace, left[at], right[at], direction); order != 0)
        return order;
    }
    return direction * (static_cast<int>(left.size()) - static_cast<int>(right.size()));
  }
  const int order = std::clamp(compareValues(workspace, a, b), -1, 1);
  if (a.isText() && onlyNumerals_ && !numbersDiffer_ && !a.asText().empty() && !b.asText().empty()) {
    const int asNumbers = compareValues(workspace, Value::digits(a.asText()), Value::digits(b.asText()));
    numbersDiffer_ = asNumbers != 0 && (asNumbers < 0) != (order < 0);
  }
  return direction * order;
}

void KeyOrder::warnOfNumerals(Context& context, const Site& site) const {
  for (const KeyOrder& item : items_) item.warnOfNumerals(context, site);
  if (!onlyNumerals_ || !numbersDiffer_ || context.hasWarned(site, Code::NumeralsAsText)) return;
  context.warnOnce(site, Code::NumeralsAsText,
                   {"numerals were compared as text, which puts \"10\" before \"9\""},
                   {"Convert them with number() to order them by value."});
}

}  // namespace fieldwright
