// Runs a mapping that comes with the file, such as one saved by examples/import-screen.
import { compile } from "fieldwright/yaml";

/** `form` has `mapping`, as YAML or JSON text, and `file`. A bad row is reported, and the others are mapped. */
export async function mapUpload(form) {
  const [mapping, file] = [form.get("mapping"), form.get("file")];
  const mapper = await compile(typeof mapping === "string" ? mapping : await mapping.text());
  try {
    const rejects = [];
    const { text, records, counts } = mapper.run(typeof file === "string" ? file : await file.arrayBuffer(), {
      allErrors: true,
      onReject: (reject) => rejects.push(reject),
    });
    // JSON.stringify refuses the bigint that a long integer becomes; `output` has its digits as a number.
    const digits = (_key, value) => (typeof value === "bigint" ? String(value) : value);
    return JSON.stringify({ output: text, records, counts, rejects }, digits);
  } finally {
    mapper.dispose();
  }
}
