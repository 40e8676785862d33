// What a mapping says of its documents. It is read from its JSON, so mistakes in the steps do not hide it.
import { jsonMembers } from "../mapping/parts.ts";
import { shownValue } from "../records/leaves.ts";
import { formatOfFile } from "../work/formats.ts";
import { MAIN, type Slot, type Work } from "../work/work.ts";
import { sectionOf } from "./job.ts";
import type { Survey } from "./library.ts";

export interface InputOutline {
  slot: Slot;
  name: string;
  format: string;
  /** What decides the format. */
  by: "choice" | "mapping" | "file" | "default";
  encoding?: string;
}

export interface OutputOutline {
  /** Absent for the mapping's `output`. */
  name?: string;
  format: string;
  /** As JSON. */
  section: string;
}

export interface Outline extends Survey {
  /** The inputs, then the references. */
  inputs: InputOutline[];
  outputs: OutputOutline[];
  /** The declared variables, each with its default as JSON. */
  variables: [string, string][];
  tables: string[];
  /** Signatures. */
  functions: string[];
}

const textAt = (section: Map<string, string>, key: string) =>
  section.get(key) && shownValue(section.get(key) as string);

export const isReference = (slot: Slot) => slot.startsWith("references/");

/** `written` is the mapping as JSON, and `native` the same unless it is another system's. */
export function outlineOf(work: Work, written: string, native: string, survey: Survey): Outline {
  const members = jsonMembers(native);
  const keysOf = (section: string) => [...jsonMembers(members.get(section)).keys()];
  function inputOf(slot: Slot, name: string): InputOutline {
    const section = sectionOf(native, slot);
    const ofFile = formatOfFile(work.files[slot]?.name ?? "");
    const formats = {
      choice: isReference(slot) ? "" : work.inputFormat,
      mapping: ofFile && !sectionOf(written, slot).has("format") ? "" : textAt(section, "format"),
      file: ofFile,
      default: "json",
    };
    const [by, format] = Object.entries(formats).find(([, each]) => each) as [InputOutline["by"], string];
    return { slot, name, format, by, encoding: textAt(section, "encoding") };
  }
  const named = (section: "inputs" | "references") =>
    keysOf(section).map((name) => inputOf(`${section}/${name}`, name));
  const inputs = named("inputs").length > 0 ? named("inputs") : [inputOf(MAIN, "input")];

  function outputOf(section = "{}", name?: string): OutputOutline {
    const format =
      (name === undefined && work.outputFormat) || textAt(jsonMembers(section), "format") || "ndjson";
    return { name, format, section };
  }
  const outputs = [...jsonMembers(members.get("outputs"))].map(([name, section]) => outputOf(section, name));
  const hasMain = outputs.length === 0 || members.has("output") || work.outputFormat || work.schema.trim();
  return {
    ...survey,
    inputs: [...inputs, ...named("references")],
    outputs: hasMain ? [outputOf(members.get("output")), ...outputs] : outputs,
    variables: [...jsonMembers(members.get("variables"))],
    tables: keysOf("tables"),
    functions: keysOf("functions"),
  };
}

/** `source` copies the input, in whatever format that has. */
export function formatWritten({ format }: OutputOutline, { inputs }: Outline): string {
  return format === "source" ? inputs[0].format : format;
}
