// The work as a program for Node, an edge worker or the shell.
import { type Outline, outlineOf } from "../engine/outline.ts";
import { MappingSource, printJson, toJson } from "../source.ts";
import { contentTypeOf, extensionOf } from "./formats.ts";
import { compileOptions, objectIn } from "./options.ts";
import type { Work } from "./work.ts";

/** JavaScript for a value of `objectIn`, whose large integers are bigints. */
function literal(value: unknown, indent = ""): string {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const keyOf = (key: string) => {
    // Written plainly, this key would set the prototype.
    if (key === "__proto__") return '["__proto__"]';
    return /^[A-Za-z_]\w*$/.test(key) ? key : JSON.stringify(key);
  };
  const parts = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([key, member]) => (Array.isArray(value) ? "" : `${keyOf(key)}: `) + literal(member, inner));
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  if (parts.length === 0) return open + close;
  const line = Array.isArray(value) ? `[${parts.join(", ")}]` : `{ ${parts.join(", ")} }`;
  if (line.length <= 60 && !line.includes("\n")) return line;
  return `${open}\n${parts.map((part) => `${inner}${part},\n`).join("")}${indent}${close}`;
}

/** An object where one keeps the digits and key order, and otherwise the text. */
function mappingLiteral(source: MappingSource): string {
  const text = source.syntax === "xml" ? source.text : printJson(source.toMapping());
  if (source.syntax !== "xml" && printJson(JSON.stringify(JSON.parse(text))) === text) {
    return literal(JSON.parse(text));
  }
  return `\`${text.replace(/[\\`]|\$\{/g, "\\$&")}\``;
}

function compileCall(work: Work): string {
  const options = literal(compileOptions(work));
  const mapping = mappingLiteral(new MappingSource(work.mapping));
  return `const mapper = await compile(${mapping}${options === "{}" ? "" : `, ${options}`});`;
}

function runOptions(work: Work, indent: string): string {
  const variables = objectIn(work, "variables");
  const lines = [
    ...(variables ? [`variables: ${literal(variables, `${indent}  `)},`] : []),
    "onReject: ({ diagnostic, source }) => console.error(diagnostic.message, source),",
  ];
  return `{\n${lines.map((line) => `${indent}  ${line}\n`).join("")}${indent}}`;
}

function namedDocuments({ inputs }: Outline, read: (name: string, format: string) => string): string {
  const members = inputs.map(({ name, format }) => `${JSON.stringify(name)}: ${read(name, format)}`);
  return `{ ${members.join(", ")} }`;
}

/** Names may come from someone else's link, and must not lead out of the folder. */
function fileName(name: string, format: string): string {
  const encoded = name.replace(/[^\p{L}\d_]/gu, (character) => `-${character.codePointAt(0)}-`);
  return `${encoded.replace(/^-/, "_-")}.${extensionOf(format)}`;
}

function forNode(work: Work): string {
  const outline = outlineOf(work);
  if (outline.inputs.length > 0) {
    const read = (name: string, format: string) => `readFileSync("${fileName(name, format)}")`;
    return `import { readFileSync } from "node:fs";
import { compile } from "fieldwright";

${compileCall(work)}

const documents = ${namedDocuments(outline, read)};
const { bytes } = mapper.run(documents, ${runOptions(work, "")});
process.stdout.write(bytes);
`;
  }
  return `import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { compile } from "fieldwright";

${compileCall(work)}

const input = Readable.toWeb(createReadStream("${fileName("input", outline.inputFormat)}"));
const stream = mapper.stream(${runOptions(work, "")});
await pipeline(input.pipeThrough(stream), process.stdout);
`;
}

function forWorker(work: Work): string {
  const outline = outlineOf(work);
  const read = (name: string) => `await form.get(${JSON.stringify(name)}).arrayBuffer()`;
  const body =
    outline.inputs.length > 0
      ? `const form = await request.formData();
    const documents = ${namedDocuments(outline, read)};
    const output = mapper.run(documents, ${runOptions(work, "    ")}).bytes;`
      : `const output = request.body.pipeThrough(mapper.stream(${runOptions(work, "    ")}));`;
  return `import { compile } from "fieldwright";

${compileCall(work)}

export default {
  async fetch(request) {
    if (!request.body) return new Response("POST the input.", { status: 400 });
    ${body}
    return new Response(output, { headers: { "content-type": "${contentTypeOf(outline.outputFormat)}" } });
  },
};
`;
}

function quoted(word: string): string {
  return /^[\w./=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function hereDocument(path: string, text: string): string {
  let end = "END";
  while (text.split("\n").includes(end)) end += "_";
  return `cat > ${quoted(path)} <<'${end}'\n${text.replace(/\n?$/, "\n")}${end}\n`;
}

function forCommand(work: Work): string {
  const { inputs, inputFormat } = outlineOf(work);
  const { tables = {}, only = [] } = compileOptions(work);
  const mappingFile = `mapping.${new MappingSource(work.mapping).syntax}`;
  const tableFile = (name: string) => fileName(`table_${name}`, "json");
  const words = [
    ["fieldwright", "run", mappingFile],
    inputs.length === 0 ? fileName("input", inputFormat) : [],
    inputs.map(({ name, format }) => ["--input", `${name}=${fileName(name, format)}`]),
    work.inputFormat ? ["--from", work.inputFormat] : [],
    work.outputFormat ? ["--to", work.outputFormat] : [],
    only.map((name) => ["--only", name]),
    Object.keys(tables).map((name) => ["--table", `${name}=${tableFile(name)}`]),
    Object.entries(objectIn(work, "variables") ?? {}).map(([name, value]) => [
      "--var",
      `${name}=${typeof value === "string" ? value : toJson(value)}`,
    ]),
  ].flat(3);
  return [
    hereDocument(mappingFile, work.mapping),
    ...Object.entries(tables).map(([name, table]) => hereDocument(tableFile(name), printJson(toJson(table)))),
    `${words.map(quoted).join(" ")}\n`,
  ].join("\n");
}

/** Each throws if the mapping, tables or variables do not parse. */
export const SNIPPETS = { Node: forNode, Worker: forWorker, Command: forCommand };
