import type { Outcome } from "../engine/preview.ts";
import { leavesOf, typeOfJson } from "../records/leaves.ts";
import { counted, element, refill, shortened } from "../ui/dom.ts";

const MOST_COLUMNS = 60;
const LONGEST_CELL = 60;
/** In pixels; rows are a little higher. */
const ROW = 20;

function cell(json: string | undefined): HTMLElement {
  if (json === undefined) return element("td", "");
  const type = typeOfJson(json);
  if (type !== "string") return element("td", type, json);
  const text: string = JSON.parse(json);
  return element(
    "td",
    text.length > LONGEST_CELL ? { title: shortened(text, 2000) } : "",
    shortened(text, LONGEST_CELL),
  );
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
  if (!records?.length) {
    panel.onscroll = panel.onpointerenter = null;
    const note = records ? "No records were written." : "The table follows the next good run.";
    refill(panel, element("p", "empty", note));
    return;
  }
  const rows = records.map((record) => new Map(leavesOf(record).map(({ path, json }) => [path, json])));
  const paths = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  const columns = paths.slice(0, MOST_COLUMNS);
  const caption = captionOf(outcome, paths.length);

  // Rows are drawn as they come into view, as laying out all would be felt in typing.
  function draw(): void {
    const head = ["#", ...columns].map((path) => element("th", { scope: "col" }, path.replaceAll("`", "")));
    const body = rows
      .slice(0, Math.ceil((panel.scrollTop + panel.clientHeight) / ROW) + 2)
      .map((row, index) =>
        element(
          "tr",
          "",
          element("th", { scope: "row" }, `${index + 1}`),
          ...columns.map((path) => cell(row.get(path))),
        ),
      );
    const parts = [element("thead", "", element("tr", "", ...head)), element("tbody", "", ...body)];
    refill(
      panel,
      caption && element("p", "note", caption),
      element("table", { ariaLabel: "Output records" }, ...parts),
    );
  }
  draw();
  panel.onscroll = draw;
  // The pane may have been made taller.
  panel.onpointerenter = draw;
}
