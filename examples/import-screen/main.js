// A customer drops a file, confirms how its columns become contacts, and imports it. The mapping that they save
// holds the schema, so it takes and refuses the same rows in examples/worker or the command.
import "fieldwright/element";
import { compile } from "fieldwright/yaml";
import schema from "./contact.schema.json";

const MOST_LISTED = 100;
const byId = (id) => document.getElementById(id);
const mapper = document.querySelector("fieldwright-mapper");
mapper.target = schema;

function offer(link, content) {
  URL.revokeObjectURL(link.href);
  link.hidden = content === undefined;
  if (content !== undefined) link.href = URL.createObjectURL(new Blob([content]));
}

function showOutcome(text, rejects = [], records = undefined) {
  const lines = rejects.slice(0, MOST_LISTED).map(({ diagnostic, diagnostics }) => {
    const textContent = `Row ${diagnostic.record}: ${diagnostics.map(({ message }) => message).join("; ")}`;
    return Object.assign(document.createElement("li"), { textContent });
  });
  byId("outcome").textContent = text;
  byId("rejects").replaceChildren(...lines);
  offer(byId("records"), records);
}

function open(file) {
  if (!file) return;
  // Another file has other columns, so it starts from a new suggestion.
  mapper.mapping = undefined;
  mapper.input = file;
  byId("confirm").hidden = false;
  showOutcome("");
}

/** The element has seen only the start of a large file; this maps all of it. */
async function importAll() {
  try {
    const compiled = await compile(mapper.mapping);
    const rejects = [];
    const options = { allErrors: true, onReject: (reject) => rejects.push(reject) };
    const { bytes, counts } = compiled.run(await mapper.input.arrayBuffer(), options);
    // A product would send `bytes` to its server here.
    showOutcome(`Imported ${counts.written} of ${counts.read} rows.`, rejects, bytes);
  } catch (error) {
    showOutcome(`Nothing was imported: ${error.message}`);
  }
}

mapper.addEventListener("change", () => {
  offer(byId("mapping"), mapper.mapping);
  showOutcome("");
});
byId("file").addEventListener("change", ({ target }) => open(target.files[0]));
byId("import").addEventListener("click", importAll);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  open(event.dataTransfer.files[0]);
});
