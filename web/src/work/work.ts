/** Where a document goes: the one input, one of `inputs`, or one of `references`. */
export type Slot = "input" | `${"inputs" | "references"}/${string}`;

/** The file that a document came from. */
export interface OpenedFile {
  name: string;
  size: number;
  /** In base64, unless they are ASCII or the text has been edited. How they decode depends on the mapping. */
  bytes?: string;
  /** The work holds only the start of it, or of a workbook nothing. */
  isLarge?: boolean;
  isWorkbook?: boolean;
  isEdited?: boolean;
}

/** Everything the user has written. It is what is saved, shared and sent to the engine. */
export interface Work {
  mapping: string;
  input: string;
  /** For a mapping with `inputs` or `references`, a document for each name. */
  inputs: Record<string, string>;
  references: Record<string, string>;
  files: Partial<Record<Slot, OpenedFile>>;
  // These four are YAML or JSON.
  tables: string;
  variables: string;
  functions: string;
  schema: string;
  /** The stages to run of an imported configuration, separated by commas. */
  only: string;
  /** Empty to follow the mapping. */
  inputFormat: string;
  outputFormat: string;
}

export const MAIN = "input";
export const SIDES = ["tables", "variables", "functions", "schema"] as const;
export const TEXTS = ["mapping", ...SIDES] as const;
export type Side = (typeof SIDES)[number];
export type TextName = (typeof TEXTS)[number];

export const EMPTY_WORK: Work = {
  mapping: "",
  input: "",
  inputs: {},
  references: {},
  files: {},
  tables: "",
  variables: "",
  functions: "",
  schema: "",
  only: "",
  inputFormat: "",
  outputFormat: "",
};

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const isText = (value: unknown) => typeof value === "string";

function isFile(value: unknown): boolean {
  if (!isObject(value) || !isText(value.name) || typeof value.size !== "number") return false;
  return value.bytes === undefined || (isText(value.bytes) && !/[^\w+/=]/.test(value.bytes));
}

/** Absent members are empty and unknown ones ignored, so that members can be added within a version. */
export function workOf(value: unknown): Work {
  if (!isObject(value)) throw new Error("it holds no mapping");
  const members = Object.entries(EMPTY_WORK).map(([name, empty]) => {
    const member = value[name] ?? empty;
    const parts = isText(empty) ? [member] : isObject(member) ? Object.values(member) : [null];
    if (name === "files" && !parts.every(isFile)) throw new Error("its 'files' is damaged");
    if (name !== "files" && !parts.every(isText)) throw new Error(`its '${name}' is not text`);
    return [name, member];
  });
  return Object.fromEntries(members);
}

export function partsOfSlot(slot: Slot): ["input"] | ["inputs" | "references", string] {
  const slash = slot.indexOf("/");
  return slash < 0 ? [MAIN] : [slot.slice(0, slash) as "inputs", slot.slice(slash + 1)];
}

export function documentAt(work: Work, slot: Slot): string {
  const [section, name] = partsOfSlot(slot);
  if (section === MAIN) return work.input;
  return Object.hasOwn(work[section], name) ? work[section][name] : "";
}

export function withDocument(work: Work, slot: Slot, text: string, file: OpenedFile | undefined): Work {
  const [section, name] = partsOfSlot(slot);
  const { [slot]: _earlier, ...files } = work.files;
  const texts = section === MAIN ? { input: text } : { [section]: { ...work[section], [name]: text } };
  return { ...work, ...texts, files: file ? { ...files, [slot]: file } : files };
}

export function stagesOf({ only }: Work): string[] {
  return only.split(",").flatMap((name) => name.trim() || []);
}
