import type { Output } from "../engine/preview.ts";
import { typeOfJson } from "../records/leaves.ts";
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

export function showTable(panel: HTMLElement, output: Output | undefined): void {
  const { table = { reason: "The table follows the next good run." }, written = 0 } = output ?? {};
  if ("reason" in table || table.rows.length === 0) {
    panel.onscroll = panel.onpointerenter = null;
    refill(panel, element("p", "empty", "reason" in table ? table.reason : "No records were written."));
    return;
  }
  const { rows } = table;
  const columns = table.columns.slice(0, MOST_COLUMNS);
  const caption = [
    written > rows.length && `The first ${rows.length} of ${counted(written, "record")}.`,
    table.columns.length > MOST_COLUMNS && `The first ${MOST_COLUMNS} of ${table.columns.length} fields.`,
  ]
    .filter(Boolean)
    .join(" ");

  // Rows are drawn as they come into view, as laying out all would be felt in typing.
  function draw(): void {
    const head = ["#", ...columns].map((name) => element("th", { scope: "col" }, name));
    const body = rows
      .slice(0, Math.ceil((panel.scrollTop + panel.clientHeight) / ROW) + 2)
      .map((row, index) =>
        element(
          "tr",
          "",
          element("th", { scope: "row" }, `${index + 1}`),
          ...columns.map((_, at) => cell(row[at])),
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
