import { readSamples, tableOf, taskOf } from "../js/support/sample-scores.js";

/** Pairs of options and a document: from tests/samples, and from the cases that list the records they expect. */
export function suggestions(cases) {
  const tables = readSamples("tables.txt").map(tableOf);
  const tasks = readSamples("columns.txt").map(taskOf);
  return [
    ...tables.map(({ document, schema }) => [{ schema }, document]),
    ...tables.map(({ document, wanted }) => [{ example: [wanted] }, document]),
    ...tasks.map(({ document, example }) => [{ example }, document]),
    ...cases
      .filter(({ expect }) => Array.isArray(expect) && expect.length > 0)
      .map(({ expect, mapping, document }) => [{ example: expect, input: mapping.input }, document]),
  ].map(([options, document]) => [JSON.stringify(options), document]);
}
