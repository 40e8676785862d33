// What the mapper element shows, and what it asks of the engine. All of it can cross to a worker.
import type { Counts } from "fieldwright";
import type { Job } from "../engine/job.ts";
import type { DrawnStep } from "../mapping/targets.ts";
import type { Field } from "../records/tree.ts";
import type { Range } from "../source.ts";

export interface SourceFacts {
  type: string;
  /** As JSON. */
  sample?: string;
  /** `made` is no input field: an earlier step writes it. `absent` is read, but not in the sample. */
  use: "mapped" | "consulted" | "unused" | "absent" | "made";
  /** Its path where the drawn step reads it; absent if earlier steps have dropped it. */
  reach?: string;
}

export interface TargetFacts {
  type: string;
  /** By the drawn step, by another step, by passing through, or not at all. */
  filled: "drawn" | "step" | "kept" | "no";
  expression?: string;
  /** The name of the item, of a list that is mapped item by item. */
  item?: string;
  /** Keys of source fields. */
  sources: string[];
  sample?: string;
  /** The step that writes it, from 0, if that is not the drawn one. */
  step?: number;
  range?: Range;
  isRequired: boolean;
  /** Nothing in the sample gives it a value. */
  isUnwritten?: boolean;
  /** Of its value, or of an item if it is a list of plain values. */
  schema?: Schema;
  description?: string;
  mistake?: string;
  warning?: string;
}

export type Source = Field & SourceFacts;
export type Target = Field & TargetFacts;
export type Schema = Record<string, unknown>;
/** Options of an `input` section. */
export type InputOptions = Record<string, string | number>;

export interface Cell {
  text: string;
  faults: string[];
}

export interface ResultRow {
  record: number;
  cells: Cell[];
  isRejected: boolean;
  /** Those that belong to no column. */
  faults: string[];
}

export interface Results {
  /** Keys of target fields. */
  columns: string[];
  rows: ResultRow[];
  counts: Counts;
}

export interface Picture {
  /** The text that it is the picture of. */
  mapping: string;
  sources: Source[];
  targets: Target[];
  steps: { verb: string; text: string; range?: Range }[];
  /** Absent if the picture cannot edit this mapping; `note` then says why. */
  drawn?: DrawnStep;
  note?: string;
  /** The mapping's `input` section as JSON, if that can be edited. */
  input?: string;
  /** The signatures of the mapping's own functions. */
  functions: string[];
  /** What keeps the mapping from running. */
  mistakes: string[];
  warnings: string[];
  results?: Results;
}

/** A changed mapping, with the key of each target that is only a guess, and what to check. */
export interface Edit {
  mapping: string;
  doubtful?: [string, string][];
  message: string;
}

export interface Fit {
  /** The key of a source field. */
  source: string;
  expression: string;
}

export interface ValueTable {
  /** The values seen, and those that the table has already, each with its entry. */
  entries: [string, string][];
  keepsOthers: boolean;
}

/** `target` and `source` are keys of fields. Each rejects with a reason that can be shown. */
export interface PictureEngine {
  start(job: Job, known?: InputOptions): Promise<Edit>;
  picture(job: Job): Promise<Picture>;
  fits(job: Job, target: string): Promise<Fit[]>;
  connect(job: Job, target: string, source: string): Promise<Edit>;
  join(job: Job, target: string, source: string, separator: string): Promise<Edit>;
  suggest(job: Job): Promise<Edit>;
  /** The first rows that a target is computed for, each as a few of its values. */
  rows(job: Job, target: string): Promise<string[]>;
  fromWanted(job: Job, target: string, wanted: string[]): Promise<Edit>;
  fromExample(job: Job, example: string): Promise<Edit>;
  valueTable(job: Job, target: string): Promise<ValueTable>;
  setValueTable(job: Job, target: string, table: ValueTable): Promise<Edit>;
}
