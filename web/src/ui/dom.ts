// Users' text reaches the page only through these, as text nodes and properties; never as markup.

export type Child = Node | string | false | undefined;

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/**
 * As `fill`, but it keeps the nodes that would look the same, with their new `onclick`. Most of a view is
 * unchanged by a keystroke, and laying it out again would cost more than the run.
 */
export function refill(parent: Element, ...children: Child[]): void {
  patch(parent, element("div", "", ...children));
}

function patch(shown: Element, wanted: Element): void {
  const [olds, news] = [[...shown.childNodes], [...wanted.childNodes]];
  for (const extra of olds.slice(news.length)) extra.remove();
  for (const [index, node] of news.entries()) {
    const old = olds[index];
    if (!old) {
      shown.append(node);
    } else if (!old.cloneNode().isEqualNode(node.cloneNode())) {
      old.replaceWith(node);
    } else if (old instanceof HTMLElement && node instanceof HTMLElement) {
      old.onclick = node.onclick;
      patch(old, node);
    }
  }
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">> | string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (typeof properties !== "string") Object.assign(made, properties);
  else if (properties) made.className = properties;
  fill(made, ...children);
  return made;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function shortened(text: string, most = 300): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

/** Arrow keys, Home and End move among a group's buttons, so that the group is one stop for Tab. */
export function moveWithArrows(group: HTMLElement, arrive: (button: HTMLButtonElement) => void): void {
  group.addEventListener("keydown", (event) => {
    const buttons = [...group.querySelectorAll("button")];
    const at = buttons.indexOf(event.target as HTMLButtonElement);
    const moves: Record<string, number | undefined> = {
      ArrowLeft: at - 1,
      ArrowUp: at - 1,
      ArrowRight: at + 1,
      ArrowDown: at + 1,
      Home: 0,
      End: -1,
    };
    const to = moves[event.key];
    const next = to === undefined ? undefined : buttons.at(to % buttons.length);
    if (!next) return;
    event.preventDefault();
    next.focus();
    arrive(next);
  });
}
