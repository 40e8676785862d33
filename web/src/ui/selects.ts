import { formatLabel } from "../work/formats.ts";
import { EXAMPLES, type Example } from "../work/gallery.ts";
import { element, fill } from "./dom.ts";

/** Its empty value stands for the mapping's own format. */
export function fillFormats(select: HTMLSelectElement, formats: { name: string }[]): void {
  const options = formats.map(({ name }) => new Option(formatLabel(name), name));
  fill(select, new Option("Auto", ""), ...options);
}

export function showMappedFormat(select: HTMLSelectElement, format: string): void {
  const label = select.value ? "Auto" : `Auto: ${formatLabel(format)}`;
  if (select.options[0].text !== label) select.options[0].text = label;
}

export function fillGallery(select: HTMLSelectElement, onPick: (example: Example) => void): void {
  const groups = [...new Set(EXAMPLES.map(({ group }) => group))].map((label) => {
    const members = EXAMPLES.filter(({ group }) => group === label);
    return element("optgroup", { label }, ...members.map(({ id, title }) => new Option(title, id)));
  });
  fill(select, element("option", { value: "", disabled: true }, "Examples…"), ...groups);
  select.addEventListener("change", () => onPick(EXAMPLES.find(({ id }) => id === select.value) as Example));
}
