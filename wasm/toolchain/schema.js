// The JSON Schema of the mapping format, from the catalog.

/** @import { Catalog, Format, Option } from "./catalog-types.js" */

/** @param {string} name */
const ref = (name) => ({ $ref: `#/definitions/${name}` });

/** @type {Record<string, object>} */
const NAMED_TYPES = {
  any: {},
  boolean: { type: "boolean" },
  count: { type: "integer", minimum: 0 },
  text: { type: "string" },
  path: { type: "string" },
  object: { type: "object" },
  expression: { type: ["string", "number", "boolean", "null"] },
  targets: { type: "object" },
  steps: { type: "array", items: ref("step") },
};

/**
 * @param {string} type In the notation of the core's OptionSpec.
 * @param {Option[]} [options] What the word `options` stands for.
 * @returns {object}
 */
function typeSchema(type, options = []) {
  const alternatives = type.split("|").map((alternative) => alternative.trim());
  if (alternatives.every((word) => /^'.*'$/.test(word)))
    return { enum: alternatives.map((word) => word.slice(1, -1)) };
  if (alternatives.length > 1) return { anyOf: alternatives.map((word) => typeSchema(word, options)) };
  if (type.endsWith("[]")) return { type: "array", items: typeSchema(type.slice(0, -2), options) };
  if (type === "options") return objectSchema(options);
  if (!Object.hasOwn(NAMED_TYPES, type)) throw new Error(`the schema has no rule for the type "${type}"`);
  return NAMED_TYPES[type];
}

/**
 * @param {Option[]} options
 * @param {Record<string, object>} [refined] Stands in for the described type of these options.
 */
function objectSchema(options, refined = {}) {
  const required = options.filter((option) => option.required).map((option) => option.name);
  const properties = options.map(({ name, type, text }) => [
    name,
    { description: text, ...(refined[name] ?? typeSchema(type)) },
  ]);
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  };
}

/** @param {Catalog} catalog */
function stepSchema({ steps, sections }) {
  const verbs = steps.map(({ verb, type, text }) => ({ name: verb, type, text, required: false }));
  const refined = Object.fromEntries(steps.map((step) => [step.verb, typeSchema(step.type, step.options)]));
  return {
    ...objectSchema([...verbs, ...sections.step], refined),
    oneOf: steps.map(({ verb }) => ({ required: [verb] })),
  };
}

/**
 * @param {Format[]} formats
 * @param {Option[]} common
 */
function sectionSchema(formats, common) {
  const format = { enum: formats.map(({ name }) => name) };
  // Without `format`, the caller or a file's extension may still choose any of them.
  const anyFormat = formats.flatMap(({ options }) =>
    options.map((option) => ({ ...option, type: "any", required: false })),
  );
  return {
    ...objectSchema([...common, ...anyFormat], { format }),
    allOf: formats.map(({ name, options }) => ({
      if: { properties: { format: { const: name } }, required: ["format"] },
      // biome-ignore lint/suspicious/noThenProperty: a keyword of JSON Schema
      then: objectSchema([...common, ...options], { format }),
    })),
  };
}

/** @param {Catalog} catalog */
export function schemaOf(catalog) {
  const { sections } = catalog;
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Fieldwright mapping",
    ...objectSchema(sections.mapping, {
      version: { const: 1 },
      input: { allOf: [ref("input")] },
      inputs: { type: "object", additionalProperties: ref("input") },
      tables: { type: "object", additionalProperties: { type: "object" } },
      definitions: { type: "object", additionalProperties: { type: "object" } },
      references: { type: "object", additionalProperties: ref("input") },
      tests: { type: "array", items: objectSchema(sections.test) },
      output: { allOf: [ref("output")] },
      outputs: { type: "object", additionalProperties: ref("output") },
    }),
    definitions: {
      step: stepSchema(catalog),
      input: sectionSchema(catalog.inputs, sections.input),
      output: sectionSchema(catalog.outputs, sections.output),
    },
  };
}
