import { element, fill, moveWithArrows } from "./dom.ts";

export class Tabs<Name extends string = string> {
  readonly #list: HTMLElement;
  readonly #onSelect: (name: Name) => void;
  #tabs = new Map<Name, { button: HTMLButtonElement; badge: HTMLElement; panel: HTMLElement }>();
  selected!: Name;

  /** `onSelect` is not called for the tab that is selected at first. */
  constructor(list: HTMLElement, panels: [Name, HTMLElement][], onSelect: (name: Name) => void = () => {}) {
    this.#list = list;
    this.#onSelect = onSelect;
    moveWithArrows(list, (button) => button.click());
    this.setPanels(panels);
  }

  /** Tabs may share a panel. */
  setPanels(panels: [Name, HTMLElement][]): void {
    this.#tabs = new Map(
      panels.map(([name, panel]) => {
        const badge = element("span", "badge");
        const onclick = () => this.select(name);
        const button = element("button", { type: "button", role: "tab", onclick }, name, badge);
        button.setAttribute("aria-controls", panel.id);
        return [name, { button, badge, panel }];
      }),
    );
    fill(this.#list, ...[...this.#tabs.values()].map(({ button }) => button));
    this.#list.hidden = panels.length === 0;
    if (panels.length > 0) this.#mark(this.#tabs.has(this.selected) ? this.selected : panels[0][0]);
  }

  select(name: Name): void {
    this.#mark(name);
    this.#onSelect(name);
  }

  setBadge(name: Name, text: string, kind = ""): void {
    const badge = this.#tabs.get(name)?.badge;
    if (badge) Object.assign(badge, { textContent: text, className: `badge ${kind}` });
  }

  #mark(name: Name): void {
    this.selected = name;
    const shown = this.#tabs.get(name)?.panel;
    for (const [each, { button, panel }] of this.#tabs) {
      button.setAttribute("aria-selected", String(each === name));
      button.tabIndex = each === name ? 0 : -1;
      panel.hidden = panel !== shown;
    }
    shown?.setAttribute("role", "tabpanel");
    shown?.setAttribute("aria-label", `${name} tab`);
  }
}
