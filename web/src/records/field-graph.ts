// Joins `mapper.lineage`, which knows the dependencies, to the sample, which knows what fields there are.
import type { Lineage } from "fieldwright";
import { type Fields, isWithin, looseKey } from "./fields.ts";

export interface InputField {
  path: string;
  use: "mapped" | "consulted" | "unused" | "absent";
}

export interface OutputField {
  path: string;
  /** The paths of input fields. */
  sources: string[];
  /** Its place in `lineage.fields`; absent for a field that goes through unchanged. */
  index?: number;
}

export interface FieldGraph {
  inputs: InputField[];
  outputs: OutputField[];
}

export const WHOLE_RECORD = "$";

const overlap = (a: string, b: string) => isWithin(a, b) || isWithin(b, a);

/** Output fields that no step names: they pass through, or come of a step that takes the record whole. */
function unnamedOutputs(lineage: Lineage, input: Fields, output: Fields): OutputField[] {
  const named = lineage.fields.filter(({ path }) => path !== WHOLE_RECORD).map(({ path }) => looseKey(path));
  const whole = lineage.fields.findIndex(({ path }) => path === WHOLE_RECORD);
  const inputPaths = new Map([...input.keys()].map((path) => [looseKey(path), path]));
  const removed = lineage.removed.map(looseKey);
  // If no record of the sample gets through, the plan alone tells what would.
  const kept = [...input.keys()].filter((path) => !removed.some((gone) => isWithin(looseKey(path), gone)));
  const paths = output.size === 0 && lineage.passthrough ? kept : [...output.keys()];

  return paths.flatMap((path): OutputField[] => {
    const key = looseKey(path);
    if (named.some((each) => overlap(key, each))) return [];
    const same = input.has(path) ? path : inputPaths.get(key);
    if (lineage.passthrough && same) return [{ path, sources: [same] }];
    if (whole < 0) return [{ path, sources: [WHOLE_RECORD] }];
    return [{ path, sources: lineage.fields[whole].sources, index: whole }];
  });
}

export function fieldGraph(lineage: Lineage, input: Fields, output: Fields): FieldGraph {
  const sampled = [...input.keys()].map((path) => ({ path, key: looseKey(path) }));
  const extras = new Set<string>();
  function inputsAt(source: string): string[] {
    const key = looseKey(source);
    const exact = sampled.filter((field) => field.key === key);
    const found = exact.length > 0 ? exact : sampled.filter((field) => overlap(field.key, key));
    if (found.length > 0 && source !== WHOLE_RECORD) return found.map(({ path }) => path);
    extras.add(source);
    return [source];
  }

  const unnamed = unnamedOutputs(lineage, input, output);
  const written = lineage.fields
    .map(({ path, sources, expression }, index) => {
      // A step that may be skipped would leave an input field of the same name in place, if there were one.
      const isMoot = (source: string) =>
        source === path &&
        !expression?.includes(path) &&
        !sampled.some(({ key }) => overlap(key, looseKey(path)));
      return { path, sources: sources.filter((source) => !isMoot(source)), index };
    })
    .filter(({ index }) => !unnamed.some((field) => field.index === index));
  const order = [...output.keys()].map(looseKey);
  const placeOf = ({ path }: OutputField) => {
    const key = looseKey(path);
    const place = order.findIndex((each) => overlap(each, key));
    return place < 0 ? order.length : place;
  };
  const outputs = [...unnamed, ...written]
    .map((field) => ({
      ...field,
      sources: [...new Set(field.sources.flatMap(inputsAt))],
      place: placeOf(field),
    }))
    .sort((a, b) => a.place - b.place);

  const mapped = new Set(outputs.flatMap(({ sources }) => sources));
  const consulted = new Set(lineage.consulted.flatMap(inputsAt));
  function useOf(path: string): InputField["use"] {
    const isBuiltIn = path.startsWith("$");
    if (extras.has(path) && !isBuiltIn) return "absent";
    if (mapped.has(path) || mapped.has(WHOLE_RECORD)) return "mapped";
    return consulted.has(path) || consulted.has(WHOLE_RECORD) ? "consulted" : "unused";
  }
  const inputs = [...new Set([...input.keys(), ...extras])].map((path) => ({ path, use: useOf(path) }));
  return { inputs, outputs };
}
