#include "packs/time/fixed_layout.hpp"

#include <algorithm>

#include "packs/time/calendar.hpp"

namespace fieldwright {

FW_COLD std::optional<FixedTimeLayout> FixedTimeLayout::of(std::span<const PatternItem> items) {
  using enum TimeField;
  static constexpr std::array kParts{Year, Month, Day, Hour, Minute, Second};
  FixedTimeLayout layout;
  for (const PatternItem& item : items) {
    if (item.kind == PatternItem::Kind::Literal) {
      if (layout.literalCount_ == layout.literals_.size()) return {};
      layout.literals_[layout.literalCount_++] = {layout.size_++, item.byte};
      continue;
    }
    const auto part = static_cast<std::size_t>(std::ranges::find(kParts, item.field) - kParts.begin());
    const bool isFixed = item.field == Year
                             ? item.kind == PatternItem::Kind::Year && item.width == 4
                             : item.kind == PatternItem::Kind::Number && item.least == 2 && item.most == 2;
    if (!isFixed || part == kParts.size() || layout.places_[part] != kAbsent) return {};
    layout.places_[part] = layout.size_;
    layout.size_ += item.width;
  }
  const bool hasDate = std::max({layout.places_[0], layout.places_[1], layout.places_[2]}) != kAbsent;
  return hasDate ? std::optional(layout) : std::nullopt;
}

bool FixedTimeLayout::read(std::string_view text, std::int64_t& local) const {
  if (text.size() != size_) return false;
  for (const Literal& literal : std::span(literals_).first(literalCount_)) {
    if (text[literal.at] != literal.byte) return false;
  }
  bool areDigits = true;
  const auto pairAt = [&](std::uint32_t at) {
    areDigits &= isDigit(text[at]);
    areDigits &= isDigit(text[at + 1]);
    return (text[at] - '0') * 10 + (text[at + 1] - '0');
  };
  const auto clockPart = [&](std::size_t part) {
    return places_[part] == kAbsent ? 0 : pairAt(places_[part]);
  };
  const Date date{pairAt(places_[0]) * 100 + pairAt(places_[0] + 2), pairAt(places_[1]), pairAt(places_[2])};
  const std::int32_t hour = clockPart(3);
  const std::int32_t minute = clockPart(4);
  const std::int32_t second = clockPart(5);
  if (!areDigits || date.month < 1 || date.month > 12 || date.day < 1) return false;
  if (date.day > daysInMonth(date.year, date.month) || hour > 23 || minute > 59 || second > 59) return false;
  const std::int32_t msOfDay = hour * kMsPerHour + minute * kMsPerMinute + second * kMsPerSecond;
  local = std::int64_t{daysFromDate(date)} * kMsPerDay + msOfDay;
  return true;
}

}  // namespace fieldwright
