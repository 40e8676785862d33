import type { Outcome, Preview } from "../engine/preview.ts";
import type { Problem } from "../engine/problems.ts";
import { byId } from "../ui/dom.ts";
import { Tabs } from "../ui/tabs.ts";
import { FieldMap } from "../views/field-map.ts";
import { showProblems } from "../views/problems.ts";
import { RecordPicker } from "../views/record-picker.ts";
import { showSteps } from "../views/steps.ts";

export interface InspectorListener {
  /** Records are wanted that have not been traced. */
  onTraceChange(): void;
  onRevealInput(problem: Problem): void;
  onRevealPlace(place: NonNullable<Problem["place"]>): void;
}

/** Only the open tab is drawn, as this happens on every keystroke. */
export class InspectorPane {
  readonly #listener: InspectorListener;
  readonly #tabs = new Tabs<"Steps" | "Field map" | "Problems">(
    byId("inspector-tabs"),
    [
      ["Steps", byId("steps")],
      ["Field map", byId("field-map")],
      ["Problems", byId("problems")],
    ],
    () => this.#draw(),
  );
  readonly #changesOnly = byId<HTMLInputElement>("changes-only");
  readonly #fieldMap = new FieldMap((range) => this.#listener.onRevealPlace({ ...range, text: "mapping" }));
  readonly picker: RecordPicker;
  #preview: Preview = { problems: [] };
  /** Of the last run that had one. */
  outcome: Outcome | undefined;

  constructor(listener: InspectorListener) {
    this.#listener = listener;
    this.picker = new RecordPicker((isTraced) => (isTraced ? this.#draw() : listener.onTraceChange()));
    this.#changesOnly.addEventListener("change", () => this.#draw());
  }

  showPreview(preview: Preview): void {
    const { problems, outcome } = preview;
    this.#preview = preview;
    this.outcome = outcome ?? this.outcome;
    byId("inspector-pane").classList.toggle("stale", !outcome);
    const countOf = (kind: Problem["kind"]) => problems.filter((problem) => problem.kind === kind).length;
    const errors = countOf("error") + (outcome?.counts.rejected ?? countOf("reject"));
    const count = errors + countOf("warning");
    if (count > 0)
      this.#tabs.setBadge("Problems", count.toLocaleString("en"), errors > 0 ? "error" : "warning");
    else this.#tabs.setBadge("Problems", countOf("log") > 0 ? "log" : "");
    if (outcome) this.picker.show(outcome);
    if (outcome || this.#tabs.selected === "Problems") this.#draw();
  }

  #draw(): void {
    const { outcome, picker } = this;
    const { onRevealInput, onRevealPlace } = this.#listener;
    if (this.#tabs.selected === "Problems") {
      const onTrace = (record: number) => {
        this.#tabs.select("Steps");
        picker.pick(record);
        picker.focus();
      };
      showProblems(byId("problems"), this.#preview, { onRevealInput, onRevealPlace, onTrace });
    } else if (outcome && this.#tabs.selected === "Steps") {
      showSteps(byId("step-list"), outcome, picker.record, {
        changesOnly: this.#changesOnly.checked,
        onReveal: (range) => onRevealPlace({ ...range, text: "mapping" }),
      });
    } else if (outcome) {
      this.#fieldMap.show(outcome);
    }
  }
}
