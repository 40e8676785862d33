// Puts a target's questions to `suggest`, on the records as that target's expression sees them.
import { type Suggestion, type SuggestOptions, suggest } from "fieldwright/tools";
import { type Change, type DrawnStep, withTarget } from "../mapping/targets.ts";
import { isWithin, pathOf, segmentsOf } from "../records/paths.ts";
import type { Drawing } from "./drawing.ts";
import type { Schema, Source, Target } from "./picture.ts";
import { type Scope, scopesOf } from "./targets.ts";

const MOST_ROWS = 300;

export function suggestOn(rows: string[], options: object): Promise<Suggestion> {
  if (rows.length === 0) throw new Error("No record of the sample gets this far.");
  return suggest(rows.slice(0, MOST_ROWS).join("\n"), {
    input: { format: "ndjson" },
    ...options,
  } as SuggestOptions);
}

/** A drawing, with the ways around it that the edits need. */
export class Board {
  readonly drawing: Drawing;
  readonly targets: Target[];
  readonly sources: Source[];

  constructor(drawing: Drawing) {
    this.drawing = drawing;
    this.targets = drawing.picture.targets;
    this.sources = drawing.picture.sources;
  }

  target(key: string): Target {
    const target = this.targets.find((each) => each.key === key);
    if (!target) throw new Error(`There is no field ${key} any more.`);
    return target;
  }

  source(key: string): Source & { reach: string } {
    const source = this.sources.find((each) => each.key === key);
    if (source?.reach === undefined) throw new Error(`The records no longer have ${key} at this step.`);
    return source as Source & { reach: string };
  }

  /** The lists above a field, outermost first. */
  listsAbove<F extends Source | Target>(field: F, fields: F[]): F[] {
    return fields.filter((each) => each.isList && each !== field && isWithin(field.key, each.key));
  }

  /** The lists above a target that have their source, as far down as the first that has none. */
  scopes(target: Target): Scope[] {
    const scopes = scopesOf(target, (key) => this.targets.find((each) => each.key === key));
    const unbound = scopes.findIndex((scope) => scope.target.filled === "no");
    return unbound < 0 ? scopes : scopes.slice(0, unbound);
  }

  /** A source's path as it is read among these items. */
  localPath({ key, reach }: Source & { reach: string }, scopes: Scope[]): string {
    const scope = scopes.findLast(({ source }) => source !== undefined && isWithin(key, source));
    if (!scope) return reach;
    const rest = segmentsOf(reach).slice(segmentsOf(scope.source as string).length);
    return pathOf([{ name: scope.item, indexes: "" }, ...rest]);
  }

  /** A row for each item of the innermost list, which has each list's item as a field; then `more` steps. */
  rows(lists: { item: string; list: string }[], more: object[] = []): Promise<string[]> {
    const steps = lists.flatMap(({ item, list }) => [{ set: { [item]: list } }, { explode: item }]);
    return this.drawing.probe.records(this.#drawn.index, [...steps, ...more]);
  }

  /** Without the lists themselves, or `items[0].qty` could pass for the item's own. */
  rowsIn(scopes: Scope[], more: object[] = []): Promise<string[]> {
    const lists = scopes.flatMap(({ source }, depth) => {
      const list = this.sources.find(({ key, isList }) => key === source && isList);
      return list?.reach ? this.localPath(this.source(list.key), scopes.slice(0, depth)) : [];
    });
    const spare = lists.filter((path) => !scopes.some(({ item }) => item === path));
    return this.rows(listsOf(scopes), spare.length > 0 ? [...more, { remove: spare }] : more);
  }

  /** Of the `wanted` fields, as they lie within the innermost scope. */
  schemaOf(wanted: Target[], scopes: Scope[]): Schema {
    const within = (parent: string | undefined): Schema => {
      const members = this.targets
        .filter((each) => each.parent === parent && wanted.some(({ key }) => isWithin(key, each.key)))
        .map((each) => {
          const own = each.hasChildren
            ? { ...each.schema, required: [], ...within(each.key) }
            : (each.schema ?? {});
          return [each.name, each.isList ? { type: "array", items: own } : own];
        });
      return { type: "object", properties: Object.fromEntries(members) };
    };
    return within(scopes.at(-1)?.target.key);
  }

  changed(changes: Change[], mapping = this.drawing.job.mapping): string {
    const order = this.targets.map(({ path }) => path);
    return changes.reduce((text, change) => withTarget(text, this.#drawn, change, order), mapping);
  }

  get #drawn(): DrawnStep {
    return this.drawing.picture.drawn as DrawnStep;
  }
}

export function listsOf(scopes: Scope[]): { item: string; list: string }[] {
  return scopes.map(({ item, target }) => ({ item, list: target.expression as string }));
}

/** What goes before a path inside the innermost scope. */
export function prefixOf(scopes: Scope[]): string {
  return scopes.length > 0 ? `${scopes.at(-1)?.target.path}[*].` : "";
}
