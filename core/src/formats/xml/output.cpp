// Compiles the XML output section, and writes the document around the records.
#include <vector>

#include "formats/formats.hpp"
#include "formats/xml/element_writer.hpp"
#include "record/operations.hpp"
#include "xml/characters.hpp"

namespace fieldwright {
namespace {

constexpr std::int64_t kMostIndent = 16;

class XmlOutput final : public OutputFormat {
 public:
  [[nodiscard]] std::unique_ptr<Writer> open(Context& context) const override;

  /// With `single`, empty unless the mapping names it.
  std::string_view root;
  std::string_view record;
  unsigned indent = 0;
  bool declaration = true;
  /// Namespace declarations first.
  std::vector<Member> rootAttributes;
};

/// The record's one field, with a list of one taken as its item.
Member documentElementOf(const Value& record) {
  if (record.isObject() && record.members().size() == 1) {
    const Member& field = record.members().front();
    const std::string_view name = field.name();
    if (!name.starts_with('@') && name != kXmlTextField) {
      if (!field.value.isList()) return field;
      if (field.value.items().size() == 1) return {field.key, field.value.items().front()};
    }
  }
  failRecord(
      Code::Unwritable,
      {"a single record must have one field, which becomes the document element, but it is ",
       previewValue(record)},
      {"Put its fields under one key, or name an element to go around them with the output's 'root'."});
}

class XmlWriter final : public Writer {
 public:
  explicit XmlWriter(const XmlOutput& format) : format_(format) {}

  void write(Context& context, std::uint64_t index, Buffer& out) override {
    if (index == 0) startDocument(context, out);
    if (!format_.single) {
      if (index == 0) out.push('>');
      elements(context, out).writeRecord(format_.record, context.record);
    } else if (format_.root.empty()) {
      const Member element = documentElementOf(context.record);
      elements(context, out).writeDocument(element.name(), element.value);
    } else {
      elements(context, out).writeDocument(format_.root, context.record);
    }
  }

  void finish(Context& context, std::uint64_t count, Buffer& out) override {
    if (format_.single) {
      if (count > 0) out.push('\n');
    } else if (count == 0) {
      startDocument(context, out);
      out.append("/>\n");
    } else {
      out.append(concat({format_.indent > 0 ? "\n</" : "</", format_.root, ">\n"}));
    }
  }

 private:
  XmlElementWriter elements(Context& context, Buffer& out) const {
    return {context, out, format_.indent, format_.rootAttributes};
  }

  void startDocument(Context& context, Buffer& out) const {
    if (format_.declaration) out.append("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    if (!format_.single) elements(context, out).openRoot(format_.root);
  }

  const XmlOutput& format_;
};

std::unique_ptr<Writer> XmlOutput::open(Context& /*context*/) const {
  return std::make_unique<XmlWriter>(*this);
}

class XmlOutputCompiler {
 public:
  XmlOutputCompiler(Planner& planner, XmlOutput& output) : planner_(planner), output_(output) {}

  void addNamespace(const Setting& entry) {
    if (!planner_.report.check(entry, "text")) return;
    if (!entry.key.empty() && (!isXmlPrefix(entry.key) || entry.key == "xmlns")) {
      planner_.report.error(entry, Code::BadOption, {"'", entry.key, "' cannot be a namespace prefix"});
    } else if (!entry.key.empty() && entry.text().empty()) {
      planner_.report.error(entry, Code::BadOption, {"a prefix needs a URI"});
    }
    addAttribute(entry, concat({entry.key.empty() ? "@xmlns" : "@xmlns:", entry.key}));
  }

  /// The name may be written with or without its `@`.
  void addRootAttribute(const Setting& entry) {
    const std::string_view name = entry.key.substr(entry.key.starts_with('@') ? 1 : 0);
    checkName(entry, name);
    if (entry.value.isList() || entry.value.isObject() || entry.value.isNull()) {
      planner_.report.error(entry, Code::BadOption,
                            {"an attribute's value must be text, a number or a boolean"});
    }
    addAttribute(entry, concat({"@", name}));
  }

  std::string_view nameOf(const Setting& setting, std::string_view fallback) {
    if (setting.value.isText()) checkName(setting, setting.text());
    return setting.text(fallback);
  }

