import { json } from "@codemirror/lang-json";
import { xml } from "@codemirror/lang-xml";
import { yaml } from "@codemirror/lang-yaml";
import { StreamLanguage } from "@codemirror/language";
import type { Extension } from "@codemirror/state";

const csv = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^[,;\t|]/)) return "punctuation";
    if (stream.match(/^"(?:[^"]|"")*"/)) return "string";
    if (stream.match(/^-?[\d.]+(?=[,;\t|]|$)/)) return "number";
    stream.match(/^[^,;\t|]+/);
    return null;
  },
});

export function languageOf(format: string): Extension {
  if (format === "json" || format === "ndjson") return json();
  if (format === "yaml") return yaml();
  if (format === "xml") return xml();
  return format === "csv" ? csv : [];
}
