// Edits in which the engine finds the expressions.
import type { Suggestion } from "fieldwright/tools";
import { asWritten } from "../engine/job.ts";
import { parsed } from "../mapping/edits.ts";
import { jsonObject } from "../mapping/parts.ts";
import { type Change, drawnStep, UNFILLED, writtenTargets } from "../mapping/targets.ts";
import { leavesOf, shownValue } from "../records/leaves.ts";
import { isWithin } from "../records/paths.ts";
import { keyOf } from "../records/tree.ts";
import { MappingSource } from "../source.ts";
import { counted, shortened } from "../ui/dom.ts";
import { type Board, prefixOf, suggestOn } from "./asking.ts";
import { jsonFor } from "./constants.ts";
import type { Edit, Target } from "./picture.ts";
import { sourceKey } from "./targets.ts";

const WANTED_ROWS = 3;

export function doubtsOf({ fields }: Suggestion, prefix = ""): [string, string][] {
  return fields.flatMap(({ path, expression, doubt }): [string, string][] =>
    expression && doubt ? [[keyOf(prefix + path), doubt]] : [],
  );
}

/** A list that is mapped item by item is one change, with all its fields. */
function changesOf({ text }: Suggestion, prefix: string): Change[] {
  const root = parsed(text);
  return writtenTargets(root, drawnStep(root, true)).flatMap(({ path, expression, item, range }) => {
    if (path.includes("[*]")) return [];
    return {
      path: prefix + path,
      expression: item ? JSON.parse(text.slice(range.start, range.end)) : expression,
    };
  });
}

/** Fills the empty fields within `parent`, from the sources within `origin`. */
export async function suggestEmpty(board: Board, parent = "$", origin = "$"): Promise<Edit> {
  const empty = board.targets.filter(
    ({ key, filled, hasChildren }) => filled === "no" && !hasChildren && isWithin(key, parent),
  );
  const groups = new Map<string, Target[]>();
  for (const target of empty) {
    const prefix = prefixOf(board.scopes(target));
    groups.set(prefix, [...(groups.get(prefix) ?? []), target]);
  }
  const changes: Change[] = [];
  const doubtful: [string, string][] = [];
  let found = 0;
  for (const [prefix, wanted] of groups) {
    const scopes = board.scopes(wanted[0]);
    const others = board.sources.filter(
      ({ key, reach, depth }) => reach && depth === 0 && !isWithin(origin, key),
    );
    const narrowing =
      origin === "$" || others.length === 0
        ? []
        : [
            {
              remove: others
                .map(({ reach }) => reach)
                .filter((path) => !scopes.some(({ item }) => item === path)),
            },
          ];
    const suggestion = await suggestOn(await board.rowsIn(scopes, narrowing), {
      schema: board.schemaOf(wanted, scopes),
    });
    changes.push(...changesOf(suggestion, prefix));
    doubtful.push(...doubtsOf(suggestion, prefix));
    found += suggestion.fields.filter(
      ({ path, expression }) => expression && wanted.some(({ key }) => key === keyOf(prefix + path)),
    ).length;
  }
  const message =
    empty.length === 0 ? "No field is empty." : `Filled ${found} of ${counted(empty.length, "empty field")}.`;
  return { mapping: board.changed(changes), doubtful, message };
}

export async function wantedRows(board: Board, target: Target): Promise<string[]> {
  const scopes = board.scopes(target);
  const rows = (await board.rowsIn(scopes)).slice(0, WANTED_ROWS);
  return rows.map((row) => {
    const leaves = leavesOf(row).filter(({ path }) => isWithin(path, scopes.at(-1)?.item ?? "$"));
    const own = leaves.filter(({ pattern }) => target.sources.includes(sourceKey(pattern, scopes) ?? ""));
    return shortened([...new Set([...own, ...leaves])].map(({ json }) => shownValue(json)).join(" · "), 200);
  });
}

export async function fromWanted(board: Board, target: Target, wanted: string[]): Promise<Edit> {
  const all = await board.rowsIn(board.scopes(target));
  const rows = [...all.filter((_, index) => wanted[index]), ...all.filter((_, index) => !wanted[index])];
  const records = wanted.filter(Boolean).map((typed) => jsonObject([[target.name, jsonFor(target, typed)]]));
  if (records.length === 0) throw new Error("Type the value for at least one row.");
  const [{ expression, doubt }] = (await suggestOn(rows, { example: asWritten(`[${records}]`) })).fields;
  if (!expression)
    throw new Error("No simple expression gives that. Check the value, or type the expression.");
  const mapping = board.changed([{ path: target.path, expression }]);
  return { mapping, doubtful: doubt ? [[target.key, doubt]] : [], message: `Found ${expression}.` };
}

/** Adds the example's fields. Those that the mapping fills already stay as they are. */
export async function fromExample(board: Board, example: string): Promise<Edit> {
  const json = new MappingSource(example).toMapping().trim();
  if (!/^[[{]/.test(json)) throw new Error('Write the example as a record, such as { "name": "Ada" }.');
  const suggestion = await suggestOn(await board.rows([]), {
    example: asWritten(json.startsWith("[") ? json : `[${json}]`),
  });
  const unfound = suggestion.fields
    .filter(({ expression }) => !expression)
    .map(({ path }) => ({ path, expression: UNFILLED }));
  const isFree = (path: string) =>
    !board.targets.some(({ key, filled }) => filled === "drawn" && isWithin(keyOf(path), key));
  const order = suggestion.fields.map(({ path }) => keyOf(path));
  const placeOf = ({ path }: Change) =>
    order.findIndex((key) => isWithin(key, keyOf(path)) || key === keyOf(path));
  const changes = [...changesOf(suggestion, ""), ...unfound]
    .filter(({ path }) => isFree(path))
    .sort((a, b) => placeOf(a) - placeOf(b));
  const doubtful = doubtsOf(suggestion).filter(([key]) => isFree(key));
  return { mapping: board.changed(changes), doubtful, message: `Added ${counted(changes.length, "field")}.` };
}
