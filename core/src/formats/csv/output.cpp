#include <algorithm>
#include <vector>

#include "base/key_index.hpp"
#include "formats/csv/cell_writer.hpp"
#include "formats/csv/dialect.hpp"
#include "formats/csv/rows.hpp"
#include "formats/formats.hpp"
#include "formats/text/writable.hpp"
#include "json/json.hpp"
#include "number/number.hpp"
#include "record/fields.hpp"
#include "record/operations.hpp"

namespace fieldwright {
namespace {

class CsvOutput final : public OutputFormat {
 public:
  [[nodiscard]] std::unique_ptr<Writer> open(Context& context) const override;

  /// None if the first record is to give them.
  std::vector<std::string_view> columns;
  CsvCellWriter cell;
  std::string_view newline;
  bool header = true;
  bool bom = false;
};

class CsvWriter final : public Writer {
 public:
  explicit CsvWriter(const CsvOutput& format) : format_(format), columns_(format.columns) {}

  void write(Context& context, std::uint64_t index, Buffer& out) override {
    const Value record = context.record;
    if (!record.hasMembers()) {
      failRecord(Code::Unwritable, {"a CSV row needs a record with fields, not ", previewValue(record)},
                 {"Give the value a column, as in `select: { value: $ }`."});
    }
    if (index == 0) {
      if (format_.columns.empty()) takeColumns(record.members());
      writeStart(out);
    }
    writeRow(context, inColumnOrder(context, record.members()), out);
  }

  void finish(Context& /*context*/, std::uint64_t count, Buffer& out) override {
    if (count == 0 && !format_.columns.empty()) writeStart(out);
  }

 private:
  void takeColumns(std::span<const Member> members) {
    if (members.empty()) {
      failRecord(Code::Unwritable, {"the first record has no fields to take the CSV columns from"},
                 {"List them in the output's `columns`."});
    }
    arena_.reset();
    index_ = {};
    auto* const names = arena_.allocate<std::string_view>(members.size());
    columns_ = {names, members.size()};
    for (std::size_t at = 0; at < members.size(); ++at)
      names[at] = arena_.copy(writableText(members[at].key));
  }

  void writeStart(Buffer& out) const {
    if (format_.bom) out.append("\uFEFF");
    if (!format_.header) return;
    for (const std::string_view& name : columns_) {
      if (&name != columns_.data()) out.push(format_.cell.delimiter);
      format_.cell.write(name, name.empty() || trimColumnName(name) != name || misleadsCsvReader(name), out);
    }
    out.append(format_.newline);
  }

  /// One member for each column; its value is missing if the record has none.
  std::span<const Member> inColumnOrder(Context& context, std::span<const Member> members) {
    const auto matches = [](const Member& member, std::string_view name) {
      return sameBytes(member.name(), name);
    };
    if (std::equal(members.begin(), members.end(), columns_.begin(), columns_.end(), matches)) return members;
    while (index_.size() < columns_.size()) index_.add(arena_, columns_[index_.size()]);
    Member* const ordered = context.allocateMembers(columns_.size());
    std::fill_n(ordered, columns_.size(), Member{});
    for (const Member& member : members) {
      const std::uint32_t column = index_.find(member.name());
      if (column == KeyIndex::kAbsent) {
        failRecord(Code::Unwritable,
                   {"the field ", previewValue(member.key), " is not among the CSV columns"},
                   {"List every field in the output's `columns`, or choose the fields with a `select`."});
      }
      ordered[column] = member;
    }
    return {ordered, columns_.size()};
  }

  void writeRow(Context& context, std::span<const Member> cells, Buffer& out) {
    const std::size_t start = out.size();
    context.spend(cells.size());
    for (const Member& cell : cells) {
      const bool first = &cell == cells.data();
      if (!first) out.push(format_.cell.delimiter);
      const std::string_view text = cellText(context, cell.value);
      context.checkBytes(std::uint64_t{out.size() - start} + text.size());
      context.spendBytes(text.size());
      // A reader skips a row that looks blank, and one column shows it no delimiter.
      const bool forceQuotes = first && (looksBlank(cells) || (cells.size() == 1 && misleadsCsvReader(text)));
      format_.cell.write(text, forceQuotes, out);
    }
    out.append(format_.newline);
  }

