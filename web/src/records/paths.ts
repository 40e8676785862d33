// Paths as expressions spell them, with `[*]` for any item.

const NAME = String.raw`[@#]?[\p{L}_][\p{L}\p{M}\d_]*(?::[\p{L}_][\p{L}\p{M}\d_]*)?`;
const QUOTED = "`(?:[^`]|``)*`";
const STEP = String.raw`(?:${NAME}|${QUOTED})(?:\[(?:\*|-?\d+)\])*`;
const PLAIN_NAME = new RegExp(`^${NAME}$`, "u");
const PATH = new RegExp(String.raw`^${STEP}(?:\.${STEP})*$`, "u");
const PATH_OR_TEXT = new RegExp(
  String.raw`'[^']*'|"(?:[^"\\]|\\.)*"|(\$?${STEP}(?:\.${STEP})*)(\s*\()?`,
  "gu",
);
const SEGMENT = /(`(?:[^`]|``)*`|[^.[`]+)((?:\[[^\]]*\])*)/g;
const KEYWORD = /^(?:true|false|null|and|or|not|in)$/;

export const WHOLE_RECORD = "$";

export interface Segment {
  /** Without its backticks. */
  name: string;
  /** What follows it, such as `[*]` or `[0]`. */
  indexes: string;
}

export function spellName(name: string): string {
  return PLAIN_NAME.test(name) && !KEYWORD.test(name) ? name : `\`${name.replaceAll("`", "``")}\``;
}

export function isPath(text: string): boolean {
  return PATH.test(text) && !KEYWORD.test(text);
}

export function segmentsOf(path: string): Segment[] {
  return [...path.matchAll(SEGMENT)].map(([, name, indexes]) => ({
    name: name.startsWith("`") ? name.slice(1, -1).replaceAll("``", "`") : name,
    indexes,
  }));
}

export function pathOf(segments: Segment[]): string {
  return segments.map(({ name, indexes }) => spellName(name) + indexes).join(".");
}

/** The path that a key of `select` or `set` writes. */
export function pathOfKey(key: string): string {
  return isPath(key) ? pathOf(segmentsOf(key)) : spellName(key);
}

/** The key that writes one field of this name. */
export function keyOfName(name: string): string {
  return isPath(name) || /[`[]/.test(name) || name === "" ? spellName(name) : name;
}

/** The paths that stand in an expression's text. Lineage knows better, but only of a mapping that compiles. */
export function pathsIn(expression: string): string[] {
  return [...expression.matchAll(PATH_OR_TEXT)].flatMap(([, path, call]) =>
    path && !call && !KEYWORD.test(path) ? path : [],
  );
}

/**
 * A path without its indexes and `#text`. The data decides whether an XML element is a list or carries
 * attributes, and one path reads it either way.
 */
export function looseKey(path: string): string {
  return path.replace(/(`[^`]*`)|\[[^\]]*\]/g, "$1").replace(/\.#text$/, "");
}

/** Both are loose keys. */
export function isWithin(key: string, parent: string): boolean {
  return key === parent || parent === WHOLE_RECORD || key.startsWith(`${parent}.`);
}

export function overlap(a: string, b: string): boolean {
  return isWithin(a, b) || isWithin(b, a);
}
