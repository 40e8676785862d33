// The order of keys, for the functions and steps that sort or take the least or greatest.
#pragma once

#include <string>
#include <vector>

#include "runtime/context.hpp"

namespace fieldwright {

/// Orders the keys of one sort: numbers, texts, or lists of those, which compare item by item. It keeps no
/// value, so it may outlive them.
class KeyOrder {
 public:
  /// Every key must pass here before it is compared. False, with no change, if it has no order or is of
  /// another type than the earlier ones. Absent keys always pass.
  [[nodiscard]] bool admit(Workspace& workspace, const Value& key);
  /// Why `admit` refused the key, to follow a subject: `gives true to order, but ...`.
  [[nodiscard]] std::string objection(const Value& key) const;
  static constexpr std::string_view kHint = "Convert the keys with number() or text().";

  /// Negative if `a` goes first. `direction` is 1 to ascend and -1 to descend; what is absent goes last.
  int compare(Workspace& workspace, const Value& a, const Value& b, int direction);

  /// After the last comparison: warns if the keys were all numerals in text, and numbers would have had
  /// another order.
  void warnOfNumerals(Context& context, const Site& site) const;
  /// Whether some key was text that is no numeral, which rules that warning out.
  [[nodiscard]] bool hasSeenWords() const { return !onlyNumerals_; }

 private:
  struct Clash {
    /// Missing if there is none.
    Value value;
    Kind earlier = Kind::Missing;
  };
  [[nodiscard]] Clash clashOf(const Value& key) const;
  void note(Workspace& workspace, const Value& key);

  Kind kind_ = Kind::Missing;
  bool onlyNumerals_ = true;
  bool numbersDiffer_ = false;
  /// For lists: one for each position.
  std::vector<KeyOrder> items_;
};

}  // namespace fieldwright
