// The value model. A Value is 16 bytes, immutable, and owns nothing: it points into the input, an arena or
// the plan. Strings and containers read from JSON are decoded only when something looks inside them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/arena.hpp"
#include "base/bytes.hpp"

namespace fieldwright {

enum class Kind : std::uint8_t { Missing, Null, Boolean, Number, Text, List, Object };

/// How a value is stored. Only code that reads, writes or copies values needs to look.
enum class Form : std::uint8_t {
  Direct,
  /// Text known to need no JSON escape.
  Plain,
  /// Text still in its JSON escapes.
  Escaped,
  /// A list or object that still has the JSON text it was read from.
  Source,
  /// An XML element: Text if it has no child elements, Null if nil, otherwise an Object.
  Element,
  /// The list of an XML element's repeats, which a path may read only with an index or `[*]`.
  Repeated,
  /// A number as valid JSON text: as it was written, or too long for Scaled.
  Digits,
  /// coefficient × 10^exponent.
  Scaled,
  Double,
};

class Value;
struct Member;

struct EscapedText {
  /// Between the quotes.
  std::string_view json;
  Arena* arena;
  std::string_view decoded;
};

struct SourceContainer {
  std::string_view json;
  Arena* arena;
  /// Values or Members, once `expanded`.
  const void* children;
  std::uint32_t size;
  /// Levels of nesting, itself included.
  std::uint16_t height;
  /// No white space between tokens, so it can be copied as it is.
  bool compact;
  bool expanded;
};

struct XmlElement {
  /// For a leaf, its `@attributes` and then `#text`; otherwise all its fields.
  const Member* members;
  std::uint32_t size;
  /// A leaf's text.
  std::string_view text;
  /// The markup between its tags, with the document's own entities expanded.
  std::string_view innerXml;
};

class Value {
 public:
  /// Missing.
  constexpr Value() = default;

  static constexpr Value null() { return {Kind::Null, Form::Direct, 0, {.integer = 0}}; }
  static constexpr Value boolean(bool truth) {
    return {Kind::Boolean, Form::Direct, 0, {.integer = truth ? 1 : 0}};
  }
  static constexpr Value integer(std::int64_t whole) { return scaled(whole, 0); }
  static constexpr Value scaled(std::int64_t coefficient, std::int32_t exponent) {
    return {Kind::Number, Form::Scaled, static_cast<std::uint32_t>(exponent), {.integer = coefficient}};
  }
  /// `finite` must be neither NaN nor infinite.
  static constexpr Value real(double finite) { return {Kind::Number, Form::Double, 0, {.real = finite}}; }
  static constexpr Value digits(std::string_view json) {
    return {Kind::Number, Form::Digits, json.size(), {json.data()}};
  }
  static constexpr Value text(std::string_view text) {
    return {Kind::Text, Form::Direct, text.size(), {text.data()}};
  }
  /// Text without quotes, backslashes, control characters or lone surrogates.
  static constexpr Value plainText(std::string_view text) {
    return {Kind::Text, Form::Plain, text.size(), {text.data()}};
  }
  static Value escapedText(EscapedText* text) { return {Kind::Text, Form::Escaped, 0, {text}}; }
  /// No item may be missing.
  static Value list(const Value* items, std::size_t size) {
    return {Kind::List, Form::Direct, size, {items}};
  }
  static Value repeated(const Value* items, std::size_t size) {
    return {Kind::List, Form::Repeated, size, {items}};
  }
  /// Keys must be distinct, and no value missing.
  static Value object(const Member* members, std::size_t size) {
    return {Kind::Object, Form::Direct, size, {members}};
  }
  static Value source(Kind kind, SourceContainer* container) { return {kind, Form::Source, 0, {container}}; }
  static Value element(Kind kind, const XmlElement* element) { return {kind, Form::Element, 0, {element}}; }

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] Form form() const { return form_; }
  [[nodiscard]] bool isMissing() const { return kind_ == Kind::Missing; }
  [[nodiscard]] bool isNull() const { return kind_ == Kind::Null; }
  /// Missing or null.
  [[nodiscard]] bool isAbsent() const { return kind_ <= Kind::Null; }
  [[nodiscard]] bool isBoolean() const { return kind_ == Kind::Boolean; }
  [[nodiscard]] bool isNumber() const { return kind_ == Kind::Number; }
  [[nodiscard]] bool isText() const { return kind_ == Kind::Text; }
  [[nodiscard]] bool isList() const { return kind_ == Kind::List; }
  [[nodiscard]] bool isObject() const { return kind_ == Kind::Object; }
  /// An object, or an XML leaf with its attributes.
  [[nodiscard]] bool hasMembers() const { return kind_ == Kind::Object || form_ == Form::Element; }

