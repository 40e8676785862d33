#include "analysis/lineage.hpp"

#include <algorithm>

#include "analysis/flow.hpp"
#include "json/json.hpp"

namespace fieldwright {

namespace {

struct Lineage {
  struct Write {
    Path target;
    std::vector<Path> reads;
    std::vector<std::uint32_t> variables;
    std::string_view pointer;
    std::string_view expression;
    bool copied = false;
    std::vector<std::string_view> parentReads;
  };
  struct Change {
    std::vector<Write> writes;
    std::vector<Path> removes;
    bool replaces = false;
    bool conditional = false;
    std::optional<std::string_view> flattensWith;
  };
};

void gatherReads(const Expr& expression, Lineage::Write& write) {
  if (expression.base().type == Expr::Type::Record) write.reads.push_back(expression.steps());
  if (expression.base().type == Expr::Type::Parent) write.parentReads.push_back(expression.site.text());
  if (expression.type == Expr::Type::Variable) write.variables.push_back(expression.slot);
  for (const Expr* operand : expression.operands) {
    if (operand != &expression.base() ||
        (operand->type != Expr::Type::Record && operand->type != Expr::Type::Parent))
      gatherReads(*operand, write);
  }
}

Lineage::Write writeOf(PathView target, const Expr& value) {
  Lineage::Write write{.target = {target.begin(), target.end()},
                       .pointer = value.site.pointer,
                       .expression = value.site.expression};
  gatherReads(value, write);
  const bool isItem = value.type == Expr::Type::Derived && value.signature->result[0].item;
  write.copied = isItem || (value.base().type == Expr::Type::Record && write.reads.size() == 1 &&
                            std::none_of(write.reads[0].begin(), write.reads[0].end(),
                                         [](const Value& step) { return step.isNull(); }));
  return write;
}

using Names = std::vector<std::string>;

void addName(Names& names, const std::string& name) {
  if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
}

std::string listOf(const Names& names) {
  std::string json;
  for (const std::string& name : names) json += concat({json.empty() ? "" : ",", quoteJson(name)});
  return concat({"[", json, "]"});
}

// A route is a path as a list of `.key`, `[0]` and `[*]`, with its keys unquoted.
using Route = Names;

Route routeOf(const Path& path) {
  Route route;
  for (const Value& step : path) {
    route.push_back(step.isText() ? concat({".", step.asText()}) : pathText({&step, 1}).substr(1));
  }
  return route;
}

// `start` is a path as text, and is followed by the route from step `first` on.
std::string routeText(std::string start, const Route& route, std::size_t first = 0) {
  for (std::size_t index = first; index < route.size(); ++index) {
    const std::string_view step = route[index];
    const Value key = Value::text(step.substr(1));
    start += step[0] == '[' ? std::string(step) : concat({".", pathText({&key, 1})});
  }
  return start.starts_with("$.") ? start.substr(2) : start;
}

// A part of the record. It does not speak for the parts inside it that have a `Field` of their own.
struct Field {
  Route route;
  Names sources;
  /// The value is each source unchanged, so paths below it lead on into them.
  bool copied = true;
  /// It is no output field of its own: the input that passes through, or the gap that a removal leaves.
  bool hidden = true;
  /// What is inside it has been flattened, into names joined by this.
  std::string_view separator;
  std::string_view pointer;
  std::string_view expression;
};
using Fields = std::vector<Field>;

enum class Overlap : std::uint8_t { None, Holds, Inside, Possible };

// How a field lies to what a route reads.
Overlap overlapOf(const Field& field, const Route& route) {
  for (std::size_t index = 0; index < field.route.size(); ++index) {
    if (index == route.size()) return Overlap::Inside;
    const std::string_view own = field.route[index];
    const std::string_view read = route[index];
    if (own == read || (own == "[*]" && read[0] == '[')) continue;
    // An index may count from the end, be a computed key, or take a lone value for a list.
    if (read[0] == '[') return Overlap::Possible;
    if (field.separator.empty() || index + 1 < field.route.size()) return Overlap::None;
    const std::string stem = concat({own, field.separator});
    return read.starts_with(stem.substr(0, stem.find('*'))) ? Overlap::Possible : Overlap::None;
  }
  return Overlap::Holds;
}

void addNames(Names& names, const Names& more) {
  for (const std::string& name : more) addName(names, name);
}

// Adds the input fields that `route` comes from, but for those of the fields inside it.
void addHolders(const Fields& fields, const Route& route, Field& into) {
  const Field* holder = nullptr;
  for (const Field& field : fields) {
    const Overlap overlap = overlapOf(field, route);
    if (overlap == Overlap::Possible) {
      into.copied = false;
      addNames(into.sources, field.sources);
    } else if (overlap == Overlap::Holds &&
               (holder == nullptr || field.route.size() >= holder->route.size())) {
      holder = &field;
    }
  }
  if (holder == nullptr) return;
  const std::size_t depth = holder->route.size();
  if (depth == route.size() && into.separator.empty()) into.separator = holder->separator;
  // A flattened name does not tell where it was joined.
  const bool joined = !holder->separator.empty() && depth < route.size() &&
                      route[depth].find(holder->separator, 1) != std::string::npos;
  const bool leadsOn = holder->copied && !joined;
  into.copied = into.copied && leadsOn;
  for (const std::string& source : holder->sources)
    addName(into.sources, leadsOn ? routeText(source, route, depth) : source);
}

class Tracer {
 public:
  /// Whether to go through the steps (again): a variable that is read before its `let` has gained sources.
  [[nodiscard]] bool isUnsettled() const { return unsettled_; }

