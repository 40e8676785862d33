import { compile, MappingError } from "fieldwright";
import { drain, source } from "./streams.js";

/** FIELDWRIGHT_SEED and FIELDWRIGHT_RUNS look further than the usual run. */
export const sampling = (runs) => ({
  seed: Number(process.env.FIELDWRIGHT_SEED ?? 1),
  numRuns: Number(process.env.FIELDWRIGHT_RUNS ?? runs),
});

async function attempt(mapping, use) {
  const rejects = [];
  try {
    const mapper = await compile(mapping);
    const { text, warnings, counts } = await use(mapper, {
      now: 0,
      seed: 0,
      onReject: (each) => rejects.push(each),
    });
    mapper.dispose();
    return { text, rejects, warnings, counts };
  } catch (error) {
    if (!(error instanceof MappingError)) throw error;
    return { errors: error.diagnostics };
  }
}

/** All that `run` gives, in the shape that `fieldwright_native --batch` prints. */
export const outcomeOf = ({ mapping, input }) =>
  attempt(mapping, (mapper, options) => mapper.run(input, options));

/** The same through `stream`, in chunks of `size` bytes. */
export const streamedOutcomeOf = ({ mapping, input }, size) =>
  attempt(mapping, async (mapper, options) => {
    const bytes = new TextEncoder().encode(input);
    const chunks = [];
    for (let at = 0; at < bytes.length; at += size) chunks.push(bytes.subarray(at, at + size));
    const stream = mapper.stream(options);
    const { text } = await drain(source(chunks).pipeThrough(stream));
    return { text, ...(await stream.done) };
  });
