#include <utility>

#include "base/json_tokens.hpp"
#include "base/utf8.hpp"
#include "json/json.hpp"
#include "json/structural_index.hpp"
#include "number/number.hpp"
#include "value/verbatim.hpp"

namespace fieldwright {

namespace {

FW_COLD void writeUnitEscape(char32_t unit, Buffer& out) {
  out.append("\\u");
  for (int shift = 12; shift >= 0; shift -= 4) out.push("0123456789abcdef"[unit >> shift & 0xF]);
}

char* quote(char* to, std::string_view json) {
  *to = '"';
  to = copyBytes(to + 1, json.data(), json.size());
  *to = '"';
  return to + 1;
}

/// What is written around a key and a value, and the block that the value may spill.
constexpr std::size_t kRoomAroundMember = 2 * kBlockSize;

[[gnu::always_inline]] inline char* copyKey(char* to, char before, std::string_view name) {
  to[0] = before;
  to[1] = '"';
  to = spillText(to + 2, name);
  storeBytes(to, loadBytes<std::uint16_t>("\":"));
  return to + 2;
}

/// Writes members for as long as they are short, need no escape and fit the buffer, and returns the first
/// that is left. It calls nothing, so its state stays in registers.
[[gnu::always_inline]] inline const Member* copyMembers(const Member* member, const Member* end, char before,
                                                        Buffer& out) {
  constexpr std::size_t kLongest = 64;
  constexpr std::size_t kMostBytes = 2 * kLongest + kRoomAroundMember;
  if (out.room() < kMostBytes) return member;
  char* to = out.reserve(0);
  const char* const last = to + out.room() - kMostBytes;
  for (; member != end && to <= last; ++member, before = ',') {
    const Value key = member->key;
    const Value value = member->value;
    if (key.form() != Form::Plain || !isCopiedAsJson(value)) break;
    if ((key.bytes().size() | value.bytes().size()) >= kLongest) break;
    to = copyAsJson(copyKey(to, before, key.bytes()), value);
  }
  out.advanceTo(to);
  return member;
}

class JsonWriter {
 public:
  JsonWriter(Workspace& workspace, Buffer& out, unsigned indent, unsigned level)
      : workspace_(workspace), out_(out), start_(out.size()), indent_(indent), level_(level) {}

  void writeAll(const Value& value) {
    value.isObject() && value.form() == Form::Direct ? writeObject(value, 1) : writeOther(value, 0);
    checkSize();
    workspace_.spendBytes(out_.size() - start_);
  }

 private:
  /// Room for that much text and its punctuation. The size is checked whenever memory would be taken.
  [[gnu::always_inline]] char* reserve(std::size_t textSize) {
    const std::size_t size = textSize + kRoomAroundMember;
    if (out_.room() < size) checkSize();
    return out_.reserve(size);
  }

  [[gnu::always_inline]] void write(const Value& value, unsigned depth) {
    if (value.form() == Form::Scaled) {
      writeNumber(value, out_);
    } else if (value.isNull() && value.form() == Form::Direct) {
      char* const to = reserve(0);
      std::memcpy(to, "null", 4);
      out_.advanceTo(to + 4);
    } else if (value.isObject() && value.form() == Form::Direct) {
      writeObject(value, depth + 1);
    } else {
      writeOther(value, depth);
      checkSize();
    }
  }

  void writeOther(const Value& value, unsigned depth) {
    if (value.form() == Form::Source && indent_ == 0 && !value.asSource().folded) {
      const SourceContainer& source = value.asSource();
      workspace_.checkDepth(depth + source.height);
      source.compact ? out_.append(source.json) : appendMinified(source.json, out_);
    } else if (value.isObject() || hasAttributes(value)) {
      writeObject(value, depth + 1);
    } else if (value.isList()) {
      writeList(value.items(), depth + 1);
    } else {
      spendOnPrinting(workspace_, value);
      writeJsonScalar(value, out_);
    }
  }

  static bool hasAttributes(const Value& value) {
    return value.form() == Form::Element && !value.members().empty() &&
           value.members().front().name().starts_with('@');
  }

  void writeList(std::span<const Value> items, unsigned depth) {
    enter(items.size(), depth);
    char before = '[';
    for (const Value& item : items) {
      out_.push(before);
      before = ',';
      if (indent_ != 0) breakLine(depth);
      isCopiedAsJson(item) ? out_.advanceTo(copyAsJson(reserve(item.bytes().size()), item))
                           : write(item, depth);
    }
    close(items.empty(), "[]", depth);
  }

  [[gnu::noinline]] void writeObject(const Value& object, unsigned depth) {
    const std::span<const Member> members = object.members();
    enter(members.size(), depth);
    const Member* const end = members.data() + members.size();
    const Member* member = members.data();
    while (true) {
      if (indent_ == 0) member = copyMembers(member, end, member == members.data() ? '{' : ',', out_);
      if (member == end) break;
      writeMember(*member, member == members.data() ? '{' : ',', depth);
      ++member;
    }
    close(members.empty(), "{}", depth);
  }

