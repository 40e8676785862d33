import type { Preview, PreviewRequest } from "./preview.ts";
import { engine, stopEngine } from "./remote.ts";

/** A run that takes longer is shown as busy, and is given up for a newer request. */
const PATIENCE_MS = 1500;

export interface PreviewListener {
  onPreview(preview: Preview): void;
  onSlow(): void;
}

/** Runs one request at a time. Only the answer to the newest request is passed on. */
export class Previewer {
  readonly #listener: PreviewListener;
  #waiting: PreviewRequest | undefined;
  #state: "idle" | "running" | "slow" = "idle";
  /** A worker that has yet to answer may only be loading, and a new one would be no quicker. */
  #hasAnswered = false;
  /** The preview of the work as it now stands, once that is ready. */
  current: Promise<Preview> = Promise.resolve({ problems: [] });

  constructor(listener: PreviewListener) {
    this.#listener = listener;
  }

  request(request: PreviewRequest): void {
    this.#waiting = request;
    if (this.#state === "idle") this.current = this.#runAll();
    else if (this.#state === "slow") this.#giveUp();
  }

  #giveUp(): void {
    if (this.#waiting && this.#hasAnswered) stopEngine("The run was given up for a newer one.");
  }

  async #runAll(): Promise<Preview> {
    let preview: Preview;
    do {
      const request = this.#waiting as PreviewRequest;
      this.#waiting = undefined;
      this.#state = "running";
      const timer = setTimeout(() => {
        this.#state = "slow";
        this.#listener.onSlow();
        this.#giveUp();
      }, PATIENCE_MS);
      const failed = ({ message }: Error): Preview => ({
        problems: [{ kind: "error", code: "failed", message }],
      });
      preview = await engine.preview(request).catch(failed);
      this.#hasAnswered = true;
      clearTimeout(timer);
    } while (this.#waiting);
    this.#state = "idle";
    this.#listener.onPreview(preview);
    return preview;
  }
}
