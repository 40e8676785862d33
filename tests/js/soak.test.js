// A fiftieth of the full size, which `npm run test:soak` runs.

import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { compile } from "fieldwright";
import { expect, test, vi } from "vitest";
import { instancesAlive, instancesMade, wasmBytes } from "./support/memory.js";
import { bytes } from "./support/streams.js";

const FULL = process.env.FIELDWRIGHT_SOAK === "1";
const SCALE = FULL ? 1 : 1 / 50;
if (FULL) vi.setConfig({ testTimeout: 30 * 60_000 });

const mappingFor = (factor) => ({
  input: { format: "ndjson" },
  tables: { names: { a: `name ${factor}` } },
  steps: [{ select: { n: `n * ${factor}`, name: "lookup('names', 'a')" } }],
});
const mapper = await compile(mappingFor(2));

/** Repeats `action`, and checks that memory after a warm-up is the memory at the end. */
async function expectFlat(times, action) {
  for (let count = 0; count < 500; count++) await action(count);
  const before = [instancesMade(), wasmBytes()];
  for (let count = 0; count < times * SCALE; count++) await action(count);
  expect([instancesMade(), wasmBytes()]).toEqual(before);
}

test("a million small runs", () =>
  expectFlat(1_000_000, (n) => {
    const { text } = mapper.run(`{"n":${n}}\n${n % 10 ? "" : "bad"}`, { onReject() {} });
    if (text !== `{"n":${2 * n},"name":"name 2"}\n`) expect.unreachable(text);
  }));

test("100,000 compiles that are never disposed", async () => {
  const first = await compile(mappingFor(7));
  await expectFlat(100_000, async (factor) => {
    const [{ n }] = (await compile(mappingFor(factor))).map([{ n: 1 }]);
    if (n !== factor) expect.unreachable(`${n} for ${factor}`);
  });
  expect(first.map([{ n: 1 }])).toEqual([{ n: 7, name: "name 7" }]);
});

test("100,000 compiles that fail", () =>
  expectFlat(100_000, () => compile(mappingFor("*")).then(expect.unreachable, () => {})));

test("100,000 iterators and streams that are never started", () =>
  expectFlat(100_000, () => [mapper.records("{}"), mapper.stream()]));

test("10,000 iterators and streams abandoned halfway are collected with their instances", async () => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  const lines = bytes(`{"n":1,"pad":"${"x".repeat(1000)}"}\n`.repeat(100));
  for (let count = 0; count < 10_000 * SCALE; count++) {
    mapper.records(lines).next();
    await mapper.stream().writable.getWriter().write(lines);
    expect(wasmBytes()).toBeLessThan(96 * 2 ** 20);
  }
  await setImmediate();
  collectGarbage();
  expect(instancesAlive()).toBeLessThanOrEqual(2);
});
