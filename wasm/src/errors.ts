export interface Diagnostic {
  severity: "error" | "warning";
  code: string;
  message: string;
  hint?: string;
  /** A JSON Pointer into the mapping. */
  pointer?: string;
  /** UTF-16 offsets in the expression at `pointer`; `end` is exclusive. */
  span?: { start: number; end: number };
  /** The input record, from 1. */
  record?: number;
  /** A place in the input, or in a mapping's text that does not parse; from 1. */
  line?: number;
  column?: number;
  /** Which of the mapping's `inputs` or `references` that place is in. */
  input?: string;
  /** With the run option `fileNames`: the record's document, and its number there. */
  file?: string;
  recordInFile?: number;
  /** For a fault in one field of a record: that field, as `lines[2].qty`, and the input fields it comes from. */
  path?: string;
  sources?: string[];
}

/** Every error of Fieldwright's. The message spells out all the diagnostics. */
export class MappingError extends Error {
  override readonly name = "MappingError";
  readonly diagnostics: Diagnostic[];

  constructor(message: string, diagnostics: Diagnostic[], options?: { cause?: unknown }) {
    super(message, options);
    this.diagnostics = diagnostics;
  }
}

/** An error found on the JavaScript side. */
export function failure(
  code: string,
  message: string,
  { cause, ...details }: { hint?: string; record?: number; cause?: unknown } = {},
): MappingError {
  const place = details.record === undefined ? "" : `record ${details.record}: `;
  const hint = details.hint ? `. ${details.hint}` : "";
  return new MappingError(
    `${place}${message} (${code})${hint}`,
    [{ severity: "error", code, message, ...details }],
    cause === undefined ? undefined : { cause },
  );
}

export function outOfMemory(): MappingError {
  return failure("out_of_memory", "there is not enough memory to go on", {
    hint: "Stream the input, or lower the limits recordBytes and heldBytes.",
  });
}

export function messageOf(thrown: unknown): string {
  try {
    // Not instanceof: an error may come from another realm.
    const message = (thrown as Error | undefined)?.message;
    return typeof message === "string" ? message : String(thrown);
  } catch {
    return "a value that has no text";
  }
}

/** The built-in class of an object, whichever realm made it: "Object", "Map", "Uint8Array". */
export function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/** Names a value for a message: "undefined", "NaN", "a string", "a Map". */
export function kindOf(value: unknown): string {
  if (value === null || value === undefined || typeof value === "number") return String(value);
  if (Array.isArray(value)) return "an array";
  const kind = typeof value === "object" && classOf(value) !== "Object" ? classOf(value) : typeof value;
  return `${/^[aeio]/i.test(kind) ? "an" : "a"} ${kind}`;
}
