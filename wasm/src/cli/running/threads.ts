// --jobs. Pieces are mapped ahead on every thread, and the main run takes them in order or maps them again itself.
import { fstatSync, readSync } from "node:fs";
import { debuglog } from "node:util";
import type { Job } from "../../bridge/job.ts";
import type { Plan } from "../../bridge/plan.ts";
import { currentLoader } from "../../loading/loader.ts";
import type { FileReader } from "../files/readers.ts";
import { listenForSignals } from "../files/signals.ts";
import { platform } from "../platform.ts";
import type { WorkerSetup } from "../worker.ts";
import type { PieceWorker } from "./piece-worker.ts";
import { type CutFile, lineEndAfter, type MappedPiece, mapPiece, type Piece } from "./pieces.ts";

/** The run whose output is written. */
export interface MainRun {
  plan: Plan;
  job: Job;
  /** Of the file that it is about to read, and that file's place among them. */
  reader: FileReader;
  index: number;
  /** Maps the file as far as `position`. False if the run or the file ended first. */
  mapUpTo(position: number): Promise<boolean>;
  deliver(outputs: Uint8Array[]): Promise<void>;
}

const KIB = 1024;
const SHORTEST_START = 2 * KIB;
const LONGEST_START = 1024 * KIB;
const PIECE_BYTES = 2048 * KIB;
/** So that a worker has its next piece while the main thread is busy. */
const PIECES_PER_WORKER = 3;
/** No more is mapped ahead while this much output, or this many pieces, wait to be written. */
const MOST_WAITING_BYTES = 32 * 1024 * KIB;
const MOST_WAITING_PIECES = 64;
const MOST_REFUSALS_IN_A_ROW = 6;

const debug = debuglog("fieldwright");

interface Task {
  piece: Piece;
  /** Absent for a piece of the main thread's. */
  settled?: Promise<void>;
  isSettled?: boolean;
  mapped?: MappedPiece;
}

async function mapHere(
  main: MainRun,
  { settings }: WorkerSetup,
  piece: Piece,
): Promise<MappedPiece | undefined> {
  const slices = mapPiece(main.plan, settings, piece);
  for (let slice = slices.next(); ; slice = slices.next()) {
    if (slice.done) return slice.value;
    await listenForSignals();
  }
}

/** Maps the file up to a first place where it can be cut, if there is one. */
async function mapStart(
  main: MainRun,
  setup: WorkerSetup,
  later: CutFile["later"],
): Promise<CutFile | undefined> {
  const { descriptor } = main.reader;
  for (let size = SHORTEST_START; size <= LONGEST_START; size = Math.ceil(size * 1.5)) {
    const startEnd = lineEndAfter(descriptor, Math.max(size, main.reader.position));
    if (startEnd === undefined || !(await main.mapUpTo(startEnd))) return undefined;
    // Some formats write their first record unlike the others, so it is best behind us.
    const { written, filtered } = main.job.counts;
    if (!later && written === 0 && filtered > 0 && size < LONGEST_START / 8) continue;
    const file = { descriptor, startEnd, later };
    if (await mapHere(main, setup, { ...file, from: startEnd, to: startEnd })) return file;
  }
  return undefined;
}

class Scheduler {
  readonly #main: MainRun;
  readonly #setup: WorkerSetup;
  readonly #workers: PieceWorker[];
  readonly #pieces: Iterator<Piece, void>;
  /** In the order of the file. */
  readonly #tasks: Task[] = [];
  /** The buffers of the pieces that have been written. */
  readonly #spareBuffers: ArrayBuffer[][] = [];

  constructor(main: MainRun, setup: WorkerSetup, workers: PieceWorker[], pieces: Iterator<Piece, void>) {
    this.#main = main;
    this.#setup = setup;
    this.#workers = workers;
    this.#pieces = pieces;
  }

