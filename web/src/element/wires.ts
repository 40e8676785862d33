// The lines between the trees. Each tree scrolls by itself, and its rows are of one height.
import { render, svg } from "lit";
import type { Field } from "../records/tree.ts";

export interface Wire {
  source: string;
  target: string;
  kind: "" | "kept" | "doubtful";
  isSelected: boolean;
}

export interface Column {
  tree: HTMLElement;
  all: Field[];
  shown: Field[];
  folded: Set<string>;
}

/** How far down each field's row is. One inside a folded field takes that field's. */
function heightsOf({ tree, all, shown, folded }: Column): Map<string | undefined, number> {
  const row = tree.querySelector(".row")?.getBoundingClientRect().height ?? 0;
  const heights = new Map(
    shown.map(({ key }, index) => [key as string | undefined, (index + 0.5) * row - tree.scrollTop]),
  );
  const hidden = new Set<string | undefined>();
  for (const { key, parent = "" } of all) {
    if (!heights.has(parent) || !(folded.has(parent) || hidden.has(parent))) continue;
    hidden.add(key);
    heights.set(key, heights.get(parent) as number);
  }
  return heights;
}

export function drawWires(drawing: SVGElement, wires: Wire[], sources: Column, targets: Column): void {
  const [left, right] = [heightsOf(sources), heightsOf(targets)];
  const { width, height } = drawing.getBoundingClientRect();
  const isInView = (y: number) => y > 0 && y < height;
  const lines = wires.map(({ source, target, kind, isSelected }) => {
    const [from, to] = [left.get(source), right.get(target)];
    if (from === undefined || to === undefined) return undefined;
    const isWhole = isInView(from) && isInView(to);
    const line = (d: string) =>
      svg`<path d=${d} class="${kind} ${isSelected ? "selected" : ""}" data-source=${source} data-target=${target} />`;
    if (isWhole || isSelected)
      return line(`M0 ${from}C${width / 2} ${from} ${width / 2} ${to} ${width} ${to}`);
    // Among hundreds of fields, lines to rows that are out of view would hide the rest.
    if (isInView(from)) return line(`M0 ${from}q8 0 10 ${Math.sign(to - from) * 7}`);
    return isInView(to) ? line(`M${width} ${to}q-8 0 -10 ${Math.sign(from - to) * 7}`) : undefined;
  });
  render(lines.filter(Boolean), drawing);
}
