// A consumer for Cloudflare Queues. Each named output goes to the queue bound under its name in capitals, and
// rejects go to DEAD_LETTERS. A message is acknowledged only when all that came of it has been sent.
import { compile, MappingError } from "fieldwright";
import ordersMapping from "./orders.js";

const orders = await compile(ordersMapping);

/** One `sendBatch` takes 100 messages and 256 KB. A UTF-16 unit is at most three bytes. */
const MOST_MESSAGES = 100;
const MOST_UNITS = 80_000;

/** The texts to send for one message, each with its queue's binding. */
function lettersFor({ id, timestamp, body }) {
  const isDocument = typeof body === "string" || body instanceof ArrayBuffer;
  const document = isDocument ? body : (JSON.stringify(body) ?? "");
  const deadLetter = ({ diagnostics, source }) => [
    "DEAD_LETTERS",
    JSON.stringify({ messageId: id, diagnostics, source }),
  ];
  const rejects = [];
  try {
    // With the message's own id and time, a redelivery gives the same bytes, by which a reader knows it.
    const { outputs } = orders.run(document, {
      variables: { messageId: id },
      now: timestamp,
      allErrors: true,
      onReject: (reject) => rejects.push(deadLetter(reject)),
    });
    const lines = Object.entries(outputs).flatMap(([name, { text }]) =>
      text
        .split("\n")
        .slice(0, -1)
        .map((line) => [name.toUpperCase(), line]),
    );
    return [...lines, ...rejects];
  } catch (error) {
    if (!(error instanceof MappingError)) throw error;
    const source = typeof document === "string" ? document : new TextDecoder().decode(document);
    return [deadLetter({ diagnostics: error.diagnostics, source })];
  }
}

/** Packs the letters into as few sends as fit. Each send knows the messages that wait for it. */
function sendsFor(messages) {
  const sends = [];
  for (const message of messages) {
    for (const [binding, body] of lettersFor(message)) {
      let send = sends.findLast((each) => each.binding === binding);
      if (!send || send.letters.length === MOST_MESSAGES || send.units + body.length > MOST_UNITS) {
        send = { binding, letters: [], units: 0, waiting: new Set() };
        sends.push(send);
      }
      // As text, so that numbers keep their digits.
      send.letters.push({ body, contentType: "text" });
      send.units += body.length;
      send.waiting.add(message);
    }
  }
  return sends;
}

export async function consume({ messages }, env) {
  const unsent = new Set();
  for (const { binding, letters, waiting } of sendsFor(messages)) {
    try {
      await env[binding].sendBatch(letters);
    } catch (error) {
      console.error(`could not send to ${binding}: ${error.message}`);
      for (const message of waiting) unsent.add(message);
    }
  }
  for (const message of messages) {
    if (unsent.has(message)) message.retry();
    else message.ack();
  }
}
