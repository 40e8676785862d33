// Shows the first records of a chosen file, mapped again on every keystroke.
import { compile } from "fieldwright";

const SHOWN = 20;
const FORMATS = { json: "json", ndjson: "ndjson", jsonl: "ndjson", xml: "xml", csv: "csv" };

const [file, mapping, problems, preview] = ["file", "mapping", "problems", "preview"].map((id) =>
  document.getElementById(id),
);
let input = { format: "csv", content: "name,price\nlamp,19.99\ndesk,120\n" };
mapping.value = `{\n  "steps": [\n    { "set": { "cents": "number(price) * 100" } }\n  ]\n}`;

const withBigints = (_key, value) => (typeof value === "bigint" ? String(value) : value);

async function update() {
  const lines = [];
  let mapper;
  try {
    mapper = await compile(mapping.value, { input: { format: input.format } });
    // `records` is lazy, so only the start of a large file is mapped.
    for (const record of mapper.records(input.content)) {
      if (lines.push(JSON.stringify(record, withBigints)) === SHOWN) break;
    }
    problems.textContent = "";
  } catch (error) {
    problems.textContent = error.message;
  } finally {
    mapper?.dispose();
  }
  preview.textContent = lines.join("\n");
}

file.addEventListener("change", async () => {
  const [chosen] = file.files;
  if (!chosen) return;
  input = {
    format: FORMATS[chosen.name.split(".").pop().toLowerCase()],
    content: await chosen.arrayBuffer(),
  };
  update();
});
mapping.addEventListener("input", update);
update();
