#include "value/projection.hpp"

#include <algorithm>

#include "base/bytes.hpp"

namespace fieldwright {

namespace {

// Children are sorted, so that a mapping of many fields does not make reading quadratic.
std::size_t placeOf(const std::vector<Projection>& children, std::string_view key) {
  const auto before = [](const Projection& child, std::string_view name) { return child.name < name; };
  return static_cast<std::size_t>(std::lower_bound(children.begin(), children.end(), key, before) -
                                  children.begin());
}

}  // namespace

const Projection* Projection::search(std::string_view key) const {
  constexpr std::size_t kMostToScan = 16;
  if (children.size() > kMostToScan) {
    const std::size_t place = placeOf(children, key);
    return place < children.size() && children[place].name == key ? &children[place] : nullptr;
  }
  for (const Projection& child : children) {
    if (sameBytes(child.name, key)) return &child;
  }
  return nullptr;
}

Projection& Projection::enter(std::string_view key) {
  entered = true;
  nameSizes |= std::uint64_t{1} << (key.size() % 64);
  const std::size_t place = placeOf(children, key);
  if (place == children.size() || children[place].name != key) {
    children.emplace(children.begin() + static_cast<std::ptrdiff_t>(place))->name = key;
  }
  return children[place];
}

const Projection& Projection::everything() {
  static const Projection kEverything{{}, {}, true, true, true};
  return kEverything;
}

}  // namespace fieldwright
