import { parseWork, type Work } from "./work.ts";

const WORK_KEY = "fieldwright.work.v1";
const PAUSE_MS = 400;

export function savedWork(): Work | undefined {
  try {
    return parseWork(localStorage.getItem(WORK_KEY) ?? "");
  } catch {
    return undefined;
  }
}

/** Gives a function that saves the work at the next pause in typing, or when the page is left. */
export function autosave(onFailure: (message: string) => void): (work: Work) => void {
  let unsaved: Work | undefined;
  let timer = 0;
  let failing = false;

  function flush(): void {
    if (!unsaved) return;
    try {
      localStorage.setItem(WORK_KEY, JSON.stringify(unsaved));
      failing = false;
    } catch {
      if (!failing)
        onFailure("This work will not survive a reload: the browser's storage is full or blocked.");
      failing = true;
    }
    unsaved = undefined;
  }

  addEventListener("pagehide", flush);
  return (work) => {
    unsaved = work;
    clearTimeout(timer);
    timer = setTimeout(flush, PAUSE_MS);
  };
}