  static bool looksBlank(std::span<const Member> cells) {
    return std::all_of(cells.begin(), cells.end(), [](const Member& cell) {
      const Value& value = cell.value;
      return !hasAttributes(value) &&
             (value.isAbsent() || (value.isText() && isBlankCsv(value.asText(), {})));
    });
  }

  /// Valid until the next cell's.
  std::string_view cellText(Context& context, const Value& value) {
    if (!hasAttributes(value)) {
      if (value.isText()) return writableText(value);
      if (value.isAbsent()) return "";
    }
    text_.clear();
    if (value.isNumber()) {
      writeNumber(value, text_);
    } else {
      writeJson(context, value, text_);
    }
    return text_.view();
  }

  const CsvOutput& format_;
  std::span<const std::string_view> columns_;
  Arena arena_;
  /// Filled when a record first comes in another order.
  KeyIndex index_;
  Buffer text_;
};

std::unique_ptr<Writer> CsvOutput::open(Context& /*context*/) const {
  return std::make_unique<CsvWriter>(*this);
}

void warnOfUnlistedFields(Planner& planner, const OutputShape& shape, const Setting& setting,
                          std::span<const std::string_view> listed) {
  if (!shape.columns) return;
  Arena arena;
  KeyIndex index;
  for (const std::string_view name : listed) index.add(arena, name);
  for (const std::string_view name : *shape.columns) {
    if (index.find(name) != KeyIndex::kAbsent) continue;
    planner.report.warn(setting, Code::Unwritable,
                        {"the steps write '", name, "', which is not among the columns"},
                        {"A record that has it will be rejected. List it, or remove it."});
  }
}

std::unique_ptr<OutputFormat> compileCsvOutput(Planner& planner, const OutputTree& tree,
                                               const OutputShape& shape) {
  const Setting& section = tree.section;
  auto format = std::make_unique<CsvOutput>();
  format->columns = compileColumns(planner.report, section["columns"], /*allowsUnnamed=*/false);
  if (!format->columns.empty()) {
    warnOfUnlistedFields(planner, shape, section["columns"], format->columns);
  } else if (shape.columns) {
    format->columns = *shape.columns;
  }
  for (const std::string_view name : format->columns) checkWritable(planner.report, section, name);
  format->cell = {compileDelimiter(planner.report, section["delimiter"]).value_or(','),
                  section["guardFormulas"].flag(true)};
  format->newline = section["newline"].text("\n");
  if (format->newline != "\n" && format->newline != "\r\n" && format->newline != "\r") {
    planner.report.error(section["newline"], Code::BadOption, {R"(`newline` must be "\n", "\r\n" or "\r")"},
                         {"In YAML, write it in double quotes."});
  }
  format->header = section["header"].flag(true);
  format->bom = section["bom"].flag();
  return format;
}

constexpr OptionSpec kOutputOptions[] = {
    {"columns", "text[]",
     FW_DOC(
         "The columns, in order. By default the fields that the steps are known to write, or else those of "
         "the first record. A field outside them rejects its record.")},
    {"delimiter", "text", FW_DOC("One ASCII character; a comma by default.")},
    {"header", "boolean", FW_DOC("Whether the columns' names come first; true by default.")},
    {"newline", "text", FW_DOC(R"(What ends a row: `\n` (the default), `\r\n` or `\r`.)")},
    {"bom", "boolean", FW_DOC("Starts with a byte-order mark, by which Excel knows UTF-8.")},
    {"guardFormulas", "boolean",
     FW_DOC("Puts `'` before text that a spreadsheet would run as a formula; true by default.")},
};

}  // namespace

const OutputSpec kCsvOutput{
    .name = "csv",
    .options = kOutputOptions,
    .plan = compileCsvOutput,
    .doc = FW_DOC("A row per record. Null is an empty cell, and a list or object is written as JSON."),
};

}  // namespace fieldwright
