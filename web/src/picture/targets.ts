// The right side: what the schema wants, what the mapping writes, and the source fields of each.
import type { Diagnostic, Lineage } from "fieldwright";
import { sentenceOf } from "../engine/problems.ts";
import { type DrawnStep, NO_LIST, UNFILLED, type WrittenTarget } from "../mapping/targets.ts";
import type { Fields } from "../records/fields.ts";
import { isWithin, looseKey, overlap, pathsIn, WHOLE_RECORD } from "../records/paths.ts";
import { FieldTree, keyOf } from "../records/tree.ts";
import type { Range } from "../source.ts";
import type { Schema, Target, TargetFacts } from "./picture.ts";
import { schemaFields } from "./schema-fields.ts";
import { type Sources, typeOf } from "./sources.ts";

export interface TargetClues {
  schema: Schema | undefined;
  written: WrittenTarget[];
  /** Absent if the text is not what runs, or cannot be edited. */
  drawn: DrawnStep | undefined;
  /** Absent if the mapping does not compile. */
  lineage: Lineage | undefined;
  /** Of the records that the sample gives. */
  output: Fields;
  problems: [Diagnostic, Range | undefined][];
  locate(pointer: string | undefined): Range | undefined;
}

/** A list that is mapped item by item. */
export interface Scope {
  target: Target;
  item: string;
  /** The key of the source field that gives the items, if one does. */
  source?: string;
}

/** The key of the source field that a path names, among the items of these lists. */
export function sourceKey(path: string, scopes: Scope[]): string | undefined {
  const key = looseKey(path);
  const scope = scopes.findLast(({ item }) => isWithin(key, item));
  if (!scope) return key;
  return scope.source && scope.source + key.slice(scope.item.length);
}

/** Those that a target lies in, outermost first. */
export function scopesOf(target: Target, find: (key: string) => Target | undefined): Scope[] {
  const parent = find(target.parent ?? "");
  if (!parent) return [];
  const scopes = scopesOf(parent, find);
  if (parent.item === undefined) return scopes;
  const [list] = pathsIn(parent.expression ?? "");
  return [...scopes, { target: parent, item: parent.item, source: list && sourceKey(list, scopes) }];
}

