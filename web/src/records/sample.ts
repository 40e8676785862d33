// Cuts the start of a large file after a record and closes what is open, so that it is a document by itself.

interface Cut {
  end: number;
  /** What closes each container that is open there, outermost first. */
  open: string[];
}

const JSON_MARK = /"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$)|[[\]{}]/g;
const XML_MARK =
  /<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:\]\]>|$)|<\?.*?(?:\?>|$)|<(\/?)([^\s<>/!?]+)(?:"[^"]*"|'[^']*'|[^<>"'])*>/gs;
const CSV_MARK = /(?<=^|[\n\r,;\t|])"[^"]*(?:""[^"]*)*(?:"|$)|\n|\r(?!\n)/g;

/** Each gives the places where something has just ended. `open` is only valid until the next one. */
function* jsonCuts(head: string): Generator<Cut> {
  const open: string[] = [];
  for (const { 0: mark, index } of head.matchAll(JSON_MARK)) {
    if (mark === "{" || mark === "[") open.push(mark === "{" ? "}" : "]");
    else if (mark === open.at(-1) && open.pop()) yield { end: index + 1, open };
  }
}

function* xmlCuts(head: string): Generator<Cut> {
  const open: string[] = [];
  for (const { 0: tag, 1: slash, 2: name, index } of head.matchAll(XML_MARK)) {
    if (!name) continue;
    if (slash) open.pop();
    if (slash || tag.endsWith("/>")) yield { end: index + tag.length, open };
    else open.push(`</${name}>`);
  }
}

function* lineCuts(head: string, marks: RegExp): Generator<Cut> {
  for (const { 0: mark, index } of head.matchAll(marks)) {
    if (!mark.startsWith('"')) yield { end: index, open: [] };
  }
}

function cutsOf(head: string, format: string): Generator<Cut> {
  if (format === "xml") return xmlCuts(head);
  if (format === "json") return jsonCuts(head);
  return lineCuts(head, format === "csv" ? CSV_MARK : /\n/g);
}

/** Undefined if nothing ends within `head`. */
export function sampleOf(head: string, format: string): string | undefined {
  let best: Cut | undefined;
  for (const { end, open } of cutsOf(head, format)) {
    // Records are the shallowest things that go on ending, once any preamble is past.
    const isPastPreamble = best !== undefined && best.end > head.length / 4;
    if (!isPastPreamble || open.length <= (best as Cut).open.length) best = { end, open: [...open] };
  }
  return (
    best &&
    `${head.slice(0, best.end)}\n${best.open
      .reverse()
      .map((closer) => `${closer}\n`)
      .join("")}`
  );
}