  void startRecord() {
    fields_.assign(1, {.sources = {"$"}});
    consulted_.clear();
    removed_.clear();
    passthrough_ = true;
    unsettled_ = false;
    for (Variable& variable : variables_) {
      if (!variable.carried) variable.sources.clear();
      variable.assigned = false;
    }
  }

  void apply(const Lineage::Change& change) {
    if (change.flattensWith) return flatten(*change.flattensWith);
    Fields written;
    for (const Lineage::Write& write : change.writes) trace(write, written, write.copied);
    if (change.conditional) {
      // Either the old value or the new one may be there.
      for (Field& field : fields_) addHolders(written, field.route, field);
      for (Field& field : written) addHolders(fields_, field.route, field);
    } else {
      if (change.replaces) fields_.clear();
      passthrough_ = passthrough_ && !change.replaces;
      for (const Path& path : change.removes) remove(path);
      for (const Field& field : written) eraseInside(field.route);
    }
    for (Field& field : written) put(std::move(field), change.conditional);
  }

  void assign(std::uint32_t slot, const Lineage::Write& write) {
    const Names sources = sourcesOf(write);
    Variable& variable = variableAt(slot);
    const std::size_t known = variable.sources.size();
    addNames(variable.sources, sources);
    variable.assigned = true;
    unsettled_ = unsettled_ || (variable.carried && variable.sources.size() > known);
  }

  void consult(const Lineage::Write& write) { addNames(consulted_, sourcesOf(write)); }

  [[nodiscard]] std::string toJson() const {
    std::string fields;
    for (const Field& field : fields_) {
      if (field.hidden) continue;
      fields += concat({fields.empty() ? "" : ",", R"({"path":)", quoteJson(routeText("$", field.route)),
                        R"(,"sources":)", listOf(field.sources)});
      if (!field.expression.empty()) fields += concat({R"(,"expression":)", quoteJson(field.expression)});
      fields += concat({R"(,"pointer":)", quoteJson(field.pointer), "}"});
    }
    return concat({R"({"fields":[)", fields, R"(],"consulted":)", listOf(consulted_), R"(,"passthrough":)",
                   passthrough_ ? "true" : "false", R"(,"removed":)", passthrough_ ? listOf(removed_) : "[]",
                   "}"});
  }

 private:
  struct Variable {
    Names sources;
    bool assigned = false;
    bool carried = false;
  };

  Variable& variableAt(std::uint32_t slot) {
    if (variables_.size() <= slot) variables_.resize(slot + 1);
    return variables_[slot];
  }

  Names sourcesOf(const Lineage::Write& write) {
    Fields value;
    trace(write, value, false);
    return std::move(value[0].sources);
  }

