#include "steps/moves.hpp"
#include "steps/paths.hpp"
#include "steps/steps.hpp"
#include "value/operations.hpp"

namespace fieldwright {

namespace {

struct Lookup {
  WatchedPath from;
  const Table* table;
  Value ifUnknown;
  Value ifNull;
  Value ifEmpty;
  bool skipsEmptyRows;

  Value translate(Context& context) const {
    const Value key = from.read(context);
    if (key.isMissing()) return {};
    if (key.isNull()) return ifNull;
    if (!key.isText()) {
      context.site = &from.site;
      fail("type_mismatch",
           {pathText(from.path), " is ", previewValue(key), ", but a lookup step needs text"},
           {"Convert it with text() in an earlier step."});
    }
    if (key.asText().empty()) return ifEmpty;
    context.spendBytes(key.asText().size());
    const Value found = table->find(key.asText());
    if (skipsEmptyRows && (found.isNull() || (found.isText() && found.asText().empty()))) return ifUnknown;
    return found.isMissing() ? ifUnknown : found;
  }
};

class LookupStep final : public Step {
 public:
  Flow apply(Context& context, Downstream& /*downstream*/) const override {
    auto* values = context.arena.allocate<Value>(lookups.size());
    for (std::size_t number = 0; number < lookups.size(); ++number)
      values[number] = lookups[number].translate(context);
    moves.apply(context, values);
    return Flow::Next;
  }

  std::vector<Lookup> lookups;
  Moves moves;
};

Value constantOr(const Setting& setting, const Value& fallback) {
  return setting.present() ? setting.value : fallback;
}

std::unique_ptr<Step> compileLookup(Compiler& compiler, const Setting& setting) {
  auto step = std::make_unique<LookupStep>();
  step->moves.warnsOfOverwriting = true;
  Lineage::Change change{.conditional = compiler.conditional};
  for (const Setting& entry : setting.oneOrMany()) {
    const Setting tableName = entry["table"];
    const Table* table =
        tableName.value.isText() ? compiler.table(tableName.text(), compiler.siteOf(tableName)) : nullptr;
    if (!entry["from"].value.isText()) continue;
    const Path from = compileFixedPath(compiler, entry["from"], entry["from"].text());
    const Path to =
        entry["to"].present() ? compileFixedPath(compiler, entry["to"], entry["to"].text()) : from;
    const bool keepsSource = entry["keepSource"].flag() && entry["to"].present();
    compiler.readsPath(from);
    step->moves.add(compiler, entry, keepsSource ? Path() : from, to);
    step->lookups.push_back(
        {WatchedPath(compiler, entry["from"], from), table, constantOr(entry["default"], Value::null()),
         constantOr(entry["ifNull"], Value::null()), constantOr(entry["ifEmpty"], Value::plainText("")),
         entry["skipEmptyRows"].flag()});
    if (!keepsSource) change.removes.push_back(from);
    change.writes.push_back({.target = to, .reads = {from}, .pointer = compiler.siteOf(entry).pointer});
  }
  step->moves.finish();
  moveColumns(compiler, change);
  compiler.lineage.change(std::move(change));
  return step;
}

constexpr OptionSpec kLookupOptions[] = {
    {"from!", "path", FW_DOC("The field that holds the key. If it is missing, nothing is written.")},
    {"table!", "text", FW_DOC("A table of the mapping or its options.")},
    {"to", "path", FW_DOC("Where the value goes; `from` by default.")},
    {"default", "any", FW_DOC("The constant for an unknown key; null by default.")},
    {"ifNull", "any", FW_DOC("The constant for null; null by default.")},
    {"ifEmpty", "any", FW_DOC("The constant for empty text; empty text by default.")},
    {"skipEmptyRows", "boolean",
     FW_DOC("Take a key as unknown if its value in the table is null or empty text.")},
    {"keepSource", "boolean", FW_DOC("Keep `from` beside `to`, which otherwise takes its place.")},
};

}  // namespace

const StepSpec kLookupStep{
    .verb = "lookup",
    .type = "options|options[]",
    .options = kLookupOptions,
    .compile = compileLookup,
    .doc = FW_DOC(
        "Maps text through a table. A key that is neither text nor null rejects the record. "
        "Several lookups in "
        "one step all read the record as it came in.",
        Example{
            R"({"tables":{"lang":{"DE":"German"}},"steps":[{"lookup":{"from":"code","table":"lang","to":"name"}}]})",
            "{\"name\":\"German\"}\n{\"name\":null}", "{\"code\":\"DE\"}\n{\"code\":\"XX\"}"}),
};

}  // namespace fieldwright
