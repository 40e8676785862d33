// Jobs in which the way of calling is what is measured. `prepare` and `finish` are not timed.
import { SMALL_PICK } from "./json-jobs.js";
import { decode, encode, writeLines } from "./peers.js";

const mapping = { steps: [{ select: SMALL_PICK.select }] };
const linesOf = (bytes) => decode(bytes).trimEnd().split("\n");

const oneCall = {
  name: "one-call",
  data: "earthquakes",
  mapping,
  prepare: (bytes) => linesOf(bytes).map(encode),
  finish: (outputs) => encode(outputs.map(decode).join("")),
  call: (mapper, documents) => documents.map((document) => mapper.run(document).bytes),
  targets: { "hand-written JS": 1.5 },
  peers: {
    async "hand-written JS"() {
      const [decoder, encoder] = [new TextDecoder(), new TextEncoder()];
      const map = (document) => JSON.stringify(SMALL_PICK.js(JSON.parse(decoder.decode(document))));
      return (documents) => documents.map((document) => encoder.encode(`${map(document)}\n`));
    },
  },
};

const objects = {
  name: "map-objects",
  data: "earthquakes",
  mapping,
  prepare: (bytes) => linesOf(bytes).map((line) => JSON.parse(line)),
  finish: writeLines,
  call: (mapper, records) => mapper.map(records),
  peers: { "hand-written JS": async () => (records) => records.map(SMALL_PICK.js) },
};

export const CALL_JOBS = [oneCall, objects];
