import { type Leaf, leavesOf } from "./leaves.ts";

export interface FieldChange extends Leaf {
  change: "same" | "added" | "changed" | "removed";
  /** The earlier value of a changed field. */
  was?: string;
}

/** The record's fields in order, then those it has lost. */
export function diffRecords(before: string, after: string): FieldChange[] {
  const earlier = new Map(leavesOf(before).map((leaf) => [leaf.path, leaf]));
  const changes = leavesOf(after).map((leaf): FieldChange => {
    const was = earlier.get(leaf.path)?.json;
    earlier.delete(leaf.path);
    if (was === undefined) return { ...leaf, change: "added" };
    return was === leaf.json ? { ...leaf, change: "same" } : { ...leaf, change: "changed", was };
  });
  return [...changes, ...[...earlier.values()].map((leaf): FieldChange => ({ ...leaf, change: "removed" }))];
}

const MOST_CANDIDATES = 50;

/** Which of a step's incoming records an outgoing one came from. After an `explode` there are several. */
export function originOf(incoming: string[], outgoing: string[], index: number): string {
  if (incoming.length === outgoing.length) return incoming[index];
  const record = outgoing[index];
  if (incoming.includes(record)) return record;
  const likeness = (candidate: string) =>
    diffRecords(candidate, record).filter(({ change }) => change === "same").length;
  const scores = incoming.slice(0, MOST_CANDIDATES).map(likeness);
  return incoming[scores.indexOf(Math.max(...scores))] ?? "{}";
}