  /// Only XML input can lend a prefix its URI; without any, the mapping alone shows that one is undeclared.
  void checkPrefixes() {
    for (const InputTree& input : planner_.tree.inputs) {
      if (input.name || input.spec == nullptr || input.spec->bindsPrefixes) return;
    }
    for (const auto& [setting, prefix] : prefixes_) {
      if (prefix == "xml" || prefix == "xmlns" || has(concat({"@xmlns:", prefix}))) continue;
      planner_.report.error(setting, Code::BadOption, {"the prefix '", prefix, "' is not declared"},
                            {"Give its URI under the output's 'namespaces'."});
    }
  }

 private:
  void checkName(const Setting& setting, std::string_view name) {
    if (!isQualifiedXmlName(name)) {
      planner_.report.error(setting, Code::BadOption, {"'", name, "' is not an XML name"});
    } else if (!xmlPrefixOf(name).empty()) {
      prefixes_.push_back({setting, xmlPrefixOf(name)});
    }
  }

  [[nodiscard]] bool has(std::string_view key) const {
    return findMember(output_.rootAttributes, key) < output_.rootAttributes.size();
  }

  void addAttribute(const Setting& entry, std::string_view key) {
    Buffer escaped;
    if (appendXmlEscaped(entry.text(), XmlPlace::Attribute, escaped) != nullptr)
      planner_.report.error(entry, Code::BadOption, {"this text has a character that XML cannot hold"});
    if (has(key))
      planner_.report.error(entry, Code::BadOption,
                            {"the document element already has '", key.substr(1), "'"});
    output_.rootAttributes.push_back({Value::text(planner_.arena().copy(key)), entry.value});
  }

  struct UsedPrefix {
    Setting setting;
    std::string_view prefix;
  };
  Planner& planner_;
  XmlOutput& output_;
  std::vector<UsedPrefix> prefixes_;
};

std::vector<Setting> entriesOf(const Setting& setting) {
  return setting.value.isObject() ? setting.children() : std::vector<Setting>();
}

std::unique_ptr<OutputFormat> compileXmlOutput(Planner& planner, const OutputTree& tree,
                                               const OutputShape& shape) {
  const Setting& section = tree.section;
  auto output = std::make_unique<XmlOutput>();
  XmlOutputCompiler settings(planner, *output);
  output->single = section["single"].flag(shape.folded);
  if (!output->single) output->joins = OutputFormat::Joins::AfterFirstRecord;
  output->declaration = section["declaration"].flag(true);
  output->root = settings.nameOf(section["root"], output->single ? "" : "records");
  output->record = settings.nameOf(section["record"], "record");
  if (output->single && section["record"].present()) {
    planner.report.warn(section["record"], Code::BadOption, {"'record' has no effect on a single record"},
                        {"Name the document element with 'root', or set 'single' to false."});
  }
  const std::int64_t indent = section["indent"].count();
  if (indent > kMostIndent)
    planner.report.error(section["indent"], Code::BadOption, {"'indent' can be at most 16"});
  output->indent = static_cast<unsigned>(indent);
  for (const Setting& entry : entriesOf(section["namespaces"])) settings.addNamespace(entry);
  for (const Setting& entry : entriesOf(section["rootAttributes"])) settings.addRootAttribute(entry);
  settings.checkPrefixes();
  return output;
}

constexpr OptionSpec kOutputOptions[] = {
    {"root", "text",
     FW_DOC("The document element's name; `records` by default. With `single`, it goes around the record's "
            "fields.")},
    {"record", "text", FW_DOC("The name of each record's element; `record` by default.")},
    {"single", "boolean",
     FW_DOC("Writes the one record, whose one key is the document element. It is the default after `nest`.")},
    {"indent", "count", FW_DOC("Spaces for each level. Elements with text in them stay on one line.")},
    {"declaration", "boolean", FW_DOC("Whether an XML declaration comes first; true by default.")},
    {"namespaces", "object",
     FW_DOC(
         "Prefixes with their URIs, declared on the document element; `\"\"` is the default namespace. Any "
         "other prefix takes the URI that it has in the input.")},
    {"rootAttributes", "object", FW_DOC("Constant attributes of the document element.")},
};

}  // namespace

const OutputSpec kXmlOutput{
    "xml",
    kOutputOptions,
    compileXmlOutput,
    FW_DOC(
        "Well-formed XML in UTF-8. `@name` is an attribute, `#text` is text, a list repeats its element, and "
        "null is left out."),
    nullptr,
    /*keepsElements=*/true};

}  // namespace fieldwright
