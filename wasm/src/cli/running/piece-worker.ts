import { debuglog } from "node:util";
import { Worker } from "node:worker_threads";
import type { WorkerData } from "../worker.ts";
import type { MappedPiece, Piece } from "./pieces.ts";

/**
 * An `awaited` thread takes pieces from the first, and the run waits for them. An `early` one takes them once it is
 * ready. So does a `late` one, but it starts only if the run lasts, as starting slows the main thread for a while.
 */
export type ThreadStart = "awaited" | "early" | "late";

const LATE_MS = 250;

const debug = debuglog("fieldwright");

/** A further thread. It takes as long to start as a mapping does to compile, so it is told of that afterwards. */
export class PieceWorker {
  #thread: Worker | undefined;
  #timer: NodeJS.Timeout | undefined;
  #state: "starting" | "ready" | "ended";
  /** For the pieces that it has been given, in their order. */
  readonly #answers: ((mapped?: MappedPiece) => void)[] = [];

  constructor(start: ThreadStart) {
    this.#state = start === "awaited" ? "ready" : "starting";
    // The mapping may yet have mistakes, and the process must then end.
    if (start !== "late") this.#start().unref();
  }

  get isStarting(): boolean {
    return this.#state === "starting";
  }

  /** How many pieces it has yet to answer; infinite if it takes none. */
  get load(): number {
    return this.#state === "ready" ? this.#answers.length : Number.POSITIVE_INFINITY;
  }

  setUp(data: WorkerData): void {
    this.#thread?.ref();
    if (this.#thread) this.#thread.postMessage(data);
    else this.#timer = setTimeout(() => this.#start().postMessage(data), LATE_MS);
  }

  /** Undefined if the piece is left to the main run, as it is if the thread fails. */
  map(piece: Piece): Promise<MappedPiece | undefined> {
    this.#thread?.postMessage(piece, piece.spareBuffers);
    return new Promise((answer) => this.#answers.push(answer));
  }

  close(): void {
    clearTimeout(this.#timer);
    void this.#thread?.terminate();
  }

  #start(): Worker {
    const thread = new Worker(new URL("./worker.js", import.meta.url));
    thread.once("message", () => {
      this.#state = "ready";
      thread.on("message", (mapped?: MappedPiece) => this.#answers.shift()?.(mapped));
    });
    thread.on("error", (error) => debug("a worker failed: %s", error));
    thread.on("exit", () => {
      this.#state = "ended";
      for (const answer of this.#answers.splice(0)) answer();
    });
    this.#thread = thread;
    return thread;
  }
}
