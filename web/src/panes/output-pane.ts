import { Editor } from "../editor/editor.ts";
import { CATALOG } from "../editor/slots.ts";
import type { Outcome, Preview } from "../engine/preview.ts";
import type { Problem } from "../engine/problems.ts";
import { byId, element, refill } from "../ui/dom.ts";
import { fillFormats, showMappedFormat } from "../ui/selects.ts";
import { Tabs } from "../ui/tabs.ts";
import { copyOnClick, offerDownload } from "../ui/transfer.ts";
import { showTable } from "../views/table.ts";
import { extensionOf } from "../work/formats.ts";
import type { Workspace } from "../work/workspace.ts";

export interface OutputListener {
  onViewChange(): void;
  onReveal(problem: Problem): void;
}

export class OutputPane {
  readonly #workspace: Workspace;
  readonly #listener: OutputListener;
  readonly #format = byId<HTMLSelectElement>("output-format");
  readonly #editor = new Editor(byId("output"), { label: "Output text" });
  readonly #tabs: Tabs<"Text" | "Table">;
  #outcome: Outcome | undefined;

  constructor(workspace: Workspace, listener: OutputListener) {
    this.#workspace = workspace;
    this.#listener = listener;
    this.#tabs = new Tabs(
      byId("output-tabs"),
      [
        ["Text", byId("output")],
        ["Table", byId("table")],
      ],
      () => {
        this.#showOutcome();
        listener.onViewChange();
      },
    );
    byId("table").tabIndex = 0;
    fillFormats(this.#format, CATALOG.outputs);
    this.#format.addEventListener("change", () => workspace.edit({ outputFormat: this.#format.value }));
    copyOnClick(byId("copy-output"), () => this.#outcome?.text ?? "");
    const link = element("a", "");
    byId("save-output").addEventListener("click", () => {
      const { text = "", format = "" } = this.#outcome ?? {};
      offerDownload(link, `output.${extensionOf(format)}`, new Blob([text]));
      link.click();
    });
  }

  get showsTable(): boolean {
    return this.#tabs.selected === "Table";
  }

  showWork(): void {
    this.#format.value = this.#workspace.work.outputFormat;
  }

  showBusy(): void {
    byId("time").textContent = "Running…";
  }

  showPreview({ outline, outcome, problems }: Preview): void {
    if (outline) showMappedFormat(this.#format, outline.outputFormat);
    byId("output-pane").classList.toggle("stale", !outcome);
    byId("counts").hidden = !outcome;
    const stale = byId("stale");
    stale.hidden = Boolean(outcome);
    if (outcome) {
      this.#outcome = outcome;
      this.#showCounts(outcome);
      this.#showOutcome();
      return;
    }
    const error = problems.find(({ kind }) => kind === "error") ?? problems[0];
    stale.textContent = [`${error.message}.`, error.hint].filter(Boolean).join(" ");
    stale.title = stale.textContent;
    stale.onclick = () => this.#listener.onReveal(error);
    byId("time").textContent = this.#outcome ? "Last good output" : "";
  }

  #showCounts({ counts, ms, status }: Outcome): void {
    const parts = Object.entries(counts).map(([name, count]) =>
      element("span", count > 0 ? name : "none", element("b", "", count.toLocaleString("en")), ` ${name} `),
    );
    refill(byId("counts"), ...parts, status !== undefined && element("span", "status", `Status: ${status}`));
    byId("time").textContent = `${ms.toFixed(1)} ms`;
  }

  #showOutcome(): void {
    if (!this.#outcome) return;
    if (this.showsTable) {
      showTable(byId("table"), this.#outcome);
    } else {
      this.#editor.setText(this.#outcome.text);
      this.#editor.setFormat(this.#outcome.format);
    }
  }
}
