import { notify, withdrawUndo } from "../ui/notice.ts";
import { autosave } from "./storage.ts";
import { EMPTY_WORK, type Work } from "./work.ts";

export interface WorkspaceListener {
  /** The work has been replaced, so the editors no longer show it. */
  onReplace(): void;
  onChange(): void;
}

/** Editors hold their text with `\n`, and places in a text must count the same. */
const asEdited = (text: string) => text.replace(/\r\n?/g, "\n");

/** Holds the work, and saves it once the user has changed it. */
export class Workspace {
  readonly #listener: WorkspaceListener;
  readonly #save = autosave(notify);
  work = EMPTY_WORK;
  /** The large file of which the input is the start. */
  file: File | undefined;

  constructor(listener: WorkspaceListener) {
    this.#listener = listener;
  }

  /** Shows work without saving it, so that merely opening a link costs the user nothing of their own. */
  open(work: Work, file?: File): void {
    const { mapping, tables, variables } = work;
    this.work = {
      ...work,
      mapping: asEdited(mapping),
      tables: asEdited(tables),
      variables: asEdited(variables),
    };
    this.file = file;
    this.#listener.onReplace();
    this.#listener.onChange();
  }

  /** With a notice that can undo it. */
  replace(work: Work, message: string, file?: File): void {
    const earlier = [this.work, this.file] as const;
    this.open(work, file);
    this.#keep();
    notify(message, () => {
      this.open(...earlier);
      this.#keep();
    });
  }

  edit(change: Partial<Work>): void {
    this.work = { ...this.work, ...change };
    // Undoing a replacement now would take this edit with it.
    withdrawUndo();
    this.#keep();
    this.#listener.onChange();
  }

  #keep(): void {
    this.#save(this.work);
    // A reload must bring back this work, and not the link that it began as.
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  }
}