  async run(): Promise<void> {
    const { job, reader } = this.#main;
    // A short run may be over before they are ready.
    while (this.#workers.every(({ isStarting }) => isStarting)) {
      const { value: piece } = this.#pieces.next();
      if (!piece || !(await this.#main.mapUpTo(piece.to))) return;
      await new Promise(setImmediate);
    }
    for (let refusals = 0; refusals < MOST_REFUSALS_IN_A_ROW; ) {
      const task = await this.#nextSettled();
      if (!task) return;
      const { piece, mapped, settled } = task;
      const isTaken = mapped !== undefined && job.takePiece(mapped.report);
      debug(
        "bytes %d to %d: %s",
        piece.from,
        piece.to,
        isTaken ? `from ${settled ? "a worker" : "this thread"}` : "refused",
      );
      refusals = isTaken ? 0 : refusals + 1;
      if (isTaken) {
        reader.position = piece.to;
        await this.#main.deliver(mapped.outputs);
        this.#spareBuffers.push(mapped.outputs.map(({ buffer }) => buffer));
      } else if (!(await this.#main.mapUpTo(piece.to))) return;
    }
    // The file must stay open while a worker reads it.
    await Promise.all(this.#tasks.map(({ settled }) => settled));
  }

  /** While it waits for a worker, this thread maps a later piece. */
  async #nextSettled(): Promise<Task | undefined> {
    for (;;) {
      this.#fillWorkers();
      const [first] = this.#tasks;
      if (!first || first.isSettled) return this.#tasks.shift();
      const task = this.#addTask();
      if (task) {
        task.mapped = await mapHere(this.#main, this.#setup, task.piece);
        task.isSettled = true;
      }
      await (task ? new Promise(setImmediate) : first.settled);
    }
  }

  #fillWorkers(): void {
    for (;;) {
      const idlest = this.#workers.reduce((best, each) => (each.load < best.load ? each : best));
      const task = idlest.load < PIECES_PER_WORKER ? this.#addTask() : undefined;
      if (!task) return;
      task.settled = idlest.map(task.piece).then((mapped) => {
        task.mapped = mapped;
        task.isSettled = true;
      });
    }
  }

  #addTask(): Task | undefined {
    const waiting = this.#tasks.flatMap(({ mapped }) => (mapped ? [mapped.report, ...mapped.outputs] : []));
    const waitingBytes = waiting.reduce((sum, { length }) => sum + length, 0);
    if (waitingBytes >= MOST_WAITING_BYTES || this.#tasks.length >= MOST_WAITING_PIECES) return undefined;
    const { value: piece } = this.#pieces.next();
    if (!piece) return undefined;
    this.#tasks.push({ piece: { ...piece, spareBuffers: this.#spareBuffers.pop() } });
    return this.#tasks.at(-1);
  }
}

/** The pieces shrink towards the end, so that the threads finish together. */
function* piecesOf(file: CutFile, threads: number): Generator<Piece, void> {
  const { descriptor, startEnd } = file;
  const fileSize = fstatSync(descriptor).size;
  const least = Math.min(PIECE_BYTES / 8, fileSize / 32);
  for (let from = startEnd; ; ) {
    const share = (fileSize - from) / (2 * threads * PIECES_PER_WORKER);
    const size = Math.max(least, Math.min(share, Math.max(PIECE_BYTES, 8 * startEnd)));
    const to = lineEndAfter(descriptor, from + Math.ceil(size));
    if (to === undefined) return;
    yield { ...file, from, to };
    from = to;
  }
}

/** The further threads of one run, for all its files. */
export class Threads {
  readonly #setup: WorkerSetup;
  readonly #workers: PieceWorker[];
  #firstFileStart: Uint8Array = new Uint8Array();

  constructor(setup: WorkerSetup, workers: PieceWorker[]) {
    this.#setup = setup;
    this.#workers = workers;
    for (const worker of workers) worker.setUp({ ...setup, modules: currentLoader().modules });
  }

  /** Takes the main run as far into its file as pieces help; the rest is left for it. */
  async map(main: MainRun): Promise<void> {
    await currentLoader().load(platform, ["threads"]);
    const file = await (main.index === 0
      ? this.#mapAndKeepStart(main)
      : mapStart(main, this.#setup, { index: main.index, firstFileStart: this.#firstFileStart }));
    if (!file) return;
    await new Scheduler(main, this.#setup, this.#workers, piecesOf(file, this.#workers.length + 1)).run();
  }

  close(): void {
    for (const worker of this.#workers) worker.close();
  }

  /** Keeps those bytes for the pieces of later files. A file that is too short to be cut is all start. */
  async #mapAndKeepStart(main: MainRun): Promise<CutFile | undefined> {
    const room = Buffer.allocUnsafe(LONGEST_START);
    const size = readSync(main.reader.descriptor, room, 0, room.length, 0);
    const file = await mapStart(main, this.#setup, undefined);
    const end = file?.startEnd ?? size;
    if (end < room.length) this.#firstFileStart = new Uint8Array(room.subarray(0, end));
    return file;
  }
}