export class Targets {
  readonly #tree = new FieldTree<TargetFacts>(() => ({
    type: "",
    filled: "no",
    sources: [],
    isRequired: false,
  }));
  readonly #sources: Sources;
  readonly #clues: TargetClues;
  /** Of every field of the sample's output, and those above them. */
  readonly #seen = new FieldTree<{ sample?: string }>(() => ({}));

  constructor(sources: Sources, clues: TargetClues) {
    this.#sources = sources;
    this.#clues = clues;
    for (const [path, json] of clues.output) this.#seen.add(path).sample ??= json;
    for (const { path, ...facts } of schemaFields(clues.schema ?? {}))
      Object.assign(this.#tree.add(path), facts);
    for (const written of clues.written) this.#addWritten(written);
    if (clues.lineage) this.#addLineage(clues.lineage);
    for (const target of this.#tree.list()) this.#complete(target);
  }

  list(): Target[] {
    return this.#tree.list();
  }

  #addWritten({ path, expression, item, range }: WrittenTarget): void {
    const target = this.#tree.add(path);
    const isEmpty = expression === (item ? NO_LIST : UNFILLED);
    Object.assign(target, { expression, item, range, filled: isEmpty ? "no" : "drawn" });
    target.isList ||= item !== undefined;
    for (const [problem, at] of this.#clues.problems) {
      if (at && at.start >= range.start && at.start <= range.end)
        target[problem.severity === "warning" ? "warning" : "mistake"] ??= sentenceOf(problem);
    }

    // Lineage names input fields alone, and none for a list itself.
    const scopes = scopesOf(target, (key) => this.#tree.get(key));
    const isTraced = this.#clues.lineage && scopes.length === 0 && item === undefined;
    for (const key of pathsIn(expression).flatMap((each) => sourceKey(each, scopes) ?? [])) {
      if (isTraced ? !this.#sources.isMade(key) : !this.#sources.has(key)) continue;
      target.sources.push(item || isTraced ? key : this.#sources.read(key, "mapped"));
    }
  }

  #addLineage({ fields, consulted, passthrough, removed }: Lineage): void {
    const sources = this.#sources;
    const { output, written, drawn, locate } = this.#clues;
    for (const path of consulted) sources.read(path, "consulted");
    const stepAt = (pointer = "") =>
      drawn && /^\/steps\/\d/.test(pointer) ? Number(pointer.split("/")[2]) : undefined;
    const lists = written.filter(({ item }) => item).map(({ path }) => keyOf(path));
    for (const { path, expression, pointer, sources: paths } of fields) {
      // A step that may be skipped would leave an input field of the same name in place, if there were one.
      const read = paths.filter((each) => each !== path || expression?.includes(path) || sources.has(path));
      const isMoot = read.length > 0 && !read.some((each) => each.startsWith("$") || sources.has(each));
      const key = keyOf(path);
      if (isMoot && expression === undefined && !this.#tree.get(key) && !this.#seen.get(key)) continue;
      const keys = read.map((each) => sources.read(each, "mapped"));
      const isInList = lists.some((list) => isWithin(key, list));
      if (isInList ? this.#tree.get(key)?.hasChildren !== false : path === WHOLE_RECORD && output.size > 0)
        continue;
      const target = this.#tree.add(path);
      target.sources = [...new Set([...target.sources, ...keys])];
      if (isInList) continue;
      const step = stepAt(pointer);
      const isDrawn = drawn?.exists && (step === drawn.index || (step === undefined && target.range));
      if (isDrawn && target.expression === undefined && !target.hasChildren) target.filled = "kept";
      if (!isDrawn && !target.hasChildren)
        Object.assign(target, { filled: "step", expression, range: locate(pointer), step });
    }

    const named = fields.filter(({ path }) => path !== WHOLE_RECORD).map(({ path }) => looseKey(path));
    const whole = fields.find(({ path }) => path === WHOLE_RECORD);
    // If no record of the sample gets through, the plan alone tells what would.
    const kept =
      output.size === 0 && passthrough
        ? sources.leavesOutside(removed).map(({ path }) => path)
        : output.keys();
    for (const path of kept) {
      if (named.some((each) => overlap(looseKey(path), each))) continue;
      const target = this.#tree.add(path.replace(/\.#text$/, ""));
      if (target.filled !== "no" || target.expression !== undefined) continue;
      const isKept = passthrough && sources.has(path);
      target.sources = (isKept ? [path] : (whole?.sources ?? [WHOLE_RECORD])).map((each) =>
        sources.read(each, "mapped"),
      );
      if (isKept) target.filled = "kept";
      else
        Object.assign(target, {
          filled: "step",
          range: locate(whole?.pointer),
          step: stepAt(whole?.pointer),
        });
    }
  }

  #complete(target: Target): void {
    const seen = this.#seen.get(target.key);
    const parent = this.#tree.get(target.parent ?? "");
    target.sample = seen?.sample;
    target.type ||= typeOf(seen?.sample ?? "null");
    target.isList ||= seen?.isList ?? false;
    // What fills an object whole fills the fields inside it.
    if (target.filled === "no" && parent && parent.filled !== "no" && parent.item === undefined && seen)
      target.filled = "kept";
    target.isUnwritten = target.filled === "step" && !seen && this.#clues.output.size > 0;
    // A field of an optional object is needed only once that object is written.
    if (parent && !parent.isRequired && !this.#isStarted(parent)) target.isRequired = false;
  }

  #isStarted(parent: Target): boolean {
    return [parent, ...this.#tree.list(parent)].some(({ filled }) => filled !== "no");
  }
}
