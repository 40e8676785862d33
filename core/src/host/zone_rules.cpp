#include "host/zone_rules.hpp"

#include <dirent.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>

#include "text/casing.hpp"

namespace fieldwright {
namespace {

constexpr std::size_t kHeaderSize = 44;
constexpr std::size_t kTypeSize = 6;

/// What the zone folder holds besides IANA zones.
constexpr std::string_view kNotZones[] = {"posix", "right", "localtime", "posixrules", "factory"};

/// Only names that the folder lists are followed, so no zone name can lead out of it.
bool descend(std::string& path, std::string_view name) {
  if (name.starts_with('.') || std::ranges::count(kNotZones, asciiLower(name)) != 0) return false;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  if (!folder) return false;
  while (const dirent* entry = readdir(folder.get())) {
    if (sameIgnoringAsciiCase(entry->d_name, name)) {
      path.append("/").append(entry->d_name);
      return true;
    }
  }
  return false;
}

std::string readFile(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  std::string bytes;
  std::array<char, 4096> block{};
  for (std::size_t size = block.size(); file && size == block.size();) {
    size = std::fread(block.data(), 1, block.size(), file.get());
    bytes.append(block.data(), size);
  }
  return bytes;
}

std::uint64_t bigEndian(std::string_view bytes, std::size_t at, std::size_t size) {
  std::uint64_t number = 0;
  for (const char byte : bytes.substr(at, size)) number = number << 8 | static_cast<std::uint8_t>(byte);
  return number;
}

struct Section {
  std::uint64_t transitions;
  std::uint64_t types;
  /// With its header.
  std::uint64_t size;
};

std::optional<Section> readSection(std::string_view bytes, std::uint64_t timeSize) {
  if (bytes.size() < kHeaderSize || !bytes.starts_with("TZif")) return {};
  const auto count = [&](std::size_t index) { return bigEndian(bytes, 20 + 4 * index, 4); };
  const std::uint64_t size = kHeaderSize + count(0) + count(1) + count(2) * (timeSize + 4) +
                             count(3) * (timeSize + 1) + count(4) * kTypeSize + count(5);
  if (size > bytes.size() || count(4) == 0) return {};
  return Section{count(3), count(4), size};
}

}  // namespace

std::optional<ZoneRules> ZoneRules::load(std::string_view name) {
  const char* folder = std::getenv("TZDIR");
  std::string path = folder != nullptr && *folder != 0 ? folder : "/usr/share/zoneinfo";
  for (std::size_t start = 0; start <= name.size();) {
    const std::size_t end = std::min(name.find('/', start), name.size());
    if (!descend(path, name.substr(start, end - start))) return {};
    start = end + 1;
  }
  return parse(readFile(path));
}

std::optional<ZoneRules> ZoneRules::parse(std::string_view tzif) {
  // A section with 32-bit times comes first, for old readers.
  const std::optional<Section> legacy = readSection(tzif, 4);
  if (!legacy) return {};
  tzif.remove_prefix(legacy->size);
  const std::optional<Section> section = readSection(tzif, 8);
  if (!section) return {};

  const std::size_t typeIndexes = kHeaderSize + section->transitions * 8;
  const auto offsetOfType = [&](std::size_t type) {
    return static_cast<std::int32_t>(
        bigEndian(tzif, typeIndexes + section->transitions + type * kTypeSize, 4));
  };
  ZoneRules rules;
  rules.offsets_.push_back(offsetOfType(0));
  for (std::size_t index = 0; index < section->transitions; ++index) {
    const std::uint64_t type = bigEndian(tzif, typeIndexes + index, 1);
    if (type >= section->types) return {};
    rules.transitions_.push_back(static_cast<std::int64_t>(bigEndian(tzif, kHeaderSize + index * 8, 8)));
    rules.offsets_.push_back(offsetOfType(type));
  }
  const std::string_view footer = tzif.substr(section->size);
  if (footer.size() > 2) rules.rule_ = PosixRule::parse(footer.substr(1, footer.size() - 2));
  return rules;
}

std::int32_t ZoneRules::offsetAt(std::int64_t epochSeconds) const {
  const auto next = std::upper_bound(transitions_.begin(), transitions_.end(), epochSeconds);
  if (next == transitions_.end() && rule_) return rule_->offsetAt(epochSeconds);
  return offsets_[static_cast<std::size_t>(next - transitions_.begin())];
}

}  // namespace fieldwright
