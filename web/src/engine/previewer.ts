import type { Preview, PreviewRequest } from "./preview.ts";

/** A run that takes longer is shown as busy, and is given up for a newer request. */
const PATIENCE_MS = 1500;

export interface PreviewListener {
  onPreview(preview: Preview): void;
  onSlow(): void;
}

/** Runs one request at a time in a worker. Only the answer to the newest request is passed on. */
export class Previewer {
  readonly #listener: PreviewListener;
  #worker: Worker | undefined;
  #waiting: PreviewRequest | undefined;
  #state: "idle" | "running" | "slow" = "idle";
  /** A worker that has yet to answer may only be loading, and a new one would be no quicker. */
  #hasAnswered = false;
  #timer = 0;

  constructor(listener: PreviewListener) {
    this.#listener = listener;
  }

  request(request: PreviewRequest): void {
    this.#waiting = request;
    if (this.#state === "slow" && this.#hasAnswered) this.#stopWorker();
    if (this.#state === "idle") this.#send();
  }

  #send(): void {
    this.#worker ??= this.#startWorker();
    this.#worker.postMessage(this.#waiting);
    this.#waiting = undefined;
    this.#state = "running";
    this.#timer = setTimeout(() => {
      this.#state = "slow";
      this.#listener.onSlow();
      if (this.#waiting) this.request(this.#waiting);
    }, PATIENCE_MS);
  }

  #receive(preview: Preview): void {
    clearTimeout(this.#timer);
    this.#state = "idle";
    if (this.#waiting) this.#send();
    else this.#listener.onPreview(preview);
  }

  #startWorker(): Worker {
    const worker = new Worker(new URL("./preview.worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Preview>) => {
      this.#hasAnswered = true;
      this.#receive(data);
    };
    worker.onerror = ({ message = "its script did not load" }) => {
      this.#stopWorker();
      const problem = { kind: "error", code: "failed", message: `the engine stopped: ${message}` } as const;
      this.#receive({ problems: [problem] });
    };
    return worker;
  }

  #stopWorker(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#state = "idle";
  }
}
