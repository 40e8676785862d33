#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "expression/syntax.hpp"
#include "steps/definitions.hpp"
#include "steps/steps.hpp"
#include "steps/walk.hpp"
#include "value/operations.hpp"

namespace fieldwright {
namespace {

using Sort = FieldType::Sort;

/// What `fields` says about one field of the definition. With neither part, the record's own field is taken.
struct Source {
  const Node* node = nullptr;
  /// One for each field of an object, if `fields` names any of them.
  Source* children = nullptr;
};

/// The way to a field, to name it in a message.
struct Trail {
  const Trail* parent;
  Value step;
};

std::string trailText(const Trail& end) {
  Path path;
  for (const Trail* trail = &end; trail != nullptr; trail = trail->parent)
    path.insert(path.begin(), trail->step);
  return pathText(path);
}

class ConformStep final : public Step {
 public:
  const FieldType* to = nullptr;
  const FieldType* from = nullptr;
  Source sources;
  bool setNull = false;
  bool passOthers = false;

  Flow apply(Context& context, Downstream& /*downstream*/) const override {
    if (from == nullptr || belongs(context))
      context.record = object(context, *to, sources.children, context.record, nullptr);
    return Flow::Next;
  }

 private:
  bool belongs(Context& context) const {
    const auto members = context.record.hasMembers() ? context.record.members() : std::span<const Member>();
    context.spend(members.size());
    std::size_t known = 0;
    while (known < members.size() && from->find(members[known].name(), known) != KeyIndex::kAbsent) ++known;
    if (known > 0 && known == members.size()) return true;
    if (passOthers) return false;
    const std::string_view reason = members.empty() ? "it has no fields" : "that has no field ";
    const std::string field = members.empty() ? "" : printName(members[known].name());
    fail("other_definition", {"the record is not of definition '", from->key.asText(), "': ", reason, field},
         {"Set 'onOther: pass' to let other records through unchanged."});
  }

  Value object(Context& context, const FieldType& type, const Source* given, const Value& value,
               const Trail* parent) const {
    const std::size_t size = type.children.size();
    Member* members = context.allocateMembers(size);
    bool readsValue = false;
    for (std::size_t position = 0; position < size; ++position) {
      members[position] = {type.children[position].key, Value()};
      readsValue = readsValue || given == nullptr || given[position].node == nullptr;
    }
    if (readsValue && value.hasMembers()) {
      context.spend(value.members().size());
      std::uint32_t position = KeyIndex::kAbsent;
      for (const Member& member : value.members()) {
        position = type.find(member.name(), position + 1);
        if (position != KeyIndex::kAbsent) members[position].value = member.value;
      }
    }
    for (std::size_t position = 0; position < size; ++position) {
      Member& member = members[position];
      member.value = field(context, type.children[position], given == nullptr ? Source() : given[position],
                           member.value, {parent, member.key});
    }
    return Value::object(members, size);
  }

  Value field(Context& context, const FieldType& type, const Source& source, const Value& own,
              const Trail& trail) const {
    if (source.children != nullptr) return object(context, type, source.children, own, &trail);
    if (source.node == nullptr) return convert(context, type, own, trail, nullptr);
    return convert(context, type, evaluate(context, *source.node), trail, &source.node->site);
  }

  Value evaluate(Context& context, const Node& node) const {
    const Site* stepSite = context.site;
    Value value;
    try {
      value = node.evaluate(context);
    } catch (const Failure& failure) {
      if (!setNull || failure.reach != Reach::Expression) throw;
      context.spend(kWorkOfCatching);
    }
    context.site = stepSite;
    return value;
  }

  Value convert(Context& context, const FieldType& type, const Value& value, const Trail& trail,
                const Site* site) const {
    if (value.isAbsent()) return Value::null();
    if (type.sort == Sort::List) {
      ListBuilder list(context, itemsOf(value).size());
      for (const Value& item : itemsOf(value)) {
        const Value index = Value::integer(static_cast<std::int64_t>(list.items().size()));
        list.push(convert(context, type.children[0], item, {&trail, index}, site));
      }
      return list.finish();
    }
    if (type.sort == Sort::Object && value.hasMembers()) return object(context, type, nullptr, value, &trail);
    const Value converted = type.sort == Sort::Object ? Value() : convertScalar(context, type.sort, value);
    if (!converted.isMissing()) return converted;
    if (setNull) return Value::null();
    if (site != nullptr) context.site = site;
    fail("bad_conversion",
         {trailText(trail), " of '", to->key.asText(), "' must be ", type.described(), ", which ",
          previewValue(value), " cannot become"},
         {"Set 'onFailure: setNull' to write null instead."});
  }
};

class ConformCompiler {
 public:
  ConformCompiler(Compiler& compiler, const Setting& setting) : compiler_(compiler), setting_(setting) {}

  std::unique_ptr<Step> compile() {
    step_->to = findDefinition(compiler_, setting_["to"]);
    step_->from = findDefinition(compiler_, setting_["from"]);
    step_->setNull = setting_["onFailure"].text() == "setNull";
    step_->passOthers = setting_["onOther"].text() == "pass";
    if (setting_["onOther"].present() && !setting_["from"].present())
      compiler_.report.error(setting_["onOther"], "bad_option", {"'onOther' needs 'from'"},
                             {"Name the definition of the incoming records in 'from'."});
    if (step_->to == nullptr) return nullptr;
    addFields(setting_["fields"], *step_->to, step_->sources, {});
    addOwnFields(*step_->to, step_->sources, {});
    describeResult();
    return std::move(step_);
  }

 private:
  void addFields(const Setting& fields, const FieldType& type, Source& source, const Path& above) {
    for (const Setting& field : fields.children()) {
      const bool isName = type.find(field.key) != KeyIndex::kAbsent;
      addField(field, isName ? Path{Value::text(field.key)} : compiler_.path(field.key), type, source, above);
    }
  }

