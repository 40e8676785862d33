// YAML to JSON text without going through JavaScript values, which would round numbers and reorder keys.
import { type Document, isAlias, isMap, isScalar, isSeq, type Node, type Scalar, type YAMLMap } from "yaml";
import { YamlFault } from "./yaml-fault.ts";

/** Aliases of aliases can describe an exponential amount of JSON. */
const MOST_ALIASED_TEXT = 16 * 1024 * 1024;
/** So that merges of empty objects count too. */
const MERGE_COST = 1024;
const DEEPEST = 1100;

/** A scalar as it is written: as keys, `007` and `1.10` are names, not numbers. */
export function writtenText(node: unknown): string | undefined {
  return isScalar(node) ? (node.source ?? String(node.value)) : undefined;
}

function numberJson(node: Scalar): string {
  const source = node.source ?? "";
  if (/^0[xo]/.test(source)) return String(BigInt(source));
  const parts = /^\+?(-?)(\d*)(?:\.(\d*))?([eE].+)?$/.exec(source);
  if (!parts) throw new YamlFault(node, `JSON has no number ${source}`, "Put it in quotes if it is text.");
  const [, sign, whole, fraction, exponent = ""] = parts;
  // Leading zeros mark a code, such as a postal code, and a number would lose them.
  if (/^0\d/.test(whole)) return JSON.stringify(source);
  return `${sign}${whole || "0"}${fraction ? `.${fraction}` : ""}${exponent}`;
}

function scalarJson(node: Scalar): string {
  const { value } = node;
  if (typeof value === "number") return numberJson(node);
  return JSON.stringify(value === null || typeof value === "boolean" ? value : writtenText(node));
}

class Converter {
  readonly #document: Document;
  readonly #aliased = new Map<Node, string>();
  /** Finding an anchor walks the whole document. */
  readonly #targets = new Map<Node, Node | undefined>();
  #aliasedText = 0;

  constructor(document: Document) {
    this.#document = document;
  }

  json(node: unknown, depth: number): string {
    if (isScalar(node)) return scalarJson(node);
    if (isAlias(node)) return this.#aliasJson(node, depth);
    if (!isSeq(node) && !isMap(node)) return "null";
    if (depth > DEEPEST) throw new YamlFault(node, "this is nested too deeply, or contains itself");
    if (isSeq(node)) return `[${node.items.map((item) => this.json(item, depth + 1)).join(",")}]`;
    const members = [...this.#members(node, depth + 1)];
    return `{${members.map(([key, json]) => `${JSON.stringify(key)}:${json}`).join(",")}}`;
  }

  #members(map: YAMLMap, depth: number): Map<string, string> {
    const members = new Map<string, string>();
    const ownKeys = new Set<string>();
    for (const { key, value } of map.items) {
      const name = writtenText(this.#resolve(key));
      if (name === undefined) {
        throw new YamlFault((key as Node) ?? map, "a key must be text", "Put the key in quotes.");
      }
      if (name === "<<" && (key as Scalar).type === "PLAIN") {
        this.#merge(members, (value ?? key) as Node, depth);
        continue;
      }
      if (ownKeys.has(name)) throw new YamlFault(key as Node, `the key '${name}' is repeated`);
      ownKeys.add(name);
      members.set(name, this.json(value, depth));
    }
    return members;
  }

  #merge(members: Map<string, string>, sources: Node, depth: number): void {
    for (const source of isSeq(sources) ? sources.items : [sources]) {
      const map = this.#resolve(source);
      if (!isMap(map)) throw new YamlFault(sources, "only objects can be merged with <<");
      if (depth > DEEPEST) throw new YamlFault(sources, "this is merged into itself");
      for (const [name, json] of this.#members(map, depth + 1)) {
        this.#spend(sources, name.length + json.length);
        if (!members.has(name)) members.set(name, json);
      }
      this.#spend(sources, MERGE_COST);
    }
  }

  #aliasJson(alias: Node, depth: number): string {
    const target = this.#resolve(alias) as Node;
    const json = this.#aliased.get(target) ?? this.json(target, depth + 1);
    this.#aliased.set(target, json);
    this.#spend(alias, json.length);
    return json;
  }

  #spend(alias: Node, size: number): void {
    this.#aliasedText += size;
    if (this.#aliasedText > MOST_ALIASED_TEXT) throw new YamlFault(alias, "aliases expand to over 16 MiB");
  }

  #resolve(node: unknown): unknown {
    if (!isAlias(node)) return node;
    const target = this.#targets.get(node) ?? node.resolve(this.#document);
    this.#targets.set(node, target);
    if (target) return target;
    throw new YamlFault(node, `there is no anchor '${node.source}'`, "Put the text in quotes.");
  }
}

export function yamlToJson(document: Document): string {
  return new Converter(document).json(document.contents, 0);
}
