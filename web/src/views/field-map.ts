// Input fields on the left, output fields on the right, and a line for each dependency.
import type { Outcome } from "../engine/preview.ts";
import { type FieldGraph, fieldGraph, type InputField, WHOLE_RECORD } from "../records/field-graph.ts";
import { type Fields, fieldsOf, recordsAfter, samplesAt } from "../records/fields.ts";
import type { Range } from "../source.ts";
import { byId, type Child, element, fill, moveWithArrows, shortened } from "../ui/dom.ts";

type Side = "input" | "output";

/** In pixels. With rows of one height, the lines need no measuring. */
const ROW = 26;
const MOST_SAMPLES = 3;

const USES: Record<InputField["use"], { tag?: string; text: string }> = {
  mapped: { text: "It is read as a part of the whole record." },
  consulted: { tag: "condition", text: "It steers the run, but no output field comes from it." },
  unused: { tag: "unused", text: "The mapping does not use it." },
  absent: { tag: "not in sample", text: "The mapping reads it, but the sample does not have it." },
};

function svg(tag: string, attributes: Record<string, string | number>): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

function linesOf({ inputs, outputs }: FieldGraph): SVGElement {
  const height = ROW * Math.max(inputs.length, outputs.length, 1);
  const drawing = svg("svg", {
    viewBox: `0 0 100 ${height}`,
    height,
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  });
  const rows = new Map(inputs.map(({ path }, row) => [path, row]));
  for (const [row, { path, sources, index }] of outputs.entries()) {
    for (const source of sources) {
      const [from, to] = [rows.get(source) ?? 0, row].map((each) => (each + 0.5) * ROW);
      const d = `M0 ${from}C50 ${from} 50 ${to} 100 ${to}`;
      drawing.append(
        svg("path", {
          d,
          "data-input": source,
          "data-output": path,
          class: index === undefined ? "kept" : "",
        }),
      );
    }
  }
  return drawing;
}

function term(name: string, ...description: Child[]): Child[] {
  return [element("dt", "", name), element("dd", "", ...description)];
}

export class FieldMap {
  readonly #panel = byId("field-graph");
  readonly #onReveal: (range: Range) => void;
  #outcome!: Outcome;
  #graph!: FieldGraph;
  #samples!: Record<Side, Fields>;
  #selected: { side: Side; path: string } | undefined;
  /** What the panel shows, so that typing which changes no dependency leaves it alone. */
  #drawn = "";

  constructor(onReveal: (range: Range) => void) {
    this.#onReveal = onReveal;
    this.#panel.style.setProperty("--row", `${ROW}px`);
  }

  show(outcome: Outcome): void {
    const { lineage, trace, steps } = outcome;
    const [input, output] = [0, steps.length].map((count) => fieldsOf(recordsAfter(trace, count)));
    this.#outcome = outcome;
    this.#samples = { input, output };
    this.#graph = fieldGraph(lineage, input, output);
    const drawing = JSON.stringify(this.#graph);
    if (drawing !== this.#drawn) this.#draw(this.#graph);
    this.#drawn = drawing;
    this.#showSelection();
  }

  #draw(graph: FieldGraph): void {
    const unused = graph.inputs.filter(({ use }) => use === "unused").length;
    const inputs = graph.inputs.map(({ path, use }) => this.#button("input", path, use, USES[use].tag));
    const outputs = graph.outputs.map(({ path }) => this.#button("output", path, ""));
    const column = (name: string, buttons: HTMLElement[]) => {
      const made = element("div", {
        className: "column",
        role: "toolbar",
        ariaLabel: name,
        ariaOrientation: "vertical",
      });
      made.append(...buttons);
      if (buttons[0]) buttons[0].tabIndex = 0;
      moveWithArrows(made, (button) => button.click());
      return made;
    };
    fill(
      this.#panel,
      element("h3", "", "Input fields", unused > 0 && element("span", "tag unused", `${unused} unused`)),
      element("span", ""),
      element("h3", "", "Output fields"),
      column("Input fields", inputs),
      linesOf(graph),
      column("Output fields", outputs),
    );
  }

  #button(side: Side, path: string, className: string, tag?: string): HTMLElement {
    const label = path === WHOLE_RECORD ? "$ (the whole record)" : path;
    const onclick = () => {
      const isSelected = this.#selected?.side === side && this.#selected.path === path;
      this.#selected = isSelected ? undefined : { side, path };
      this.#showSelection();
    };
    const button = element(
      "button",
      { type: "button", className, title: path, tabIndex: -1, onclick },
      element("span", "path", element("bdi", "", label)),
      tag && element("span", `tag ${className}`, tag),
    );
    Object.assign(button.dataset, { side, path });
    return button;
  }

  #showSelection(): void {
    const { inputs, outputs } = this.#graph;
    const { side, path } = this.#selected ?? {};
    const exists = (side === "input" ? inputs : outputs).some((field) => field.path === path);
    const linked = new Set<string | undefined>();
    for (const line of this.#panel.querySelectorAll("path")) {
      const isLinked = side !== undefined && line.dataset[side] === path;
      line.classList.toggle("linked", isLinked);
      if (isLinked) linked.add(line.dataset[side === "input" ? "output" : "input"]);
    }
    for (const button of this.#panel.querySelectorAll("button")) {
      const { dataset } = button;
      button.setAttribute("aria-pressed", String(dataset.side === side && dataset.path === path));
      button.classList.toggle("linked", dataset.side !== side && linked.has(dataset.path));
    }
    this.#panel.classList.toggle("has-selection", exists);
    fill(
      byId("field-detail"),
      side && path && exists
        ? element("dl", "", ...this.#details(side, path, [...linked].join(", ")))
        : element("p", "note", "Select a field to see its expression and a sample value."),
    );
  }

  #details(side: Side, path: string, linked: string): Child[] {
    const samples = samplesAt(this.#samples[side], path);
    const values = samples
      .slice(0, MOST_SAMPLES)
      .map(([each, json]) => (samples.length > 1 ? `${each}: ${json}` : json));
    const sample =
      samples.length > 0 ? term("Sample", element("code", "", shortened(values.join(", ")))) : [];
    const named = term("Field", element("code", "", path));
    if (side === "input") {
      const { use } = this.#graph.inputs.find((field) => field.path === path) as InputField;
      const note = linked && use === "mapped" ? [] : term("Use", USES[use].text);
      return [...named, ...sample, ...(linked ? term("Goes to", element("code", "", linked)) : []), ...note];
    }
    const { index = -1 } = this.#graph.outputs.find((field) => field.path === path) ?? {};
    const expression = this.#outcome.lineage.fields[index]?.expression;
    const range = this.#outcome.fieldRanges[index];
    const how = index < 0 ? "None: no step names it." : "None: a step's options make it.";
    const onclick = () => range && this.#onReveal(range);
    const link =
      range && element("button", { type: "button", className: "link", onclick }, "Show in the mapping");
    return [
      ...named,
      ...term("Expression", expression ? element("code", "", expression) : how, " ", link),
      ...sample,
      ...term("From", linked ? element("code", "", linked) : "No input field"),
    ];
  }
}
