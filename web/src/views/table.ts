import type { Outcome } from "../engine/preview.ts";
import { leavesOf, typeOfJson } from "../records/leaves.ts";
import { counted, element, fill, shortened } from "../ui/dom.ts";

const MOST_COLUMNS = 60;
/** Cells are drawn a screenful at a time, as laying out more would be felt in typing. */
const CELLS_AT_ONCE = 300;

function cell(json: string | undefined): HTMLElement {
  if (json === undefined) return element("td", "");
  const type = typeOfJson(json);
  return type === "string" ? element("td", "", shortened(JSON.parse(json))) : element("td", type, json);
}

function captionOf({ table, counts, format }: Outcome, columns: number): string {
  const { records = [], count = 0 } = table ?? {};
  const refused = count - counts.written;
  return [
    count > records.length && `The first ${records.length} of ${counted(count, "record")}.`,
    columns > MOST_COLUMNS && `The first ${MOST_COLUMNS} of ${columns} fields.`,
    refused > 0 && `This includes ${counted(refused, "record")} that could not be written as ${format}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function showTable(panel: HTMLElement, outcome: Outcome): void {
  const records = outcome.table?.records;
  panel.onscroll = null;
  if (!records?.length) {
    const note = records ? "No records were written." : "The table follows the next good run.";
    fill(panel, element("p", "empty", note));
    return;
  }
  const rows = records.map((record) => new Map(leavesOf(record).map(({ path, json }) => [path, json])));
  const paths = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  const columns = paths.slice(0, MOST_COLUMNS);
  const head = columns.map((path) => element("th", { scope: "col" }, path.replaceAll("`", "")));
  const body = element("tbody", "");
  const drawMore = (count: number) => {
    const start = body.rows.length;
    for (const [index, row] of rows.slice(start, start + count).entries()) {
      const number = element("th", { scope: "row" }, String(start + index + 1));
      body.append(element("tr", "", number, ...columns.map((path) => cell(row.get(path)))));
    }
  };
  const atOnce = Math.max(40, Math.ceil(CELLS_AT_ONCE / (columns.length + 1)));
  // As many as before, so that the place scrolled to is kept.
  drawMore(Math.max(atOnce, panel.querySelector("tbody")?.rows.length ?? 0));
  panel.onscroll = () => {
    if (panel.scrollHeight - panel.scrollTop < 2 * panel.clientHeight) drawMore(atOnce);
  };
  const caption = captionOf(outcome, paths.length);
  const header = element("thead", "", element("tr", "", element("th", { scope: "col" }, "#"), ...head));
  fill(
    panel,
    caption && element("p", "note", caption),
    element("table", { ariaLabel: "Output records" }, header, body),
  );
}