  [[gnu::always_inline]] void writeMember(const Member& member, char before, unsigned depth) {
    if (member.key.form() != Form::Plain || indent_ != 0) {
      out_.push(before);
      return writeUnusualMember(member, depth);
    }
    const std::string_view name = member.key.bytes();
    const Value& value = member.value;
    const bool copies = isCopiedAsJson(value);
    char* const to = copyKey(reserve(name.size() + (copies ? value.bytes().size() : 0)), before, name);
    out_.advanceTo(copies ? copyAsJson(to, value) : to);
    if (!copies) write(value, depth);
  }

  [[gnu::noinline]] void writeUnusualMember(const Member& member, unsigned depth) {
    if (isVerbatim(member)) {
      const std::string_view json = member.value.bytes();
      isCompactVerbatim(member) ? out_.append(json) : appendMinified(json, out_);
    } else {
      if (indent_ != 0) breakLine(depth);
      writeOther(member.key.form() == Form::Escaped ? member.key : Value::text(member.name()), depth);
      out_.append(indent_ != 0 ? ": " : ":");
      writeOther(member.value, depth);
    }
    checkSize();
  }

  void enter(std::size_t size, unsigned depth) {
    workspace_.checkDepth(depth);
    workspace_.spend(size);
  }

  void close(bool empty, const char* brackets, unsigned depth) {
    if (empty) {
      out_.push(brackets[0]);
    } else if (indent_ != 0) {
      breakLine(depth - 1);
    }
    out_.push(brackets[1]);
  }

  [[gnu::noinline]] void breakLine(unsigned depth) {
    const std::size_t spaces = std::size_t{indent_} * (level_ + depth);
    char* to = out_.reserve(spaces + 1);
    *to = '\n';
    std::memset(to + 1, ' ', spaces);
    out_.advanceTo(to + spaces + 1);
    checkSize();
  }

  void checkSize() const {
    const std::uint64_t allowed = workspace_.limits.recordBytes;
    if (out_.size() - start_ > allowed) failLimit(Limit::RecordBytes, allowed, "the JSON that is written");
  }

  Workspace& workspace_;
  Buffer& out_;
  std::size_t start_;
  unsigned indent_;
  unsigned level_;
};

}  // namespace

void writeJson(Workspace& workspace, const Value& value, Buffer& out, unsigned indent, unsigned level) {
  JsonWriter(workspace, out, indent, level).writeAll(value);
}

[[gnu::noinline]] void writeJsonScalar(const Value& value, Buffer& out) {
  if (value.isNumber()) {
    writeNumber(value, out);
  } else if (value.form() == Form::Escaped) {
    const std::string_view json = value.asEscaped().json;
    out.advanceTo(quote(out.reserve(json.size() + 2), json));
  } else if (value.isText()) {
    writeJsonString(value.asText(), out);
  } else {
    using namespace std::string_view_literals;
    out.append(!value.isBoolean() ? "null"sv : value.asBoolean() ? "true"sv : "false"sv);
  }
}

void writeJsonString(std::string_view text, Buffer& out) {
  constexpr std::string_view kShortEscapes = "\"\\\b\f\n\r\t";
  const char* end = endOf(text);
  const char* special = findJsonEscape(text.data(), end);
  if (special == end) {
    out.advanceTo(quote(out.reserve(text.size() + 2), text));
    return;
  }
  out.push('"');
  const char* at = text.data();
  for (; special != end; special = findJsonEscape(at, end)) {
    out.append(between(at, special));
    at = special + 1;
    const auto byte = static_cast<unsigned char>(*special);
    if (const std::size_t letter = kShortEscapes.find(*special); letter != std::string_view::npos) {
      out.push('\\');
      out.push("\"\\bfnrt"[letter]);
    } else if (byte < 0x20) {
      writeUnitEscape(byte, out);
    } else if (end - special >= 3 && (special[1] & 0xE0) == 0xA0 && isContinuationByte(special[2])) {
      at = special;
      writeUnitEscape(nextCodePoint(at), out);
    } else {
      out.push(*special);
    }
  }
  out.append(between(at, end));
  out.push('"');
}

FW_COLD std::string toJson(const Value& value, unsigned indent) {
  Arena arena;
  Workspace workspace(arena, {.depth = Limits::kMaxDepth * 2, .recordBytes = INT64_MAX, .work = INT64_MAX});
  writeJson(workspace, value, workspace.scratch, indent);
  return std::string(workspace.scratch.view());
}

FW_COLD std::string quoteJson(std::string_view text) {
  Buffer out;
  writeJsonString(text, out);
  return std::string(out.view());
}

}  // namespace fieldwright
