// The output is new at each keystroke. A parser would read all of it each time; these read only what is in view.
import type { Extension } from "@codemirror/state";
import { Decoration, EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

/** A group's name is the colour of what it matches. */
const JSON_TOKEN =
  /(?<propertyName>"(?:[^"\\]|\\.)*"(?=:))|(?<string>"(?:[^"\\]|\\.)*")|(?<number>-?\d[\d.eE+-]*)|(?<keyword>true|false|null)/g;
const XML_TOKEN = /(?<typeName><[/?]?[^\s<>/]+|[/?]?>)|(?<string>(?<==)"[^"<]*")/g;
const CSV_TOKEN = /(?<string>"(?:[^"]|"")*")|(?<number>-?[\d.]+(?=[,;\t|]|$))|[^,;\t|]+/g;

function colorsBy(regexp: RegExp): Extension {
  const matcher = new MatchDecorator({
    regexp,
    decoration({ groups = {} }) {
      const kind = Object.keys(groups).find((name) => groups[name]);
      return kind ? Decoration.mark({ class: `tok-${kind}` }) : null;
    },
  });
  return ViewPlugin.define(
    (view) => ({
      colors: matcher.createDeco(view),
      update({ docChanged, viewportChanged }: ViewUpdate) {
        if (docChanged || viewportChanged) this.colors = matcher.createDeco(view);
      },
    }),
    { decorations: ({ colors }) => colors },
  );
}

export function outputColors(format: string): Extension {
  if (format === "json" || format === "ndjson") return [colorsBy(JSON_TOKEN), EditorView.lineWrapping];
  if (format === "xml") return [colorsBy(XML_TOKEN), EditorView.lineWrapping];
  return format === "csv" ? colorsBy(CSV_TOKEN) : [];
}
