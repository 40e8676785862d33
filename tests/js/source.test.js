import { describe, expect, test } from "vitest";
import { MappingSource } from "../../dist/source/mapping-source.js";
import { printJson, printYaml } from "../../dist/source/print.js";

const toJson = (yaml) => new MappingSource(yaml).toMapping();

describe("YAML", () => {
  test.each([
    ["b: 1.10\n10: 12345678901234567890\n2: 1e999", '{"b":1.10,"10":12345678901234567890,"2":1e999}'],
    ["007: 00501\n1.50: no\ntrue: ~\nnull:", '{"007":"00501","1.50":"no","true":null,"null":null}'],
    ["a: [+1, .5, 2., -0.50, 0x1F, 2024-01-02]", '{"a":[1,0.5,2,-0.50,31,"2024-01-02"]}'],
    [
      "a: &x { k: 1, m: 1 }\nb: { <<: *x, m: 2 }\nc: *x",
      '{"a":{"k":1,"m":1},"b":{"k":1,"m":2},"c":{"k":1,"m":1}}',
    ],
    ["\ufeffa: |\r\n  x\r\n  y\r\n", '{"a":"x\\ny\\n"}'],
    ["{ steps: [] }", '{"steps":[]}'],
  ])("%j keeps its digits and order", (yaml, json) => expect(toJson(yaml)).toBe(json));

  const bomb = Array.from({ length: 40 }, (_, n) => `k${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n");
  const mergeBomb = Array.from({ length: 40 }, (_, n) => `k${n + 1}: &a${n + 1} {<<: [*a${n}, *a${n}]}`).join(
    "\n",
  );
  test.each([
    ["a: 1\nb: @id", 2, "double quotes"],
    ["a: 'x' == b", 1, "double quotes"],
    ["a: !exists(b)", 1, "double quotes"],
    ["a: 1\na: 2", 2, "repeated"],
    ["a: .inf", 1, "no number"],
    ["a: *b", 1, "no anchor"],
    ["a: &a [*a]", 1, "contains itself"],
    ["a: 1\n---\nb: 2", 2, "one YAML document"],
    ["# nothing", 1, "empty"],
    [`k0: &a0 x\n${bomb}`, expect.any(Number), "aliases expand"],
    [`k0: &a0 {}\n${mergeBomb}`, expect.any(Number), "aliases expand"],
  ])("mistake %# is refused with its line", (yaml, line, words) => {
    const diagnostics = [expect.objectContaining({ code: "invalid_yaml", line })];
    expect(() => toJson(yaml)).toThrow(
      expect.objectContaining({ diagnostics, message: expect.stringContaining(words) }),
    );
  });
});

describe("a span is found in the source", () => {
  test.each([
    "a: x + wrong + y # wrong",
    "a: 'x & ''😀'' & wrong'",
    'a: "\\"\\u00e9\\t\\U0001F600\\\\\\" & \\\n   wrong"',
    "a: x +\n   y +\n   wrong",
    "a: >- # note\n  x +\n\n  wrong\n",
    "a: |\r\n  x +\r\n    wrong\r\n",
    '{\n\t"a": "\\"q\\"\\n& wrong"\n}',
  ])("%j", (text) => {
    const source = new MappingSource(text);
    const start = JSON.parse(source.toMapping()).a.indexOf("wrong");
    const at = text.indexOf("wrong");
    expect(source.locate({ pointer: "/a", span: { start, end: start + 5 } })).toEqual({
      start: at,
      end: at + 5,
    });
  });

  test.each([
    [{ pointer: "/s/0/a~1b" }, "value"],
    [{ pointer: "/s/0/a~1b", code: "unknown_key" }, "a/b"],
    [{ pointer: "/s/5/x" }, "s"],
    [{ pointer: "/t/a~1b" }, "value"],
  ])("%j marks %s", (diagnostic, marked) => {
    const text = "s:\n  - &x { a/b: value }\nt: *x";
    const { start, end } = new MappingSource(text).locate(diagnostic);
    expect(text.slice(start, end)).toBe(marked);
  });
});

test("a mapping is printed as a person would write it", () => {
  const json = `{"steps":[{"set":{"10":1.50,"@id":"'x'","n":"a + 1","zip":"007"}},{"remove":["a","b"]}],"tables":{}}`;
  expect(printYaml(json)).toBe(
    `steps:
  - set:
      "10": 1.50
      "@id": "'x'"
      n: a + 1
      zip: "007"
  - remove: [a, b]
tables: {}
`,
  );
  expect(printJson('{"a":[1.50,{}],"b":"[,]"}')).toBe(
    '{\n  "a": [\n    1.50,\n    {}\n  ],\n  "b": "[,]"\n}\n',
  );
});
