#include "formats/xml/paths.hpp"

#include <algorithm>

#include "xml/characters.hpp"
#include "xml/markup.hpp"

namespace fieldwright {

void XmlPathMatcher::start(std::span<const XmlPath> paths) {
  for (const XmlPath& path : paths) add(path);
}

bool XmlPathMatcher::fits(std::string_view step, std::string_view name) const {
  return sameBytes(step, name) || sameBytes(step, "*") ||
         (byLocalName_ && xmlLocalNameOf(step) == xmlLocalNameOf(name));
}

void XmlPathMatcher::add(Rest rest) {
  if (!rest.empty() &&
      std::none_of(rests_.begin(), rests_.end(), [&](Rest known) { return known.data() == rest.data(); }))
    rests_.push_back(rest);
}

void XmlPathMatcher::enter(const XmlPathMatcher& outer, std::string_view name) {
  rests_.clear();
  for (Rest rest : outer.rests_) {
    if (rest[0].empty()) {
      add(rest);
      rest = rest.subspan(1);
    }
    if (fits(rest[0], name)) add(rest.subspan(1));
  }
}

XmlPathMatcher::Match XmlPathMatcher::match(std::string_view name) const {
  Match best = Match::None;
  for (const Rest rest : rests_) {
    const std::size_t next = rest[0].empty() ? 1 : 0;
    const bool fitting = fits(rest[next], name);
    if (fitting && rest.size() == next + 1) return Match::Record;
    if (fitting || next == 1) best = Match::Ancestor;
  }
  return best;
}

bool XmlPathMatcher::mayBeParent(std::size_t level) const {
  return std::any_of(rests_.begin(), rests_.end(), [level](Rest rest) {
    const auto gaps = static_cast<std::size_t>(std::count(rest.begin(), rest.end(), std::string_view()));
    return gaps > 0 ? level + 1 >= rest.size() - gaps : level + 1 == rest.size();
  });
}

std::string_view XmlPathMatcher::findRecordInside(std::string_view name, std::string_view element,
                                                  bool byLocalName) const {
  XmlPathMatcher inside;
  inside.enter(*this, name);
  inside.byLocalName_ = byLocalName;
  std::erase_if(inside.rests_, [&](Rest rest) {
    if (std::find(rest.begin(), rest.end(), std::string_view()) == rest.end()) return true;
    // Most records do not even spell the name again.
    return rest.back() != "*" &&
           XmlParts(element).inner.find(xmlLocalNameOf(rest.back())) == std::string_view::npos;
  });
  return inside.rests_.empty() ? "" : inside.search(XmlParts(element).inner);
}

std::string_view XmlPathMatcher::search(std::string_view inner) const {
  XmlPathMatcher inside;
  inside.byLocalName_ = byLocalName_;
  while (!inner.empty()) {
    const XmlPiece piece = takeXmlPiece(inner);
    if (piece.type != XmlPiece::Type::Element) continue;
    const XmlParts child(piece.markup);
    if (match(child.name) == Match::Record) return child.name;
    inside.enter(*this, child.name);
    if (const std::string_view found = inside.search(child.inner); !found.empty()) return found;
  }
  return {};
}

}  // namespace fieldwright