  // Each accessor requires the matching kind or form.
  [[nodiscard]] bool asBoolean() const { return payload_.integer != 0; }
  [[nodiscard]] std::string_view asText() const { return form_ <= Form::Plain ? bytes() : decodedText(); }
  [[nodiscard]] std::span<const Value> items() const;
  [[nodiscard]] std::span<const Member> members() const;
  [[nodiscard]] std::string_view asDigits() const { return bytes(); }
  [[nodiscard]] std::int64_t coefficient() const { return payload_.integer; }
  [[nodiscard]] std::int32_t exponent() const { return static_cast<std::int32_t>(size_); }
  [[nodiscard]] double asDouble() const { return payload_.real; }
  [[nodiscard]] EscapedText& asEscaped() const { return *pointee<EscapedText>(); }
  [[nodiscard]] SourceContainer& asSource() const { return *pointee<SourceContainer>(); }
  [[nodiscard]] const XmlElement& asElement() const { return *pointee<XmlElement>(); }

  /// Whether this is a copy of that very value, rather than an equal one.
  [[nodiscard]] bool isSameAs(const Value& other) const {
    const bool isInline = kind_ == Kind::Boolean || form_ == Form::Scaled || form_ == Form::Double;
    return kind_ == other.kind_ && form_ == other.form_ && size_ == other.size_ &&
           (isInline ? payload_.integer == other.payload_.integer
                     : payload_.pointer == other.payload_.pointer);
  }

  /// The member of that name; missing if there is none, or if this value has no members.
  [[nodiscard]] Value field(std::string_view name) const;

 private:
  union Payload {
    const void* pointer;
    std::int64_t integer;
    double real;
  };

  constexpr Value(Kind kind, Form form, std::size_t size, Payload payload)
      : payload_(payload), size_(static_cast<std::uint32_t>(size)), kind_(kind), form_(form) {}

  template <typename T>
  [[nodiscard]] T* pointee() const {
    return static_cast<T*>(const_cast<void*>(payload_.pointer));
  }
  [[nodiscard]] std::string_view bytes() const { return {pointee<char>(), size_}; }
  [[nodiscard]] std::string_view decodedText() const;
  [[nodiscard]] const SourceContainer& expanded() const;

  Payload payload_{.integer = 0};
  std::uint32_t size_ = 0;
  Kind kind_ = Kind::Missing;
  Form form_ = Form::Direct;
};

struct Member {
  /// Always text.
  Value key;
  Value value;

  [[nodiscard]] std::string_view name() const { return key.asText(); }
};

/// Reads the children of a container that was only validated so far.
void expandSource(SourceContainer& container);

inline const SourceContainer& Value::expanded() const {
  SourceContainer& container = asSource();
  if (!container.expanded) expandSource(container);
  return container;
}

inline std::span<const Value> Value::items() const {
  if (form_ != Form::Source) return {pointee<Value>(), size_};
  const SourceContainer& container = expanded();
  return {static_cast<const Value*>(container.children), container.size};
}

inline std::span<const Member> Value::members() const {
  if (form_ == Form::Direct) return {pointee<Member>(), size_};
  if (form_ == Form::Element) return {asElement().members, asElement().size};
  const SourceContainer& container = expanded();
  return {static_cast<const Member*>(container.children), container.size};
}

/// The position of the member with that name, or `members.size()`.
std::size_t findMember(std::span<const Member> members, std::string_view name);

/// Text that will be written often, such as a key of the mapping: plain if it can be.
Value classifiedText(std::string_view text);

/// "missing", "null", "boolean", "number", "string", "list" or "object".
std::string_view kindName(Kind kind);

}  // namespace fieldwright
