import { html, nothing, type TemplateResult } from "lit";
import type { Cell, ResultRow, Results } from "../picture/picture.ts";
import { counted, shortened } from "../ui/dom.ts";

export interface ResultsView {
  badOnly: boolean;
  /** The key of the selected target. */
  selected: string | undefined;
  most: number;
  onSelect(target: string): void;
  onMore(): void;
}

/** More columns are slow to lay out and no use to read; the selected and the bad ones are always there. */
const MOST_COLUMNS = 40;

const faultsOf = (faults: string[]) => faults.map((fault) => html`<span class="fault">${fault}</span>`);

function cell({ text, faults }: Cell): TemplateResult {
  return html`<td class=${faults.length > 0 ? "bad" : ""}>${shortened(text, 60)}${faultsOf(faults)}</td>`;
}

export function resultsTable({ columns, rows }: Results, view: ResultsView): TemplateResult {
  const wanted = rows.filter(({ isRejected }) => isRejected || !view.badOnly);
  const shown = wanted.slice(0, view.most);
  const places = [...columns.keys()].filter(
    (at) =>
      at < MOST_COLUMNS ||
      columns[at] === view.selected ||
      shown.some(({ cells }) => cells[at].faults.length > 0),
  );
  const line = ({
    record,
    cells,
    isRejected,
    faults,
  }: ResultRow) => html`<tr class=${isRejected ? "rejected" : ""}>
      <th scope="row">${record}</th>
      ${places.map((at) => cell(cells[at]))}
    </tr>
    ${faults.length > 0 ? html`<tr class="rejected"><td></td><td class="bad" colspan=${places.length || 1}>${faultsOf(faults)}</td></tr>` : nothing}`;
  const heading = (key: string) =>
    html`<th scope="col" class=${key === view.selected ? "selected" : ""}>
      <button type="button" class="link" tabindex="-1" @click=${() => view.onSelect(key)}>${key.replaceAll("`", "")}</button>
    </th>`;
  return html`<div class="table" tabindex="0" role="group" aria-label="Results">
    <table>
      <thead><tr><th scope="col">Row</th>${places.map((at) => heading(columns[at]))}</tr></thead>
      <tbody>${shown.map(line)}</tbody>
    </table>
    <p class="note">
      ${places.length < columns.length ? `${places.length} of ${counted(columns.length, "field")}; select another to see it.` : ""}
      ${wanted.length > shown.length ? html`<button type="button" class="link" @click=${view.onMore}>Show more rows</button>` : nothing}
    </p>
  </div>`;
}
