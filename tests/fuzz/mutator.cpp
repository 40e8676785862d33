#include "mutator.hpp"

#include <random>
#include <vector>

#include "base/failure.hpp"
#include "targets.hpp"

namespace fieldwright::fuzzing {
namespace {

constexpr std::string_view kOddValues[] = {"null",        "true",
                                           "false",       "0",
                                           "-1",          "1.5",
                                           "1e400",       "9223372036854775808",
                                           "\"\"",        "\"a\"",
                                           "\"a.b\"",     "\"a`b'c\"",
                                           "\"\\ud800\"", "\"\\u0000\\n\"",
                                           "\"$\"",       "\"in\"",
                                           "\"😀\"",       "[]",
                                           "{}",          "[null]",
                                           "[[]]",        "[\"a\",\"a\"]"};

/// A stretch of a text that can be swapped for another of its kind.
struct Piece {
  enum class Type : std::uint8_t { JsonValue, JsonMember, JsonString, XmlElement, XmlText };
  Type type;
  std::string_view text;
};

std::size_t endOfString(std::string_view json, std::size_t at) {
  for (++at; at < json.size() && json[at] != '"';) at += json[at] == '\\' ? 2 : 1;
  return std::min(at, json.size());
}

std::vector<Piece> jsonPieces(std::string_view json) {
  std::vector<Piece> pieces;
  // For each open container, where its current member and that member's value start.
  std::vector<std::pair<std::size_t, std::size_t>> starts;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const char byte = json[at];
    if (byte == '"') {
      const std::size_t end = endOfString(json, at);
      pieces.push_back({Piece::Type::JsonString, json.substr(at + 1, end - at - 1)});
      at = end;
    } else if (byte == '{' || byte == '[') {
      starts.emplace_back(at + 1, at + 1);
    } else if (byte == ':' && !starts.empty()) {
      starts.back().second = at + 1;
    } else if ((byte == ',' || byte == '}' || byte == ']') && !starts.empty()) {
      const auto [member, value] = starts.back();
      pieces.push_back({Piece::Type::JsonValue, json.substr(value, at - value)});
      if (member != value) pieces.push_back({Piece::Type::JsonMember, json.substr(member, at - member)});
      starts.pop_back();
      if (byte == ',') starts.emplace_back(at + 1, at + 1);
    }
  }
  return pieces;
}

std::vector<Piece> xmlPieces(std::string_view xml) {
  std::vector<Piece> pieces;
  std::vector<std::size_t> starts;
  for (std::size_t at = xml.find('<'); at < xml.size(); at = xml.find('<', at + 1)) {
    const std::size_t end = xml.find('>', at);
    if (end == std::string_view::npos) break;
    const std::string_view tag = xml.substr(at, end + 1 - at);
    for (std::string_view rest = tag; takeUntil(rest, "\""), !rest.empty();)
      pieces.push_back({Piece::Type::XmlText, takeUntil(rest, "\"")});
    const std::string_view text = xml.substr(end + 1, xml.find('<', end) - end - 1);
    // Several times, as text holds the formulas.
    if (!text.empty()) pieces.insert(pieces.end(), 8, {Piece::Type::XmlText, text});
    if (tag[1] != '/' && tag[1] != '?' && tag[1] != '!') starts.push_back(at);
    if ((tag[1] == '/' || tag.ends_with("/>")) && !starts.empty()) {
      pieces.push_back({Piece::Type::XmlElement, xml.substr(starts.back(), end + 1 - starts.back())});
      starts.pop_back();
    }
  }
  return pieces;
}

std::vector<Piece> piecesOf(std::string_view text) {
  if (text.starts_with('<')) return xmlPieces(text);
  return text.starts_with('{') || text.starts_with('[') ? jsonPieces(text) : std::vector<Piece>();
}

class Mutation {
 public:
  Mutation(unsigned seed, ByteMutator mutateBytes) : random_(seed), mutateBytes_(mutateBytes) {}

  std::string apply(std::string_view input, std::string_view donor) {
    static constexpr std::size_t kWeightedParts[] = {0, 0, 0, 0, 1, 2, 2, 2};
    const Input parts = splitInput(input);
    std::size_t chosen = kWeightedParts[below(std::size(kWeightedParts))];
    // Beside a short first part, such as a reader's options, the document is what matters.
    if (parts[2].size() > 2 * parts[0].size() && below(4) > 0) chosen = 2;
    std::string result;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      if (index > 0) result += '\0';
      result += index == chosen ? changed(parts[index], splitInput(donor)[index]) : std::string(parts[index]);
    }
    return result;
  }

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }

  std::string changed(std::string_view part, std::string_view donor) {
    const std::vector<Piece> pieces = piecesOf(part);
    if (pieces.empty() || below(4) == 0) return below(4) == 0 ? spliced(part, donor) : scrambled(part);
    const Piece& piece = pieces[below(pieces.size())];
    std::string text(part);
    return text.replace(static_cast<std::size_t>(piece.text.data() - part.data()), piece.text.size(),
                        replacement(piece, donor));
  }

  std::string replacement(const Piece& piece, std::string_view donor) {
    std::vector<Piece> grafts = piecesOf(donor);
    std::erase_if(grafts, [&](const Piece& other) { return other.type != piece.type; });
    const std::string_view graft = grafts.empty() ? piece.text : grafts[below(grafts.size())].text;
    const std::size_t choice = below(4);
    if (choice == 0) return std::string(graft);
    switch (piece.type) {
      case Piece::Type::JsonValue:
        if (choice == 1) return concat({piece.text, ",", graft});
        return std::string(kOddValues[below(std::size(kOddValues))]);
      case Piece::Type::JsonMember:
        return concat({piece.text, ",", graft});
      case Piece::Type::XmlElement:
        return choice == 1 ? "" : concat({piece.text, graft});
      default:
        return choice == 1 ? spliced(piece.text, graft) : printable(scrambled(piece.text));
    }
  }

  std::string spliced(std::string_view text, std::string_view graft) {
    const std::size_t at = below(text.size() + 1);
    graft.remove_prefix(below(graft.size() + 1));
    graft = graft.substr(0, below(graft.size() + 1));
    return concat({text.substr(0, at), graft, text.substr(at + below(text.size() - at + 1) * below(2))});
  }

  std::string scrambled(std::string_view text) {
    constexpr std::size_t kRoomToGrow = 64;
    std::string bytes(text);
    bytes.resize(text.size() + kRoomToGrow);
    bytes.resize(mutateBytes_(reinterpret_cast<std::uint8_t*>(bytes.data()), text.size(), bytes.size()));
    return bytes;
  }

  static std::string printable(std::string text) {
    for (char& byte : text) {
      if (byte >= '\0' && byte < ' ') byte = static_cast<char>(byte + ' ');
    }
    return text;
  }

  std::minstd_rand random_;
  ByteMutator mutateBytes_;
};

}  // namespace

std::string mutate(std::string_view input, std::string_view donor, unsigned seed, ByteMutator mutateBytes) {
  return Mutation(seed, mutateBytes).apply(input, donor);
}

}  // namespace fieldwright::fuzzing
