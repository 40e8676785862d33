// What a mapping says of its inputs and output. It is read from the text, so mistakes in the steps do not hide it.
import { MappingSource } from "../source.ts";
import { isObject, type Work } from "../work/work.ts";

export interface Outline {
  inputFormat: string;
  /** Whether the mapping itself names the input's format. */
  namesInputFormat: boolean;
  encoding: string;
  /** Empty unless the mapping has `inputs`. */
  inputs: { name: string; format: string }[];
  outputFormat: string;
}

const sectionOf = (value: unknown) => (isObject(value) ? value : {});
const textOf = (value: unknown, otherwise: string) => (typeof value === "string" && value) || otherwise;

/** `native` is the mapping as values. Without it the text is parsed, which throws if it is bad YAML. */
export function outlineOf(work: Work, native = new MappingSource(work.mapping).toValue()): Outline {
  const mapping = sectionOf(native);
  const formatOf = (input: unknown) => work.inputFormat || textOf(sectionOf(input).format, "json");
  // A Wizzie plan has `inputs` too, but they are lists.
  const inputs = Object.entries(sectionOf(mapping.inputs)).filter(([, input]) => isObject(input));
  return {
    inputFormat: formatOf(mapping.input),
    namesInputFormat: sectionOf(mapping.input).format !== undefined,
    encoding: textOf(sectionOf(mapping.input).encoding, "utf-8"),
    inputs: inputs.map(([name, input]) => ({ name, format: formatOf(input) })),
    outputFormat: work.outputFormat || textOf(sectionOf(mapping.output).format, "ndjson"),
  };
}
