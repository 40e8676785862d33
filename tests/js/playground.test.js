// The playground's parts that need no browser. The page itself is tested in tests/e2e.
import { compile } from "fieldwright";
import { describe, expect, test } from "vitest";
import { fieldGraph } from "../../web/src/records/field-graph.ts";
import { fieldsOf, recordsAfter } from "../../web/src/records/fields.ts";
import { leavesOf } from "../../web/src/records/leaves.ts";
import { sampleOf } from "../../web/src/records/sample.ts";

describe("the start of a large file", () => {
  const rows = (row) => Array.from({ length: 30 }, (_, index) => row(index));
  const json = (n) => `{"n":${n},"s":"}]\\"\\\\","l":[{"a":[]},{}]}`;
  const xml = (n) => `<r n="${n}" s='>'><!-- </r> --><a/><b><![CDATA[</b></r>]]></b></r>\n`;

  test.each([
    [{ format: "json" }, `[${rows(json)}]`],
    [{ format: "json", records: "/data/items" }, `{"meta":{"x":[1]},"data":{"items":[${rows(json)}]}}`],
    [{ format: "json" }, rows(json).join("\n")],
    [{ format: "ndjson" }, rows(json).join("\r\n")],
    [{ format: "xml", records: "/x/y/r" }, `<?xml version="1.0"?><x><head/><y>${rows(xml).join("")}</y></x>`],
    [{ format: "csv" }, `n,s,t\r\n${rows((n) => `${n},"a\n""b""\n",5" nail`).join("\r\n")}`],
  ])("is a document of its first whole records, wherever it is cut: %j", async (input, document) => {
    const mapper = await compile({ input });
    const all = mapper.run(document).text;
    for (let end = document.length >> 1; end < document.length - 10; end++) {
      const { text, counts } = mapper.run(sampleOf(document.slice(0, end), input.format));
      expect(all.startsWith(text) && counts.read >= 12, `cut at ${end}`).toBe(true);
    }
  });
});

test("a field's path is an expression that reads it", async () => {
  const names = [
    "a b",
    "1",
    "in",
    "@id",
    "x:y",
    "x:y:z",
    "é",
    "a`b",
    "",
    "$",
    "a.b",
    "名前",
    "😀",
    "__proto__",
  ];
  const record = `{${names.map((name, index) => `${JSON.stringify(name)}:[{${JSON.stringify(name)}:${index}.0}]`)}}`;
  const leaves = leavesOf(record);
  expect(leaves).toHaveLength(names.length);
  for (const { path, json } of leaves) {
    const mapper = await compile({ steps: [{ select: { v: path } }] });
    expect(mapper.run(record).text, path).toBe(`{"v":${json}}\n`);
  }
});

describe("the field map", () => {
  async function graphOf(mapping, input) {
    const mapper = await compile(mapping);
    const trace = mapper.trace(input);
    const [before, after] = [0, mapping.steps.length].map((count) => fieldsOf(recordsAfter(trace, count)));
    const { inputs, outputs } = fieldGraph(mapper.lineage, before, after);
    return [
      ...outputs.map(({ path, sources }) => `${path} <- ${sources}`),
      ...inputs.filter(({ use }) => use !== "mapped").map(({ path, use }) => `${path} ${use}`),
    ];
  }

  test("finds XML fields whether or not they repeat or have attributes", async () => {
    const mapping = {
      input: { format: "xml" },
      steps: [{ select: { sum: "Amt", tags: "Tag[*]", no: "Nr" } }],
    };
    expect(await graphOf(mapping, '<r><Amt Ccy="EUR">1</Amt><Tag>a</Tag></r>')).toEqual([
      "sum <- Amt.#text",
      "tags <- Tag",
      "no <- Nr",
      "Amt.@Ccy unused",
      "Nr absent",
    ]);
  });

  test("calls no field unused when the record is read whole", async () => {
    const steps = [{ each: { on: "names", to: "upper($name)" } }];
    expect(await graphOf({ steps }, '{"a":1,"b":2}')).toEqual(["A <- $", "B <- $"]);
  });

  test("shows what would pass through when no record does", async () => {
    const steps = [{ filter: "b > 5" }, { remove: ["b", "c"] }];
    expect(await graphOf({ steps }, '{"a":1,"b":2,"c":3}')).toEqual(["a <- a", "b consulted", "c unused"]);
  });

  test("does not miss an input field for a step that may be skipped", async () => {
    const steps = [{ when: "a > 0", set: { b: "a" } }];
    expect(await graphOf({ steps }, '{"a":1}')).toEqual(["a <- a", "b <- a"]);
  });
});
