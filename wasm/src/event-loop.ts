// Streams run on promises, which by themselves would never let timers, signals or other requests have a turn.

const TURN_MILLISECONDS = 10;

/** How long all streams have worked since the event loop last had a turn. */
let busy = 0;
let turns = 0;

export function timed<T>(work: () => T): T {
  const start = performance.now();
  const result = work();
  busy += performance.now() - start;
  return result;
}

export function isTurnOver(): boolean {
  return busy >= TURN_MILLISECONDS;
}

/** A timer is the last choice: a hidden page gets only one a second. */
function queueTask(task: () => void): void {
  const { setImmediate: immediately, MessageChannel: Channel } = globalThis as Partial<typeof globalThis>;
  if (immediately) immediately(task);
  else if (Channel) {
    const { port1, port2 } = new Channel();
    port1.onmessage = () => {
      port1.close();
      task();
    };
    port2.postMessage(0);
  } else setTimeout(task);
}

/** Each caller has its own promise, as workerd lets no request wait for another's. */
export async function nextTurn(): Promise<void> {
  const turn = turns;
  await new Promise<void>(queueTask);
  if (turn !== turns) return;
  turns++;
  busy = 0;
}
