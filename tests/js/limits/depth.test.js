import { describe, expect, test } from "vitest";
import {
  DOCUMENT_WAYS,
  deepList,
  deepObject,
  deepXml,
  nested,
  selecting,
  times,
  verdict,
} from "../support/limits.js";

const HIGHEST = 1024;
const XML = { input: { format: "xml" } };
const RECORD = '{"a":1,"yes":true,"list":[0]}';
const BOUNDARY = ["ok", "limit_depth", "limit_depth"];
const dotted = (name, depth) => times(depth, () => name).join(".");

/** Each has `depth` levels above its innermost name. */
const EXPRESSIONS = {
  parentheses: (depth) => nested("(", "a", ")", depth),
  signs: (depth) => `${"- ".repeat(depth)}a`,
  negations: (depth) => `${"not ".repeat(depth)}yes`,
  sums: (depth) => `a${" + a".repeat(depth)}`,
  joins: (depth) => `a${" & a".repeat(depth)}`,
  conjunctions: (depth) => `yes${" and yes".repeat(depth)}`,
  fallbacks: (depth) => `none${" ?? none".repeat(depth)}`,
  lists: (depth) => deepList(depth, "a"),
  objects: (depth) => nested("{ k: ", "a", " }", depth),
  calls: (depth) => nested("abs(", "a", ")", depth),
  branches: (depth) => nested("if(yes, ", "a", ")", depth),
  tries: (depth) => nested("try(", "a", ")", depth),
  indexes: (depth) => nested("list[", "0", "]", depth),
  paths: (depth) => dotted("none", depth + 1),
};

describe.each([
  ["a low limit", 12, { depth: 12 }],
  ["the default", 256, undefined],
  ["the highest limit", HIGHEST, { depth: HIGHEST }],
])("at, just past and far past %s", (_name, most, limits) => {
  async function around(attempt) {
    const verdicts = [];
    for (const depth of [most, most + 1, 3000]) verdicts.push(await attempt(depth));
    return verdicts;
  }

  describe.each(DOCUMENT_WAYS)("through %s", (way) => {
    test.each([
      ["JSON that is copied", {}, deepObject],
      ["JSON that is ignored", selecting("1"), deepObject],
      ["JSON beside the records", { input: { records: "/b" } }, deepObject],
      ["NDJSON", { input: { format: "ndjson" } }, deepObject],
      ["XML that is copied", XML, deepXml],
      ["XML beside the records", { input: { format: "xml", records: "/a/b" } }, deepXml],
    ])("%s", async (_what, mapping, input) => {
      expect(await around((depth) => verdict(mapping, input(depth), { way, limits }))).toEqual(BOUNDARY);
    });
  });

  test("a record given to map", async () => {
    const attempt = (depth) => verdict({}, deepObject(depth), { way: "map", limits });
    expect(await around(attempt)).toEqual(BOUNDARY);
  });

  test("a variable given to a run", async () => {
    const attempt = (depth) =>
      verdict({ variables: { v: 0 } }, "{}", { limits, variables: { v: JSON.parse(deepList(depth)) } });
    expect(await around(attempt)).toEqual(BOUNDARY);
  });

  test("text given to parseJson, even under try", async () => {
    const mapping = selecting("type(try(parseJson(text)))");
    const attempt = (depth) => verdict(mapping, JSON.stringify({ text: deepList(depth) }), { limits });
    expect(await around(attempt)).toEqual(BOUNDARY);
  });

  test.each(["ndjson", "json", "xml"])("a record that the steps deepen, written as %s", async (format) => {
    const mapping = (depth) => ({ steps: times(depth, () => ({ select: { a: "$" } })), output: { format } });
    expect(await around((depth) => verdict(mapping(depth), "1", { limits }))).toEqual(BOUNDARY);
  });

  test("a variable that each record deepens", async () => {
    const mapping = { variables: { v: 0 }, steps: [{ let: { v: "[$v]" } }] };
    expect(await around((depth) => verdict(mapping, "{}".repeat(depth), { limits }))).toEqual(BOUNDARY);
  });

  test("entities within entities", async () => {
    const chain = (depth) => times(depth - 1, (at) => `<!ENTITY e${at + 2} "&e${at + 1};">`).join("");
    const input = (depth) => `<!DOCTYPE r [<!ENTITY e1 "x">${chain(depth)}]><r>&e${depth};</r>`;
    expect(await around((depth) => verdict(XML, input(depth), { limits }))).toEqual(BOUNDARY);
  });

  test.each(Object.keys(EXPRESSIONS))("an expression of %s", async (kind) => {
    const attempt = (depth) =>
      verdict({ steps: [{ let: { v: EXPRESSIONS[kind](depth) } }] }, RECORD, { limits });
    expect(await around(attempt)).toEqual(BOUNDARY);
  });

  test.each([
    ["a path to set", (depth) => [{ set: { [dotted("b", depth)]: 1 } }]],
    ["a path to rename to", (depth) => [{ rename: { a: dotted("b", depth) } }]],
    ["a path to remove", (depth) => [{ remove: [dotted("b", depth)] }]],
    ["a chain of explodes", (depth) => times(depth, () => ({ explode: "a" }))],
  ])("%s", async (_what, steps) => {
    const attempt = (depth) => verdict({ steps: steps(depth) }, RECORD, { limits });
    expect(await around(attempt)).toEqual(BOUNDARY);
  });
});

