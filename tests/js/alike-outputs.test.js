// Programs written for one output keep working with an import whose destinations all get the same records.
import { compile } from "fieldwright";
import { describe, expect, test } from "vitest";
import { folderWith } from "./support/command.js";

const onlyX = {
  className: "io.wizzie.normalizer.funcs.impl.FieldFilter",
  properties: { dimension: "a", value: "x" },
};
const planWith = (...filters) => ({
  inputs: { in: ["s"] },
  streams: { s: { sinks: filters.map((filter, at) => ({ topic: ["o", "p"][at], filter })) } },
});
const stage = (instanceName, stageType, inputLanes, outputLanes) => ({
  instanceName,
  stageName: instanceName,
  uiInfo: { stageType },
  configuration: [],
  inputLanes,
  outputLanes,
});
const pipeline = {
  pipelineConfig: {
    stages: [
      stage("in", "SOURCE", [], ["l"]),
      stage("o", "TARGET", ["l"], []),
      stage("p", "TARGET", ["l"], []),
    ],
  },
};
const LINE = '{"a":"x"}\n';

describe.each([
  ["Wizzie sinks", planWith(undefined, undefined)],
  ["Wizzie sinks with one filter", planWith(onlyX, onlyX)],
  ["StreamSets destinations", pipeline],
])("%s", (_name, config) => {
  test("are named outputs, and the main one too", async () => {
    const { text, records, outputs } = (await compile(config)).run(LINE);
    expect([text, outputs.o.text, outputs.p.text, records]).toEqual([LINE, LINE, LINE, [{ a: "x" }]]);
  });

  test("are one output for the calls that name none", async () => {
    const mapper = await compile(config);
    expect(mapper.map([{ a: "x" }])).toEqual([{ a: "x" }]);
    expect([...mapper.records(LINE)]).toEqual([{ a: "x" }]);
    expect(await new Response(new Response(LINE).body.pipeThrough(mapper.stream())).text()).toBe(LINE);
    expect((await compile(config, { output: { format: "json" } })).run(LINE).records).toEqual([{ a: "x" }]);
  });

  test("are each written where a stream or the command is told", async () => {
    const written = [];
    const place = () =>
      new WritableStream({ write: (bytes) => void written.push(String(Buffer.from(bytes))) });
    const stream = (await compile(config)).stream({ outputs: { o: place(), p: place() } });
    expect(await new Response(new Response(LINE).body.pipeThrough(stream)).text()).toBe(LINE);
    expect(written).toEqual([LINE, LINE]);

    const { run, read } = folderWith({ "c.json": config });
    expect(run("run c.json", LINE)).toMatchObject({ status: 0, stdout: LINE });
    expect(run("run c.json --write o=o.csv --write p=p.ndjson", LINE)).toMatchObject({
      status: 0,
      stdout: "",
    });
    expect(["o.csv", "p.ndjson"].map(read)).toEqual(["a\nx\n", LINE]);
  });
});

test("sinks with different filters have no main output", async () => {
  const mapper = await compile(planWith(undefined, onlyX));
  expect(mapper.run(LINE).text).toBe("");
  expect(() => mapper.map([])).toThrow("'outputs'");
});
