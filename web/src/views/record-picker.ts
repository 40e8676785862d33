import type { Outcome } from "../engine/preview.ts";
import { byId, element, fill, moveWithArrows } from "../ui/dom.ts";

/** Records are traced this many at a time. */
const PAGE = 50;

export class RecordPicker {
  readonly #number = byId<HTMLInputElement>("record");
  readonly #strip = byId("record-strip");
  readonly #onPick: (isTraced: boolean) => void;
  #outcome: Outcome | undefined;
  /** What the strip shows, so that typing which changes no record's fate leaves it alone. */
  #drawn = "";
  record = 1;

  constructor(onPick: (isTraced: boolean) => void) {
    this.#onPick = onPick;
    moveWithArrows(this.#strip, (button) => button.click());
    this.#number.addEventListener("input", () => {
      if (this.#number.value && this.#number.validity.valid) this.pick(this.#number.valueAsNumber);
    });
    this.#number.addEventListener("blur", () => this.#mark());
  }

  get traced(): [number, number] {
    const last = Math.ceil(this.record / PAGE) * PAGE;
    return [last - PAGE + 1, last];
  }

  pick(record: number): void {
    this.record = record;
    this.#mark()?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.#onPick(this.#outcome?.trace.some((each) => each.record === record) ?? false);
  }

  focus(): void {
    this.#number.focus();
  }

  show(outcome: Outcome | undefined): void {
    this.#outcome = outcome;
    const read = outcome?.counts.read ?? 0;
    this.#number.max = String(Math.max(read, 1));
    byId("record-count").textContent = `of ${read.toLocaleString("en")}`;
    const fates = outcome?.trace.map(({ record, fate }) => [record, fate] as const) ?? [];
    if (String(fates) !== this.#drawn) {
      this.#drawn = String(fates);
      const buttons = fates.map(([record, end]) => {
        const title = `Record ${record}, ${end}`;
        const onclick = () => this.pick(record);
        return element(
          "button",
          { type: "button", className: end, title, ariaLabel: title, onclick },
          `${record}`,
        );
      });
      fill(this.#strip, ...buttons);
    }
    if (this.record > Math.max(read, 1)) this.pick(1);
    else this.#mark();
  }

  #mark(): HTMLElement | undefined {
    this.#number.value = String(this.record);
    let picked: HTMLElement | undefined;
    for (const button of this.#strip.querySelectorAll("button")) {
      const isPicked = button.textContent === String(this.record);
      button.setAttribute("aria-pressed", String(isPicked));
      button.tabIndex = isPicked ? 0 : -1;
      if (isPicked) picked = button;
    }
    return picked;
  }
}