// The mapping's own JSON nests 1024 deep at most, and these start a few levels into it.
describe.each([
  ["targets", (depth) => `{"steps":[{"select":${deepObject(depth, '"1"')}}]}`],
  ["a shape", (depth) => `{"steps":[{"nest":${deepObject(depth, '"1"')}}]}`],
  [
    "a definition",
    (depth) => `{"definitions":{"D":${deepObject(depth, '"long"')}},"steps":[{"conform":{"to":"D"}}]}`,
  ],
  [
    "a table's value",
    (depth) => `{"tables":{"t":{"k":${deepObject(depth)}}},"steps":[{"select":"lookup('t', 'k')"}]}`,
  ],
])("%s", (_what, mapping) => {
  test.each([
    [12, 12, "ok"],
    [12, 13, "limit_depth"],
    [256, 256, "ok"],
    [256, 257, "limit_depth"],
    [HIGHEST, 1020, "ok"],
    [HIGHEST, 20_000, "limit_depth"],
  ])("under a limit of %i, %i deep: %s", async (limit, depth, expected) => {
    const input = deepObject(Math.min(depth, limit));
    expect(await verdict(mapping(depth), input, { limits: { depth: limit } })).toBe(expected);
  });
});

test.each([
  [256, "ok"],
  [257, "limit_depth"],
  [20_000, "limit_depth"],
])("a value %i deep in a table of the options: %s", async (depth, expected) => {
  const tables = { t: { k: JSON.parse(deepObject(depth)) } };
  expect(await verdict({ steps: [{ select: "lookup('t', 'k')" }] }, "{}", { tables })).toBe(expected);
});

test("depth cannot be raised past what the stack holds", async () => {
  expect(await verdict({}, "{}", { limits: { depth: HIGHEST + 1 } })).toBe("bad_option");
});

