// Random JSON Schemas, and values that share their names and numbers, so that most rules have something to say.
import fc from "fast-check";

const { constantFrom: pick, oneof } = fc;

const name = pick("a", "b", "c", "x1");
const names = fc.uniqueArray(name, { maxLength: 2 });
const number = pick(-1, 0, 1, 1.5, 2, 3);
const count = fc.nat(2);
const typeName = pick("null", "boolean", "integer", "number", "string", "array", "object");
const pattern = pick("^a", "\\d$", "^[a-c]+$", "^.$", "\\s", "\\p{Lu}");
const plainObject = (key, member, options) =>
  fc.dictionary(key, member, { ...options, noNullPrototype: true });

export const { value: smallValue } = fc.letrec((tie) => ({
  value: oneof(
    { maxDepth: 2 },
    oneof(number, pick("", "a", "b1", "É", "😀", "a b", "a\n"), pick(true, false, null)),
    fc.array(tie("value"), { maxLength: 3 }),
    plainObject(name, tie("value"), { maxKeys: 3 }),
  ),
}));

const OWN_RULES = {
  type: oneof(typeName, fc.uniqueArray(typeName, { minLength: 1, maxLength: 3 })),
  enum: fc.uniqueArray(smallValue, { minLength: 1, maxLength: 3, selector: JSON.stringify }),
  const: smallValue,
  minimum: number,
  exclusiveMaximum: number,
  multipleOf: pick(0.5, 2),
  minLength: count,
  maxLength: count,
  pattern,
  minItems: count,
  uniqueItems: fc.boolean(),
  required: names,
  maxProperties: count,
  dependentRequired: plainObject(name, names, { maxKeys: 1 }),
};

/** One to three of those keywords. */
function someOf(rules) {
  const entries = Object.entries(rules).map(([keyword, rule]) => fc.tuple(fc.constant(keyword), rule));
  return fc.array(oneof(...entries), { minLength: 1, maxLength: 3 }).map(Object.fromEntries);
}

const { schema } = fc.letrec((tie) => {
  const inner = tie("schema");
  // Only below a field or item may a schema name the whole one.
  const child = oneof({ arbitrary: inner, weight: 8 }, pick({ $ref: "#" }));
  const several = (item) => fc.array(item, { minLength: 1, maxLength: 2 });
  const applicators = {
    properties: plainObject(name, child, { minKeys: 1, maxKeys: 3 }),
    patternProperties: plainObject(pattern, child, { maxKeys: 1 }),
    additionalProperties: child,
    propertyNames: inner,
    dependentSchemas: plainObject(name, inner, { maxKeys: 1 }),
    prefixItems: several(child),
    items: child,
    allOf: several(inner),
    anyOf: several(inner),
    oneOf: several(inner),
    not: inner,
    if: inner,
    // biome-ignore lint/suspicious/noThenProperty: it is a keyword of JSON Schema
    then: inner,
    else: inner,
  };
  return {
    schema: oneof({ maxDepth: 3 }, someOf(OWN_RULES), fc.boolean(), {
      arbitrary: someOf({ ...OWN_RULES, ...applicators }),
      weight: 4,
    }),
  };
});

/** It leaves out `contains` and the `unevaluated` keywords, in which Ajv departs from the standard. */
export const anySchema = schema;

/** Steps that read and edit the fields of `smallValue`. */
export const smallSteps = (() => {
  const path = pick("a", "b", "c", "a.a", "a.b", "b.c", "a[0]", "b[-1].a", "a[*].b", "c[*]");
  const target = pick("a", "b", "d", "a.b", "b.c.a", "a[0]", "a.@k", "e[]");
  const withPath = (...templates) =>
    fc.tuple(pick(...templates), path, path).map(([text, x, y]) => text.replace("X", x).replace("Y", y));
  const expression = oneof(
    path,
    withPath(
      "X ?? Y",
      "[X, Y]",
      "{ a: X, b: Y }",
      "try(X + Y)",
      "try(first(X), Y)",
      "if(X == 1, Y)",
      "X & Y",
    ),
    withPath("case(X, 1, 'one', 'a', Y)", "map(X, x => x.a ?? Y)", "filter(X, x => x != Y)", "merge(X, Y)"),
    withPath(
      "max(X, Y)",
      "reduce(X, Y, (sum, x) => [sum, x])",
      "groupBy(X, x => x.a)",
      "entries(X)",
      "values(X)",
    ),
    pick("$", "1", "'a'", "null"),
  );
  const targets = plainObject(target, expression, { minKeys: 1, maxKeys: 2 });
  const step = (verb, argument) => argument.map((value) => ({ [verb]: value }));
  const editing = oneof(
    ...["set", "default", "select"].map((verb) => step(verb, targets)),
    step("select", expression),
    step("rename", plainObject(path, oneof(path, target), { minKeys: 1, maxKeys: 2 })),
    step("remove", fc.record({ paths: fc.array(path, { minLength: 1, maxLength: 2 }), prune: fc.boolean() })),
    step(
      "explode",
      fc.record({ path, keepEmpty: fc.boolean(), index: pick("at") }, { requiredKeys: ["path"] }),
    ),
    step(
      "lookup",
      fc.record({ from: path, table: pick("t"), to: target }, { requiredKeys: ["from", "table"] }),
    ),
    step("group", fc.record({ by: targets, into: pick("all") })),
    step(
      "group",
      fc.record({ fields: fc.record({ d: withPath("first(X)", "collect(X)", "max(X)", "sum(X)") }) }),
    ),
    pick({ flatten: {} }, { unflatten: {} }, { nest: { "a[]": { b: "b", "c[]": "c" } } }),
    pick(
      { join: { with: "r", on: "a", into: "b" } },
      { join: { with: "r", on: "a", into: "b", many: true } },
    ),
  );
  const when = withPath("exists(X)", "X == Y");
  const cases = fc.array(
    fc.record({ when, steps: fc.array(editing, { maxLength: 1 }) }, { requiredKeys: ["steps"] }),
    {
      minLength: 1,
      maxLength: 2,
    },
  );
  const conditional = fc.tuple(editing, when).map(([each, test]) => ({ ...each, when: test }));
  return fc.array(
    oneof({ arbitrary: editing, weight: 6 }, conditional, step("switch", cases), step("fork", cases)),
    {
      maxLength: 3,
    },
  );
})();

export const smallRecord = plainObject(name, smallValue, { maxKeys: 4 });
