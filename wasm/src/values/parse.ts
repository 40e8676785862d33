/** 2^53 has sixteen digits. */
const LONG_DIGITS = /(?<![\d.])\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** `JSON.parse`, except that an integer beyond 2^53 is a bigint. */
export function parseValue(json: string): unknown {
  if (!LONG_DIGITS.test(json)) return JSON.parse(json);

  // Node 20's reviver does not see a number's digits, so they travel as text behind a mark that no data has.
  const mark = `bigint${Math.random()}:`;
  let found = false;
  const marked = json.replace(STRING_OR_NUMBER, (token) => {
    if (!/^-?\d{16,}$/.test(token) || Number.isSafeInteger(Number(token))) return token;
    found = true;
    return `"${mark}${token}"`;
  });
  if (!found) return JSON.parse(json);
  return JSON.parse(marked, (_key, value) =>
    typeof value === "string" && value.startsWith(mark) ? BigInt(value.slice(mark.length)) : value,
  );
}

/** The records of compact NDJSON that ends in a newline. */
export function parseLines(lines: string): unknown[] {
  return parseValue(`[${lines.slice(0, -1).replaceAll("\n", ",")}]`) as unknown[];
}
