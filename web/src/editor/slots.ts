// What may be written at a place in a mapping, according to the catalog.
import { type CatalogOption, type CatalogStep, catalog } from "fieldwright";
import { keysAt, type Place } from "./place.ts";

export const CATALOG = catalog();

export type Slot =
  | { type: "key"; options: CatalogOption[]; verbs: CatalogStep[] }
  | { type: "choice"; choices: string[] }
  | { type: "table" }
  /** `step` is the index of the step that would read it. */
  | { type: "path" | "expression"; step: number };

type Path = Place["path"];

function verbsOf(keys: string[]): CatalogStep[] {
  return CATALOG.steps.filter(({ verb }) => keys.includes(verb));
}

/** The options of the object at a path; none if its keys are the user's own. */
function optionsAt(place: Place, path: Path): CatalogOption[] {
  const [section, , verb, ...rest] = path;
  const { sections, inputs, outputs } = CATALOG;
  if (path.length === 0) return sections.mapping;
  if (section === "steps" && path.length > 1) {
    if (verb === undefined) return sections.step;
    return rest.every((key) => typeof key === "number") ? (verbsOf([String(verb)])[0]?.options ?? []) : [];
  }
  const isInput = (section === "input" && path.length === 1) || (section === "inputs" && path.length === 2);
  if (!isInput && !(section === "output" && path.length === 1)) return [];
  const formats = isInput ? inputs : outputs;
  const written = place.document.getIn([...path, "format"]);
  const format = formats.find(({ name }) => name === written) ?? formats[0];
  return [...(isInput ? sections.input : sections.output), ...format.options];
}

/** The type of the nearest option or verb that holds a path. */
function typeAt(place: Place, path: Path): string {
  for (let depth = path.length - 1; depth > 0; depth--) {
    const option = optionsAt(place, path.slice(0, depth)).find(({ name }) => name === path[depth]);
    if (option) return option.name === "table" ? "table" : option.type;
    if (depth !== 2 || path[0] !== "steps") continue;
    if (path[2] === "rename") return "path";
    return path[2] === "nest" ? "targets" : (verbsOf([String(path[2])])[0]?.type ?? "");
  }
  return "";
}

export function slotAt(place: Place): Slot | undefined {
  const { path, isKey } = place;
  const step = path[0] === "steps" ? Number(path[1]) : stepCount(place);
  const type = typeAt(place, path);
  const isListOfPaths = typeof path.at(-1) === "number" && type.includes("path[]");
  if (isKey && !isListOfPaths) {
    const options = optionsAt(place, path);
    if (options.length > 0)
      return { type: "key", options, verbs: options === CATALOG.sections.step ? CATALOG.steps : [] };
    return /path|targets/.test(type) ? { type: "path", step } : undefined;
  }
  if (type === "table") return { type };
  if (type === "boolean") return { type: "choice", choices: ["true", "false"] };
  if (type.startsWith("'")) return { type: "choice", choices: type.replaceAll("'", "").split("|") };
  if (/expression|targets/.test(type)) return { type: "expression", step };
  return type.includes("path") ? { type: "path", step } : undefined;
}

function stepCount({ document }: Place): number {
  return (document.get("steps") as { items?: unknown[] } | undefined)?.items?.length ?? 0;
}

/** A step has one verb, so once it has that, only its options are left. */
export function unusedKeys(
  place: Place,
  slot: Slot & { type: "key" },
): Pick<typeof slot, "options" | "verbs"> {
  const used = keysAt(place, place.path);
  return {
    options: slot.options.filter(({ name }) => !used.includes(name)),
    verbs: verbsOf(used).length > 0 ? [] : slot.verbs,
  };
}

const WALK_VARIABLES = ["name", "value", "type", "path", "container", "values", "paths"];

export function variablesAt(place: Place, step: number): string[] {
  const earlier = Array.from({ length: step }, (_, index) => keysAt(place, ["steps", index, "let"]));
  const own = [keysAt(place, ["variables"]), ...earlier, place.path[2] === "each" ? WALK_VARIABLES : []];
  return [...new Set([...own.flat(), "recordNo", "recordCount", "parent"])];
}