  void addField(const Setting& field, PathView steps, const FieldType& type, Source& source, Path target) {
    if (steps.empty() && type.sort == Sort::Object && field.value.isObject()) {
      addFields(field, type, source, target);
    } else if (source.node != nullptr || (steps.empty() && source.children != nullptr)) {
      compiler_.report.error(field, "name_collision", {"'fields' gives ", pathText(target), " twice"});
    } else if (steps.empty()) {
      const Expression expression = compiler_.targetValue(field);
      for (const FieldRead& read : expression.fields) checkRead(read);
      source.node = expression.node;
      change_.writes.push_back(Lineage::computed(std::move(target), expression));
    } else {
      target.push_back(steps[0]);
      const std::string_view name = steps[0].isText() ? steps[0].asText() : "";
      const std::uint32_t position = type.sort == Sort::Object ? type.find(name) : KeyIndex::kAbsent;
      if (position == KeyIndex::kAbsent) {
        compiler_.report.add(field, unknownField(*step_->to, target, type.hintFor(name)));
        return;
      }
      if (source.children == nullptr) {
        source.children = compiler_.arena().allocate<Source>(type.children.size());
        std::fill_n(source.children, type.children.size(), Source());
      }
      addField(field, steps.subspan(1), type.children[position], source.children[position], target);
    }
  }

  static Diagnostic unknownField(const FieldType& definition, PathView path, std::string_view hint) {
    return makeDiagnostic("unknown_field",
                          {"definition '", definition.key.asText(), "' has no field ", pathText(path)},
                          {hint});
  }

  void checkRead(const FieldRead& read) {
    const FieldType* type = step_->from;
    Path walked;
    for (const Value& step : read.path) {
      if (type == nullptr || type->sort == Sort::Any) return;
      walked.push_back(step.isNull() ? Value::integer(0) : step);
      if (!step.isText()) {
        // On an object, what is not known at compile time may be any key.
        if (type->sort == Sort::Object && step.isNull()) return;
        if (type->sort == Sort::List) type = type->children.data();
        continue;
      }
      const std::string_view name = step.asText();
      if (type->sort < Sort::Object && (name.starts_with('@') || name == "#text")) return;
      const bool isList = type->sort == Sort::List;
      const std::uint32_t position = isList ? KeyIndex::kAbsent : type->find(name);
      if (position == KeyIndex::kAbsent) {
        Diagnostic mistake =
            unknownField(*step_->from, walked, isList ? "Read a list with [0] or [*]." : type->hintFor(name));
        read.site.locate(mistake);
        compiler_.report.add(setting_, std::move(mistake));
        return;
      }
      type = &type->children[position];
    }
  }

  /// The fields that `fields` leaves to the record's field of the same name.
  void addOwnFields(const FieldType& type, const Source& source, Path path) {
    path.emplace_back();
    for (std::size_t position = 0; position < type.children.size(); ++position) {
      const Source child = source.children == nullptr ? Source() : source.children[position];
      path.back() = type.children[position].key;
      if (child.children != nullptr) {
        addOwnFields(type.children[position], child, path);
      } else if (child.node == nullptr) {
        compiler_.readsPath(path, type.children[position].sort >= Sort::Object);
        Lineage::Write write = Lineage::copied(path, path, compiler_.siteOf(setting_).pointer);
        if (step_->from != nullptr && step_->from->find(path[0].asText()) == KeyIndex::kAbsent)
          write.reads.clear();
        change_.writes.push_back(std::move(write));
      }
    }
  }

  void describeResult() {
    if (step_->from != nullptr) compiler_.readsWholeRecord();
    const bool always = !compiler_.conditional && !step_->passOthers;
    change_.replaces = true;
    change_.conditional = !always;
    compiler_.lineage.change(std::move(change_));
    compiler_.columns.reset();
    if (!always) return;
    compiler_.replacesRecord();
    compiler_.columns.emplace();
    for (const FieldType& field : step_->to->children) compiler_.columns->push_back(field.key.asText());
  }

  Compiler& compiler_;
  const Setting& setting_;
  std::unique_ptr<ConformStep> step_ = std::make_unique<ConformStep>();
  Lineage::Change change_;
};

std::unique_ptr<Step> compileConform(Compiler& compiler, const Setting& setting) {
  return ConformCompiler(compiler, setting).compile();
}

constexpr OptionSpec kConformOptions[] = {
    {"to!", "text", FW_DOC("The definition that the new record has.")},
    {"fields", "targets",
     FW_DOC("Expressions for fields of `to`; the others come from the field of the same name.")},
    {"onFailure", "'reject'|'setNull'",
     FW_DOC("What a value that cannot be computed or converted does. The default is `reject`.")},
    {"from", "text",
     FW_DOC("The definition of the incoming records. The paths in `fields` are checked against it.")},
    {"onOther", "'reject'|'pass'",
     FW_DOC("What happens to a record with no fields, or with one outside `from`. The default is `reject`.")},
};

}  // namespace

const StepSpec kConformStep{
    .verb = "conform",
    .type = "options",
    .options = kConformOptions,
    .compile = compileConform,
    .doc = FW_DOC("Makes a record of exactly one of the mapping's `definitions`, in its order, with each "
                  "value converted to its field's type. A field with no value is null.",
                  Example{R"({"definitions":{"Track":{"id":"long","note":"string"}},)"
                          R"("steps":[{"conform":{"to":"Track","fields":{"id":"TrackID"}}}]})",
                          R"({"id":3201,"note":null})", R"({"TrackID":"3201","speed":9})"}),
};

}  // namespace fieldwright
