import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { folderWith } from "../support/command.js";

const TRACED = { NODE_DEBUG: "fieldwright" };
const withoutTrace = (stderr) => stderr.replace(/^FIELDWRIGHT .*\n/gm, "");
const fromWorkers = (stderr) => stderr.match(/from a worker/g)?.length ?? 0;
const piecesTaken = (stderr) => stderr.match(/from (a worker|this thread)/g)?.length ?? 0;

const row = fc.record({
  key: fc.constantFrom("a", "b", "é", "😀"),
  n: fc.oneof(
    { weight: 60, arbitrary: fc.integer({ min: 0, max: 9999 }).map((n) => String(n / 100)) },
    { weight: 1, arbitrary: fc.constant("many") },
  ),
  note: fc.oneof(
    { weight: 20, arbitrary: fc.constant("plain") },
    { weight: 1, arbitrary: fc.constantFrom('two\nlines, "quoted"', "b,1,x\nb,2,y\n", "") },
  ),
  isBroken: fc.integer({ min: 0, max: 150 }).map((n) => n === 75),
});
const quoted = (text) => (/[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

const INPUTS = {
  ndjson: (rows) => rows.map(({ isBroken, ...fields }) => (isBroken ? "{broken" : JSON.stringify(fields))),
  csv: (rows) => [
    "key,n,note",
    ...rows.map(({ key, n, note, isBroken }) => (isBroken ? key : `${key},${n},${quoted(note)}`)),
  ],
  text: (rows) => rows.map(({ key, n }) => `${key} ${n}`),
};
const FROM_TEXT = { select: { key: "split(line, ' ')[0]", n: "split(line, ' ')[1]", note: "line" } };
const NUMBER = { set: { n: "number(n)" } };

const MAPPINGS = {
  "a list with warnings and logs": {
    steps: [
      NUMBER,
      { set: { typo: "note.first", from: "$file", at: "now()" } },
      { log: "n", when: "n > 99" },
    ],
    output: { format: "json" },
  },
  "a filtered table": { steps: [NUMBER, { filter: "n > 50" }], output: { format: "csv" } },
  totals: {
    steps: [
      {
        group: { by: { key: "key" }, fields: { all: "count()", sum: "sum(number(n))", last: "last(note)" } },
      },
    ],
  },
  "two outputs": {
    outputs: { large: { format: "xml" } },
    steps: [NUMBER, { switch: [{ when: "n > 50", steps: [{ write: "large" }] }] }],
    output: { format: "ndjson" },
  },
};
const CARRYING = {
  variables: { sum: 0 },
  steps: [{ let: { sum: "$sum + number(n)" } }, { set: { sum: "$sum" } }],
};

/** For each count of threads: all that the run gave, and its trace. */
function runsOn(counts, mapping, texts, options = "") {
  const files = Object.fromEntries(texts.map((text, index) => [`in${index}`, text]));
  const { run, read } = folderWith({ "m.json": mapping, ...files, large: "" });
  const inputs = Object.keys(files).join(" ");
  return counts.map((count) => {
    const line = `run m.json ${inputs} --jobs ${count} --now 5 --rejects bad ${options} ${mapping.outputs ? "--write large=large" : ""}`;
    const { status, stdout, stderr } = run(line, "", TRACED);
    return [{ status, stdout, stderr: withoutTrace(stderr), bad: read("bad"), large: read("large") }, stderr];
  });
}

function outcomesOn(counts, mapping, format, rows, { lineEnd, endsLine }) {
  const steps = format === "text" ? [FROM_TEXT, ...mapping.steps] : mapping.steps;
  const text = INPUTS[format](rows).join(lineEnd) + (endsLine ? lineEnd : "");
  const runs = runsOn(counts, { ...mapping, steps }, [text], `--from ${format}`);
  return runs.map(([outcome, trace]) => [outcome, fromWorkers(trace)]);
}

const documents = fc.tuple(
  fc.array(row, { minLength: 2500, maxLength: 3000 }),
  fc.record({ lineEnd: fc.constantFrom("\n", "\r\n"), endsLine: fc.boolean() }),
);
const SEED = Number(process.env.FIELDWRIGHT_SEED ?? 1);
const combinations = Object.keys(MAPPINGS).flatMap((name) =>
  ["ndjson", "csv"].map((format) => [name, format]),
);

test.each([...combinations, ["totals", "text"]].map((each, index) => [...each, index]))(
  "%s from %s: the same bytes on 1, 2 and 5 threads",
  (name, format, index) => {
    const [[rows, layout]] = fc.sample(documents, { seed: SEED * 100 + index, numRuns: 1, unbiased: true });
    const [[one], ...others] = outcomesOn([1, 2, 5], MAPPINGS[name], format, rows, layout);
    expect([one.status, one.stdout.length > 0]).toEqual([1, true]);
    for (const [outcome] of others) expect(outcome).toEqual(one);
    expect(others[1][1]).toBeGreaterThan(0);
  },
);

const outcomesOnFiles = (mapping, texts, options) =>
  runsOn([1, 3], mapping, texts, options).map(([outcome, trace]) => [outcome, piecesTaken(trace)]);

test.each(combinations.map((each, index) => [...each, index]))(
  "%s from several files of %s: the later ones are cut too",
  (name, format, index) => {
    const [[rows], [more]] = fc.sample(documents, { seed: SEED * 200 + index, numRuns: 2, unbiased: true });
    // The first is too short to be cut, but has a record for each output.
    const few = [10, 60].map((n) => ({ key: "a", n: String(n), note: "first" }));
    const texts = [few, rows, few, more].map((each) => `${INPUTS[format](each).join("\n")}\n`);
    const [[one], [three, taken]] = outcomesOnFiles(MAPPINGS[name], texts, `--from ${format}`);
    expect([one.status, one.stdout.length > 0]).toEqual([1, true]);
    expect(three).toEqual(one);
    expect(taken).toBeGreaterThan(0);
  },
);

const table = (header, row, count = 3000) =>
  [header, ...Array.from({ length: count }, () => row), ""].join("\n");

test.each([
  ["the first file's", table("a,b", "1,2"), "a,b", true],
  ["those of the second, after a first without records", "a,b\n", "b,a", false],
])("a later file's pieces keep the columns that the output began with: %s", (_, first, header, isCut) => {
  const mapping = { input: { format: "csv" }, output: { format: "csv" } };
  const [[one], [three, taken]] = outcomesOnFiles(mapping, [first, table("b,a", "2,1"), table("a,b", "1,2")]);
  expect(new Set(three.stdout.trimEnd().split(/\r?\n/))).toEqual(
    new Set([header, header === "a,b" ? "1,2" : "2,1"]),
  );
  expect([three, taken > 0]).toEqual([one, isCut]);
});

test("a piece is not taken if a file that it did not see has changed the decimal mark", () => {
  const mapping = { input: { format: "csv" }, steps: [{ select: { n: "try(number(trim(a)), 'unclear')" } }] };
  const texts = [table("a,b", "1.200,x", 40), table("a;b", "1,5;x", 40), table("a,b", "1.200,x")];
  const [[one], [three]] = outcomesOnFiles(mapping, texts);
  expect(one.stdout.trimEnd().split("\n").at(-1)).toBe('{"n":"unclear"}');
  expect(three).toEqual(one);
});

test("a mapping that carries a variable runs on one thread", () => {
  const [[rows, layout]] = fc.sample(documents, { seed: SEED, numRuns: 1 });
  const [[one], [two, pieces]] = outcomesOn([1, 2], CARRYING, "ndjson", rows, layout);
  expect([two, pieces]).toEqual([one, 0]);
});

const MANY = Array.from({ length: 100_000 }, (_, n) => `{"n":${n}}\n`).join("");

test.runIf(availableParallelism() > 1)(
  "threads that nobody asked for join a long run once they are ready",
  () => {
    const pad = "x".repeat(1000);
    const lines = Array.from({ length: 17_000 }, (_, n) => `{"n":${n},"pad":"${pad}"}\n`);
    const mapping = { steps: [{ select: { n: "sum(map(range(0, 4000), x => n * 1))" } }] };
    const { run } = folderWith({ "m.json": mapping, "in.ndjson": lines.join("") });
    const { status, stdout, stderr } = run("run m.json in.ndjson", "", TRACED);
    expect(status).toBe(0);
    expect(stdout === lines.map((_, n) => `{"n":${4000 * n}}\n`).join("")).toBe(true);
    expect(fromWorkers(stderr)).toBeGreaterThan(0);
  },
);

test("threads that are started before a mapping fails to compile do not keep the command alive", () => {
  const { run } = folderWith({ "m.json": { steps: [{ selct: {} }] }, "in.ndjson": MANY });
  const { status, stderr } = run("run m.json in.ndjson --jobs 3");
  expect([status, stderr]).toEqual([2, expect.stringContaining("Did you mean 'select'")]);
});

test("what a failing worker leaves is mapped all the same", () => {
  const sabotage = `
    const fs = require("node:fs");
    if (!require("node:worker_threads").isMainThread) {
      const { readSync } = fs;
      let reads = 0;
      fs.readSync = (...args) => {
        if (typeof args[4] !== "number" || ++reads < 4) return readSync(...args);
        process.nextTick(() => { throw new Error("a dying thread"); });
        throw new Error("a failing read");
      };
    }`;
  const { run, read, path } = folderWith({ "m.json": {}, "in.ndjson": MANY, "sabotage.cjs": sabotage });
  const env = { ...TRACED, NODE_OPTIONS: `--require ${path("sabotage.cjs")}` };
  const { status, stderr } = run("run m.json in.ndjson --jobs 2 -o out.ndjson", "", env);
  expect([status, stderr]).toEqual([0, expect.stringContaining("a worker failed")]);
  expect(read("out.ndjson") === MANY).toBe(true);
});

test.runIf(process.platform === "linux")(
  "an output that nobody reads holds the threads back, and an interrupt leaves files whole",
  async () => {
    // The output would be a gigabyte.
    const mapping = { steps: [{ set: { pad: `'${"x".repeat(1000)}'` } }] };
    const { start, read, list } = folderWith({ "m.json": mapping, "in.ndjson": MANY.repeat(10), bad: "old" });
    const { child, ended } = start("run m.json in.ndjson --jobs 2 --rejects bad");
    const status = () => readFileSync(`/proc/${child.pid}/status`, "utf8");
    const cpuTime = () => readFileSync(`/proc/${child.pid}/stat`, "utf8").split(" ")[13];
    let taken = 0;
    for await (const chunk of child.stdout.iterator({ destroyOnReturn: false })) {
      taken += chunk.length;
      if (taken > 20e6) break;
    }
    await vi.waitUntil(async () => cpuTime() === (await delay(500).then(cpuTime)), 60_000);
    expect(Number(/VmHWM:\s*(\d+)/.exec(status())[1])).toBeLessThan(400_000);
    child.kill("SIGINT");
    child.stdout.resume();
    expect((await ended).status).toBe(130);
    expect([list(), read("bad")]).toEqual([["bad", "in.ndjson", "m.json"], "old"]);
  },
);
