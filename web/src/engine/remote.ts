// The engine as the page sees it: functions that are answered in a worker.
import type { Answer, Answers, Question } from "./worker.ts";

const pending = new Map<number, (answer: Answer) => void>();
let worker: Worker | undefined;
let asked = 0;

/** Ends whatever it is doing. The next question starts another. */
export function stopEngine(failure: string): void {
  worker?.terminate();
  worker = undefined;
  for (const [id, settle] of pending) settle({ id, failure });
}

function startWorker(): Worker {
  const started = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  started.onmessage = ({ data }: MessageEvent<Answer>) => pending.get(data.id)?.(data);
  started.onerror = ({ message = "its script did not load" }) => stopEngine(`the engine stopped: ${message}`);
  return started;
}

function ask(name: keyof Answers, parameters: unknown[]): Promise<unknown> {
  const id = ++asked;
  worker ??= startWorker();
  worker.postMessage({ id, name, parameters } satisfies Question);
  return new Promise((resolve, reject) =>
    pending.set(id, ({ value, failure }) => {
      pending.delete(id);
      if (failure === undefined) resolve(value);
      else reject(new Error(failure));
    }),
  );
}

export const engine = new Proxy({} as Answers, {
  get:
    (_, name) =>
    (...parameters: unknown[]) =>
      ask(name as keyof Answers, parameters),
});
