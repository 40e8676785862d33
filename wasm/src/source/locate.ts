// From a diagnostic's pointer and span to offsets in the text of a YAML or JSON mapping.
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, type Node, type Scalar } from "yaml";
import type { Diagnostic } from "../errors.ts";
import { writtenText } from "./yaml-to-json.ts";

/** UTF-16 offsets; `end` is exclusive. */
export interface Range {
  start: number;
  end: number;
}

interface Place {
  key?: unknown;
  value: unknown;
}

const SPELLINGS: Partial<Record<Scalar.Type, RegExp>> = {
  QUOTE_DOUBLE: /\\(?:x\w{2}|u\w{4}|U\w{8}|.)|\S/gs,
  QUOTE_SINGLE: /''|\S/g,
};

function childOf(node: unknown, name: string): Place | undefined {
  if (isSeq(node)) return node.items[Number(name)] ? { value: node.items[Number(name)] } : undefined;
  return isMap(node) ? node.items.findLast(({ key }) => writtenText(key) === name) : undefined;
}

function rangeOf(node: Node): Range {
  const [start, end] = node.range ?? [0, 0];
  return { start, end };
}

/** How many visible UTF-16 units one character or escape of a scalar stands for. */
function visibleUnits(spelling: string): number {
  if (spelling.length === 1) return 1;
  if (/^\\[\stnvfr_LP]/.test(spelling)) return 0;
  if (!/^\\[xuU]/.test(spelling)) return 1;
  return String.fromCodePoint(Number.parseInt(spelling.slice(2), 16)).trim().length;
}

/** Where each visible unit of a scalar's value is written. Folding and indentation change only white space. */
function visibleRanges(text: string, scalar: Scalar): Range[] {
  let { start, end } = rangeOf(scalar);
  const spelling = scalar.type && SPELLINGS[scalar.type];
  if (spelling) [start, end] = [start + 1, end - 1];
  else if (scalar.type !== "PLAIN") start = text.indexOf("\n", start) + 1;
  return [...text.slice(start, end).matchAll(spelling ?? /\S/g)].flatMap((match) => {
    const range = { start: start + match.index, end: start + match.index + match[0].length };
    return Array<Range>(visibleUnits(match[0])).fill(range);
  });
}

function rangeInScalar(text: string, scalar: Scalar, span: Range): Range {
  const ranges = visibleRanges(text, scalar);
  const visibleBefore = (offset: number) => (scalar.source ?? "").slice(0, offset).replace(/\s/g, "").length;
  const start = ranges[visibleBefore(span.start)]?.start ?? ranges.at(-1)?.end ?? rangeOf(scalar).start;
  return { start, end: Math.max(start, ranges[visibleBefore(span.end) - 1]?.end ?? start) };
}

/** The keys and indexes of a JSON Pointer. */
export function tokensOf(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"));
}

function follow(document: Document, pointer: string): Place & { arrived: boolean } {
  let place: Place = { value: document.contents };
  let arrived = true;
  for (const token of tokensOf(pointer)) {
    const parent = isAlias(place.value) ? place.value.resolve(document) : place.value;
    const child = childOf(parent, token);
    arrived = child !== undefined;
    if (!child) break;
    place = child;
  }
  return { key: place.key, value: place.value, arrived };
}

export function scalarAt(document: Document, pointer: string): Scalar.Parsed | undefined {
  const { value, arrived } = follow(document, pointer);
  return arrived && isScalar(value) ? (value as Scalar.Parsed) : undefined;
}

/** A pointer that leads nowhere gives the last place on its way. */
export function locatePointer(text: string, document: Document, diagnostic: Diagnostic): Range | undefined {
  const { key, value, arrived } = follow(document, diagnostic.pointer ?? "");
  const { span, code } = diagnostic;
  const isWritten = isScalar(value) && value.range?.[0] !== value.range?.[1];
  if (isWritten && arrived && span) return rangeInScalar(text, value, span);
  const blamesKey = !isWritten || code === "unknown_key" || code === "unknown_step";
  const node = blamesKey && isNode(key) ? key : value;
  return isNode(node) ? rangeOf(node) : undefined;
}

/** The offset of a line and a column in code points, both from 1. */
export function offsetAt(text: string, line: number, column: number): number {
  const lines = text.split("\n", line);
  const before = [...(lines.pop() ?? "")].slice(0, column - 1);
  return [...lines, before.join("")].join("\n").length;
}

export function positionAt(text: string, offset: number): { line: number; column: number } {
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length, column: [...(lines.at(-1) ?? "")].length + 1 };
}
