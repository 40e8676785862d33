#include "base/spelling.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/failure.hpp"

namespace fieldwright {

namespace {

constexpr std::size_t kLongestName = 63;
constexpr std::size_t kMostListed = 20;

bool sameLetter(char a, char b) {
  return a == b || ((a ^ b) == 0x20 && (a | 0x20) >= 'a' && (a | 0x20) <= 'z');
}

// Edits that turn one into the other, ignoring case; swapping two neighbours is one edit.
std::size_t editDistance(std::string_view a, std::string_view b) {
  std::array<std::array<std::uint8_t, kLongestName + 1>, 3> rows{};
  for (std::size_t i = 0; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    for (std::size_t j = 0; j <= b.size(); ++j) {
      int edits = static_cast<int>(i + j);
      if (i > 0 && j > 0) {
        edits = std::min(std::min(above[j], row[j - 1]) + 1,
                         above[j - 1] + (sameLetter(a[i - 1], b[j - 1]) ? 0 : 1));
      }
      if (i > 1 && j > 1 && sameLetter(a[i - 1], b[j - 2]) && sameLetter(a[i - 2], b[j - 1])) {
        edits = std::min(edits, rows[(i + 1) % 3][j - 2] + 1);
      }
      row[j] = static_cast<std::uint8_t>(edits);
    }
  }
  return rows[a.size() % 3][b.size()];
}

}  // namespace

void Speller::consider(std::string_view candidate) {
  if (candidate.size() > kLongestName) return;
  if (++candidates_ <= kMostListed) listed_.append(listed_.empty() ? "" : ", ").append(candidate);
  const std::size_t longer = std::max(written_.size(), candidate.size());
  const std::size_t allowed = std::min<std::size_t>(longer / 3, 3);
  if (longer > kLongestName || longer - std::min(written_.size(), candidate.size()) > allowed) return;
  const std::size_t distance = editDistance(written_, candidate);
  if (distance <= allowed && distance < distance_) {
    distance_ = distance;
    nearest_ = candidate;
  }
}

std::string Speller::hint() const {
  if (!nearest_.empty()) return concat({"Did you mean '", nearest_, "'?"});
  if (candidates_ == 0 || candidates_ > kMostListed) return {};
  return concat({"The choices are: ", listed_, "."});
}

}  // namespace fieldwright
