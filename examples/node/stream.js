// node stream.js INPUT.ndjson OUTPUT.ndjson REJECTS.ndjson
// Pipes a file of any size through a mapping in constant memory, and keeps the bad records.
import { closeSync, createReadStream, createWriteStream, openSync, writeSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { compile } from "fieldwright";

const [input, output, rejectsPath] = process.argv.slice(2);
if (!rejectsPath) {
  console.error("usage: node stream.js INPUT.ndjson OUTPUT.ndjson REJECTS.ndjson");
  process.exit(2);
}

const mapper = await compile({
  input: { format: "ndjson" },
  steps: [
    { require: { that: "quantity > 0", message: "an order needs a positive quantity" } },
    { select: { order: "id", total: "quantity * number(price)" } },
  ],
});

// The handler cannot pause the stream, so it writes at once and rejects never pile up in memory.
const rejects = openSync(rejectsPath, "w");
const stream = mapper.stream({ onReject: (reject) => writeSync(rejects, `${JSON.stringify(reject)}\n`) });
await pipeline(createReadStream(input), stream, createWriteStream(output));
closeSync(rejects);

console.log((await stream.done).counts);