describe("the stack holds the deepest record", () => {
  const limits = { depth: HIGHEST };

  test.each([
    ["flatten", { steps: [{ flatten: {} }] }],
    ["each value", { steps: [{ each: { on: "values", to: "$value & 'x'" } }] }],
    ["each name", { steps: [{ each: { on: "names", to: "upper($name)" } }] }],
    ["each path", { steps: [{ each: { on: "paths", to: "map($path, key => key & 'x')" } }] }],
    ["==", selecting("$ == $")],
    ["distinct", selecting("count(distinct([a, a]))")],
    ["text", selecting("text($)")],
    ["group", { steps: [{ group: { by: { k: "a" }, into: "all" } }, { select: { n: "count(all)" } }] }],
    ["nest", { steps: [{ nest: { "all[]": "a" } }, { select: { n: "count(all)" } }] }],
    ["indented JSON", { output: { format: "json", indent: 1 } }],
    ["indented XML", { output: { format: "xml", indent: 1 } }],
    ["CSV", { output: { format: "csv" } }],
  ])("in %s", async (_what, mapping) => {
    expect(await verdict(mapping, deepObject(HIGHEST), { limits })).toBe("ok");
    expect(await verdict({ ...XML, ...mapping }, deepXml(HIGHEST), { limits })).toBe("ok");
  });

  test.each([
    ["writes the record", "toJson($)"],
    ["compiles the deepest regex", `matches('a', $name & '${nested("(", "a", ")", 64)}')`],
  ])("under the longest chain of explodes, with the deepest expression, which %s", async (_what, leaf) => {
    const each = { on: "values", to: `type(${nested("try(", leaf, ")", HIGHEST - 8)})` };
    const steps = [...times(HIGHEST, () => ({ explode: "b" })), { each }];
    expect(await verdict({ steps }, `{"b":1,"a":${deepObject(HIGHEST - 1)}}`, { limits })).toBe("ok");
  });
});

test.each([
  ["groups of a regex", selecting(`matches('a', '${nested("(", "a", ")", 20_000)}')`), "{}", "bad_regex"],
  ["classes of a regex", selecting(`matches('a', '${nested("[a", "", "]", 20_000)}')`), "{}", "bad_regex"],
  ["a DTD's content model", XML, `<!DOCTYPE r [<!ELEMENT r ${nested("(", "a", ")", 200_000)}>]><r/>`, "ok"],
])("nesting in %s needs no deep stack", async (_what, mapping, input, expected) => {
  expect(await verdict(mapping, input)).toBe(expected);
});

const property = (name, value) => `<property name="${name}" type="String">${value}</property>`;

describe.each([
  [
    "Wizzie",
    (equation) => ({
      className: "io.wizzie.normalizer.funcs.impl.ArithmeticMapper",
      properties: { equations: [{ dimensions: ["a"], equation: equation.replaceAll("@", "a"), as: "r" }] },
    }),
  ],
  [
    "StreamSets",
    (expression) => ({
      stageName: "com_streamsets_pipeline_stage_processor_mapper_FieldMapperDProcessor",
      configuration: [
        { name: "fieldMapperConfig.operateOn", value: "FIELD_VALUES" },
        {
          name: "fieldMapperConfig.mappingExpression",
          value: `\${${expression.replaceAll("@", "f:value()")}}`,
        },
      ],
    }),
  ],
  [
    "GeoEvent",
    (expression) => `<template><geoEventServices><geoEventService name="S"><nodes><node name="N">
      <processor uri="com.esri.ges.processor/FieldCalculator/10.4.0"><properties>
      ${property("expression", expression.replaceAll("@", "a"))}${property("resultDestination", "New Field")}
      ${property("newFieldName", "r")}${property("newFieldType", "Double")}
      </properties></processor></node></nodes></geoEventService></geoEventServices></template>`,
  ],
])("a formula imported from %s", (_system, configuration) => {
  // Lowering adds conversions, so a formula's own boundary lies below the limit.
  test.each([
    [256, 60, "ok"],
    [256, 257, "limit_depth"],
    [HIGHEST, 300, "ok"],
    [HIGHEST, 1025, "limit_depth"],
    [HIGHEST, 20_000, "limit_depth"],
  ])("under a limit of %i, %i deep: %s", async (limit, depth, expected) => {
    for (const formula of [
      nested("(", "@", ")", depth),
      nested("1 + (", "@", ")", depth),
      `@${" + 1".repeat(depth)}`,
    ]) {
      expect(await verdict(configuration(formula), '{"a":1}', { limits: { depth: limit } })).toBe(expected);
    }
  });
});
