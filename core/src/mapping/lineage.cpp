#include "mapping/lineage.hpp"

#include <algorithm>

#include "json/json.hpp"
#include "mapping/compiler.hpp"

namespace fieldwright {

namespace {

using Names = std::vector<std::string>;

void addName(Names& names, const std::string& name) {
  if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
}

std::string listOf(const Names& names) {
  std::string json;
  for (const std::string& name : names) json += concat({json.empty() ? "" : ",", quoteJson(name)});
  return concat({"[", json, "]"});
}

// Paths are followed as text; `$` is the whole record.
bool leadsOn(std::string_view path, std::string_view prefix) {
  return prefix == "$" ||
         (path.starts_with(prefix) &&
          (path.size() == prefix.size() || path[prefix.size()] == '.' || path[prefix.size()] == '['));
}

std::string rebase(std::string_view path, std::string_view from, std::string_view to) {
  if (path == from) return std::string(to);
  const std::string rest = from == "$" ? concat({".", path}) : std::string(path.substr(from.size()));
  return to == "$" && rest[0] == '.' ? rest.substr(1) : concat({to, rest});
}

struct Field {
  std::string path;
  Names sources;
  /// The value is each source unchanged, so paths below it lead on into them.
  bool copied = false;
  std::string_view pointer;
  std::string_view expression;
};

class Tracer {
 public:
  void apply(const Lineage::Change& change) {
    if (change.flattensWith) return flatten(*change.flattensWith);
    std::vector<Field> written;
    for (const Lineage::Write& write : change.writes) {
      Field& field = written.emplace_back(trace(write));
      if (change.conditional && !change.replaces) resolve(field.path, field);
    }
    if (!change.conditional) {
      if (change.replaces) {
        fields_.clear();
        passthrough_ = false;
      }
      for (const Path& path : change.removes) remove(pathText(path));
    }
    for (Field& field : written) put(std::move(field), change.conditional && change.replaces);
  }

  void assign(std::uint32_t slot, const Lineage::Write& write) {
    const Field value = trace(write);
    if (variables_.size() <= slot) variables_.resize(slot + 1);
    for (const std::string& source : value.sources) addName(variables_[slot], source);
  }

  void consult(const Lineage::Write& write) {
    for (const std::string& source : trace(write).sources) addName(consulted_, source);
  }

  [[nodiscard]] std::string toJson() const {
    std::string fields;
    for (const Field& field : fields_) {
      fields += concat({fields.empty() ? "" : ",", R"({"path":)", quoteJson(field.path), R"(,"sources":)",
                        listOf(field.sources)});
      if (!field.expression.empty()) fields += concat({R"(,"expression":)", quoteJson(field.expression)});
      fields += concat({R"(,"pointer":)", quoteJson(field.pointer), "}"});
    }
    return concat({R"({"fields":[)", fields, R"(],"consulted":)", listOf(consulted_), R"(,"passthrough":)",
                   passthrough_ ? "true" : "false", R"(,"removed":)", passthrough_ ? listOf(removed_) : "[]",
                   "}"});
  }

 private:
  [[nodiscard]] Field trace(const Lineage::Write& write) const {
    Field field{pathText(write.target), {}, write.copied, write.pointer, write.expression};
    for (const Path& read : write.reads) resolve(pathText(read), field);
    for (const std::string_view read : write.parentReads) addName(field.sources, std::string(read));
    for (const std::uint32_t slot : write.variables) {
      if (slot >= variables_.size()) continue;
      for (const std::string& source : variables_[slot]) addName(field.sources, source);
    }
    return field;
  }

  // Adds the input fields that `path` in the record so far comes from.
  void resolve(const std::string& path, Field& into) const {
    const Field* holder = nullptr;
    for (const Field& field : fields_) {
      if (leadsOn(path, field.path)) {
        if (holder == nullptr || leadsOn(field.path, holder->path)) holder = &field;
      } else if (leadsOn(field.path, path)) {
        into.copied = false;
        for (const std::string& source : field.sources) addName(into.sources, source);
      }
    }
    if (holder != nullptr) {
      into.copied = into.copied && holder->copied;
      for (const std::string& source : holder->sources)
        addName(into.sources, holder->copied ? rebase(path, holder->path, source) : source);
    } else if (passthrough_ && std::none_of(removed_.begin(), removed_.end(),
                                            [&](const std::string& gone) { return leadsOn(path, gone); })) {
      addName(into.sources, path);
    }
  }

  void remove(const std::string& path) {
    std::erase_if(fields_, [&](const Field& field) { return leadsOn(field.path, path); });
    addName(removed_, path);
  }

  void put(Field field, bool besideEarlier) {
    const auto earlier = std::find_if(fields_.begin(), fields_.end(),
                                      [&](const Field& other) { return other.path == field.path; });
    if (earlier == fields_.end()) return fields_.push_back(std::move(field));
    if (besideEarlier) resolve(field.path, field);
    *earlier = std::move(field);
  }

  void flatten(std::string_view separator) {
    for (Field& field : fields_) {
      if (field.path == "$") continue;
      std::string name;
      for (const char byte : field.path) {
        if (byte == '.' || byte == '[') {
          name += separator;
        } else if (byte != ']' && byte != '`') {
          name += byte;
        }
      }
      field.path = pathText(Path{Value::text(name)});
    }
  }

  std::vector<Field> fields_;
  std::vector<Names> variables_;
  Names consulted_;
  Names removed_;
  bool passthrough_ = true;
};

}  // namespace

Lineage::Write Lineage::computed(Path target, const Expression& expression) {
  Write write{std::move(target),           {},
              expression.variables,        expression->site.pointer,
              expression->site.expression, expression.isField,
              expression.parentReads};
  for (const FieldRead& field : expression.fields) write.reads.push_back(field.path);
  write.copied = write.copied && write.reads.size() == 1;
  return write;
}

Lineage::Write Lineage::copied(Path target, Path source, std::string_view pointer) {
  return {.target = std::move(target), .reads = {std::move(source)}, .pointer = pointer, .copied = true};
}

void Lineage::change(Change change) {
  entries_.push_back({Entry::Type::Change, std::move(change)});
}

void Lineage::assign(std::uint32_t slot, const Expression& expression) {
  entries_.push_back({Entry::Type::Assign, {.writes = {computed({}, expression)}}, slot});
}

void Lineage::consult(const Expression& expression) {
  entries_.push_back({Entry::Type::Consult, {.writes = {computed({}, expression)}}});
}

std::string Lineage::toJson() const {
  Tracer tracer;
  for (const Entry& entry : entries_) {
    if (entry.type == Entry::Type::Change) {
      tracer.apply(entry.change);
    } else if (entry.type == Entry::Type::Assign) {
      tracer.assign(entry.slot, entry.change.writes[0]);
    } else {
      tracer.consult(entry.change.writes[0]);
    }
  }
  return tracer.toJson();
}

}  // namespace fieldwright
