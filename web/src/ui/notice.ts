import { byId, element, fill } from "./dom.ts";

const SHOWN_MS = 10_000;
let timer = 0;
let offersUndo = false;

function dismissNotice(): void {
  offersUndo = false;
  fill(byId("notice"));
}

export function withdrawUndo(): void {
  if (offersUndo) dismissNotice();
}

export function notify(message: string, undo?: () => void): void {
  const button = (label: string, act?: () => void) =>
    element(
      "button",
      {
        type: "button",
        onclick() {
          dismissNotice();
          act?.();
        },
      },
      label,
    );
  fill(byId("notice"), element("span", "", message), undo && button("Undo", undo), button("Dismiss"));
  offersUndo = undo !== undefined;
  clearTimeout(timer);
  timer = setTimeout(dismissNotice, SHOWN_MS);
}