  // Adds the written field to `written`. A copy takes the fields inside it along, so that they stay apart.
  void trace(const Lineage::Write& write, Fields& written, bool copied) {
    Field field{routeOf(write.target), {}, copied, false, {}, write.pointer, write.expression};
    const std::size_t place = written.size();
    written.emplace_back();
    for (const Path& read : write.reads) {
      const Route route = routeOf(read);
      addHolders(fields_, route, field);
      for (const Field& inner : fields_) {
        if (overlapOf(inner, route) != Overlap::Inside) continue;
        if (!copied) {
          addNames(field.sources, inner.sources);
          continue;
        }
        Route& moved = written.emplace_back(inner).route;
        moved = field.route;
        for (std::size_t index = route.size(); index < inner.route.size(); ++index)
          moved.push_back(inner.route[index]);
        field.hidden = field.sources.empty();
      }
    }
    for (const std::string_view read : write.parentReads) addName(field.sources, std::string(read));
    for (const std::uint32_t slot : write.variables) {
      Variable& variable = variableAt(slot);
      variable.carried = variable.carried || !variable.assigned;
      addNames(field.sources, variable.sources);
    }
    written[place] = std::move(field);
  }

  void eraseInside(const Route& route) {
    std::erase_if(fields_, [&](const Field& field) {
      return field.route.size() > route.size() && std::equal(route.begin(), route.end(), field.route.begin());
    });
  }

  void remove(const Path& path) {
    addName(removed_, pathText(path));
    // Later items move up into the place of a removed one.
    if (path.empty() || path.back().isNumber()) return;
    Field gap{routeOf(path)};
    eraseInside(gap.route);
    put(std::move(gap), false);
  }

  void put(Field field, bool conditional) {
    for (Field& earlier : fields_) {
      if (earlier.route != field.route) continue;
      if (!conditional || !field.hidden) earlier = std::move(field);
      return;
    }
    fields_.push_back(std::move(field));
  }

  // The nested fields stay, hidden, as the step may have a `when`.
  void flatten(std::string_view separator) {
    const std::size_t count = fields_.size();
    for (std::size_t index = 0; index < count; ++index) {
      Field& nested = fields_[index];
      if (nested.route.size() < 2) {
        nested.separator = separator;
        continue;
      }
      Field flat = nested;
      std::string name;
      for (const std::string_view step : nested.route)
        name +=
            concat({name.empty() ? "." : separator, step.substr(1, step.size() - (step[0] == '[' ? 2 : 1))});
      flat.route = {name};
      flat.separator = separator;
      nested.hidden = true;
      put(std::move(flat), false);
    }
  }

  Fields fields_;
  std::vector<Variable> variables_;
  Names consulted_;
  Names removed_;
  bool passthrough_ = true;
  bool unsettled_ = true;
};

}  // namespace

std::string lineageOf(const Tree& tree) {
  Tracer tracer;
  while (tracer.isUnsettled()) {
    tracer.startRecord();
    for (const StepTree* step : allSteps(tree.steps)) {
      const Effect& effect = step->effect;
      if (step->when != nullptr) tracer.consult(writeOf({}, *step->when));
      for (const Expr* consulted : effect.consults) tracer.consult(writeOf({}, *consulted));
      for (const Assignment& assignment : effect.assigns)
        tracer.assign(assignment.slot, writeOf({}, *assignment.value));
      Lineage::Change change{.replaces = effect.record == Effect::Record::Replaced,
                             .conditional = step->isConditional()};
      if (effect.record == Effect::Record::Flattened) change.flattensWith = effect.separator;
      if (effect.record == Effect::Record::Unknown) {
        change.replaces = true;
        change.writes.push_back({.reads = {{}}, .pointer = step->site.pointer});
      }
      for (const Removal& removal : effect.removes)
        change.removes.emplace_back(removal.path.begin(), removal.path.end());
      for (const Write& write : effect.writes) {
        change.writes.push_back(writeOf(write.target, *write.value));
        change.conditional = change.conditional || write.ifAbsent;
      }
      tracer.apply(change);
    }
    for (const OutputTree& output : tree.outputs) {
      for (const Expr* consulted : output.consults) tracer.consult(writeOf({}, *consulted));
    }
  }
  return tracer.toJson();
}

}  // namespace fieldwright
