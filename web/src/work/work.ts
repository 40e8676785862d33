/** Everything the user has written. It is what is saved, shared and sent to the engine. */
export interface Work {
  mapping: string;
  input: string;
  /** For a mapping with `inputs`, a document for each name. */
  inputs: Record<string, string>;
  /** YAML or JSON, as are the variables. */
  tables: string;
  variables: string;
  /** The stages to run of an imported configuration, separated by commas. */
  only: string;
  /** Empty to follow the mapping. */
  inputFormat: string;
  outputFormat: string;
}

export const EMPTY_WORK: Work = {
  mapping: "",
  input: "",
  inputs: {},
  tables: "",
  variables: "",
  only: "",
  inputFormat: "",
  outputFormat: "",
};

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Absent members are empty and unknown ones ignored, so that members can be added within a version. */
export function parseWork(json: string): Work {
  const value: unknown = JSON.parse(json);
  if (!isObject(value)) throw new Error("it holds no mapping");
  const members = Object.entries(EMPTY_WORK).map(([name, empty]) => {
    const member = value[name] ?? empty;
    const texts = name === "inputs" ? (isObject(member) ? Object.values(member) : [null]) : [member];
    if (texts.some((text) => typeof text !== "string")) throw new Error(`its '${name}' is not text`);
    return [name, member];
  });
  return Object.fromEntries(members);
}

export function documentNamed({ inputs }: Work, name: string): string {
  return Object.hasOwn(inputs, name) ? inputs[name] : "";
}
