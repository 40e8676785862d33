#include <algorithm>

#include "json/json.hpp"
#include "number/number.hpp"
#include "record/operations.hpp"
#include "tools/fields.hpp"
#include "tools/survey.hpp"

namespace fieldwright::tools {
namespace {

class Inspector {
 public:
  Inspector(Workbench& bench, bool isXml) : bench_(bench), isXml_(isXml) {}

  /// Notes the fields at and below that place.
  void visit(const std::string& path, std::string_view name, const Values& all) {
    if (found_.size() >= kMostShown) return;
    const std::string shown = path.empty() ? "$" : path;
    if (anyIs(all, Kind::List)) {
      const Values items = itemsIn(all);
      if (!items.empty()) return visit(shown + "[*]", name, items);
    }
    const Values values = isXml_ ? withLeavesAsText(all) : all;
    const Texts keys = keysIn(bench_, all);
    if (!all.empty() && (keys.empty() || anyIs(values, Kind::Text) || anyIs(values, Kind::Number) ||
                         anyIs(values, Kind::Boolean))) {
      const bool isTime = Name(bench_, name).has("date") || Name(bench_, name).has("time");
      Reading reading =
          readingOf(bench_, textsOf(bench_, values), isTime ? Latitude::Numerals : Latitude::Evident);
      if (anyIs(values, Kind::Text)) reading.tell(customs_);
      found_.push_back({.path = shown, .values = values, .reading = std::move(reading)});
    }
    for (const std::string_view key : keys) {
      if (!isXml_ || key != "#text" || anyIs(values, Kind::Object))
        visit(pathBelow(path, key), key, membersNamed(all, key));
    }
  }

  Value fields() {
    Values described;
    for (Field& field : found_) {
      field.reading.follow(customs_);
      Values samples;
      double filled = 0;
      for (const Value& value : field.values) {
        if (value.isAbsent() ||
            (value.isText() && value.asText().find_first_not_of(" \t\r\n") == std::string_view::npos))
          continue;
        ++filled;
        const auto same = [&](const Value& sample) { return equalValues(bench_.context, sample, value); };
        if (samples.size() < 3 && std::ranges::none_of(samples, same)) samples.push_back(value);
      }
      described.push_back(
          bench_.object({{"path", bench_.text(field.path)},
                         {"types", bench_.list(typesOf(field.values, false))},
                         {"filled", shareValue(filled / static_cast<double>(field.values.size()))},
                         {"samples", bench_.list(samples)},
                         {"holds", holdsOf(field)}}));
    }
    return bench_.list(described);
  }

  Value schemaOf(const Values& values) {
    const Values types = typesOf(values, true);
    if (types.empty() || ++schemas_ > kMostShown) return bench_.object({});
    ObjectBuilder properties(bench_.context);
    Values required;
    Values objects;
    Values items;
    for (const Value& value : values) {
      if (value.isObject()) objects.push_back(value);
      if (value.isList()) items.insert(items.end(), value.items().begin(), value.items().end());
    }
    for (const std::string_view key : keysIn(bench_, objects)) {
      const Values members = membersNamed(objects, key);
      properties.append(Value::text(key), schemaOf(members));
      if (!anyIs(members, Kind::Missing)) required.push_back(Value::text(key));
    }
    return bench_.object({{"type", types.size() == 1 ? types[0] : bench_.list(types)},
                          {"properties", objects.empty() ? Value() : properties.finish()},
                          {"required", required.empty() ? Value() : bench_.list(required)},
                          {"items", items.empty() ? Value() : schemaOf(items)}});
  }

 private:
  static constexpr std::size_t kMostShown = 2000;

  static Values typesOf(const Values& values, bool forSchema) {
    Values types;
    for (const Kind kind : {Kind::Text, Kind::Number, Kind::Boolean, Kind::Object, Kind::List, Kind::Null}) {
      if (anyIs(values, kind))
        types.push_back(Value::text(forSchema && kind == Kind::List ? "array" : kindName(kind)));
    }
    return types;
  }

  Value holdsOf(const Field& field) {
    static constexpr std::string_view kKinds[] = {"",        "number", "amount", "time",
                                                  "boolean", "email",  "url",    "uuid"};
    const Reading& reading = field.reading;
    const bool isTime = reading.kind == Reading::Kind::Time;
    if (reading.kind == Reading::Kind::Text || (!isTime && !anyIs(field.values, Kind::Text))) return {};
    Value holds = bench_.object({{"kind", Value::text(kKinds[static_cast<int>(reading.kind)])}});
    std::string doubt;
    if (isTime) {
      const TimeReading& time = reading.times[0];
      Values formats;
      for (const std::string_view format : time.formats) formats.push_back(Value::text(format));
      holds = bench_.with(holds, "format", formats.size() == 1 ? formats[0] : bench_.list(formats));
      if (time.language != kEnglish)
        holds = bench_.with(holds, "language", Value::text(kLanguages[time.language]));
      doubt = reading.timeDoubt();
    } else if (reading.kind <= Reading::Kind::Amount) {
      if (std::ranges::any_of(reading.texts, [](std::string_view text) { return hasAnyOf(text, ".,' "); }))
        holds =
            bench_.with(holds, "decimalMark", Value::text(reading.numbers[0].decimalMark == ',' ? "," : "."));
      doubt = reading.numberDoubt();
    }
    return doubt.empty() ? holds : bench_.with(holds, "doubt", bench_.text(doubt));
  }

  Workbench& bench_;
  bool isXml_;
  std::vector<Field> found_;
  Customs customs_;
  std::size_t schemas_ = 0;
};

}  // namespace
}  // namespace fieldwright::tools

namespace fieldwright {

std::string inspect(const Sample& sample, std::string_view options, Host& host) {
  tools::Workbench bench(host);
  try {
    const tools::Survey survey =
        surveyDocument(bench, sample, bench.options(options, "input").field("input"));
    tools::Inspector inspector(bench, survey.hasFormat("xml"));
    inspector.visit("", "", survey.records);
    const auto count = [](std::size_t size) { return Value::integer(static_cast<std::int64_t>(size)); };
    return toJson(bench.object({{"input", survey.input},
                                {"records", count(survey.records.size())},
                                {"rejected", survey.rejects.empty() ? Value() : count(survey.rejects.size())},
                                {"fields", inspector.fields()},
                                {"schema", inspector.schemaOf(survey.records)}}));
  } catch (const Failure& failure) {
    throw Error({failure.diagnostic});
  }
}

}  // namespace fieldwright
