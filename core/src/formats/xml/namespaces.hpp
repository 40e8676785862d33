#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/xml/options.hpp"
#include "formats/xml/scanner.hpp"

namespace fieldwright {

/// The namespace bindings in force where the scanner is, and the field names that follow from them.
class XmlNamespaces {
 public:
  XmlNamespaces(Context& context, const XmlScanner& scanner, std::span<const XmlRenaming> renamings)
      : context_(context), scanner_(scanner), renamings_(renamings) {}

  /// At a start tag: takes up its bindings, and drops those of the elements that have ended.
  void enter() {
    if (count_ > 0 && bindings_[count_ - 1].depth >= scanner_.depth()) dropEnded();
    if (!scanner_.tag().attributes.empty()) bindDeclared();
  }
  /// Makes the bindings in force the latest in `Context::inputNamespaces`.
  void publish();

  [[nodiscard]] bool renames() const { return !renamings_.empty(); }
  /// Null if the name stays as it is written.
  [[nodiscard]] const XmlRenaming* renamingOf(std::string_view name, bool ofAttribute) const;
  /// The current element's field name. It lasts until the next call.
  std::string_view elementField() {
    return renames() ? fieldOf(scanner_.tag().name, false) : scanner_.tag().name;
  }
  std::string_view fieldOf(std::string_view name, bool ofAttribute);
  static void spellField(std::string_view name, bool ofAttribute, const XmlRenaming* renaming, Buffer& out);

  /// Whether it is `xsi:nil="true"`, under any prefix.
  [[nodiscard]] bool isNil(const XmlAttribute& attribute) const;

 private:
  struct Binding {
    std::string prefix;
    std::string uri;
    const XmlRenaming* renaming = nullptr;
    std::size_t depth = 0;
  };
  void dropEnded();
  void bindDeclared();
  [[nodiscard]] const Binding* find(std::string_view prefix) const;
  void publish(const Binding& binding);
  void publish(std::string_view prefix, std::string_view uri);

  Context& context_;
  const XmlScanner& scanner_;
  std::span<const XmlRenaming> renamings_;
  /// The first `count_` are in force; the rest are kept for their memory.
  std::vector<Binding> bindings_;
  std::size_t count_ = 0;
  bool overwritten_ = false;
  Buffer field_;
};

}  // namespace fieldwright
