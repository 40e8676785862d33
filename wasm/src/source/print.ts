// A mapping's JSON text laid out for people, with its digits and key order kept.
import { type Document, isCollection, isSeq, parseDocument, type ScalarTag, visit } from "yaml";
import { stringifyValue } from "../values/stringify.ts";

const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\[\s*\]|\{\s*\}|[[\]{},:]|[^\s[\]{},:]+/g;
const LONGEST_INLINE_LIST = 60;

class Digits {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

const digitsTag: ScalarTag = {
  tag: "!digits",
  default: true,
  identify: (value) => value instanceof Digits,
  resolve: (text) => new Digits(text),
  stringify: ({ value }) => (value as Digits).text,
};

/** For a value that may hold a bigint, such as `mapper.mapping`. */
export function toJson(value: unknown): string {
  return stringifyValue(value, "the value");
}

/** As a YAML document, to which comments can be added. */
export function layOut(json: string): Document {
  const document = parseDocument(json, { uniqueKeys: false, customTags: [digitsTag] });
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === "number") node.value = new Digits(node.source ?? "");
      // Unquoted, `<<` would be read as a merge.
      if (node.value !== "<<") node.type = undefined;
    },
    Collection(_key, node) {
      const [start, end] = node.range ?? [0, 0];
      const isShort = end - start <= LONGEST_INLINE_LIST;
      node.flow = node.items.length === 0 || (isSeq(node) && isShort && !node.items.some(isCollection));
    },
  });
  return document;
}

export function printDocument(document: Document): string {
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, blockQuote: false });
}

export function printYaml(json: string): string {
  return printDocument(layOut(json));
}

export function printJson(json: string): string {
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(depth)}`;
  const pieces = (json.match(JSON_TOKEN) ?? []).map((token) => {
    if (token === ",") return `,${newLine()}`;
    if (token === ":") return ": ";
    if (token === "{" || token === "[") {
      depth++;
      return token + newLine();
    }
    if (token !== "}" && token !== "]") return token;
    depth--;
    return newLine() + token;
  });
  return `${pieces.join("")}\n`;
}
