// Other ways to do a job. Each peer is `(tables, references) => Promise<(bytes) => bytes>`; set-up is not timed.

export const decode = (bytes) => new TextDecoder().decode(bytes);
export const encode = (text) => new TextEncoder().encode(text);

export function writeLines(records) {
  let text = "";
  for (const record of records) text += `${JSON.stringify(record)}\n`;
  return encode(text);
}

export const handWritten = (map) => async (tables) => (bytes) => {
  let text = "";
  for (const line of decode(bytes).split("\n")) {
    if (line !== "") text += `${JSON.stringify(map(JSON.parse(line), tables))}\n`;
  }
  return encode(text);
};

/** One evaluation for all the records, which is faster than awaiting one for each. */
export const jsonata = (source) => async (tables) => {
  const expression = (await import("jsonata")).default(source);
  return async (bytes) => {
    const records = decode(bytes)
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    return writeLines(await expression.evaluate(records, tables));
  };
};

export const jqWasm = (filter) => async (tables) => {
  const jq = await (await import("jq-wasm")).loadJq();
  const used = Object.entries(tables).filter(([name]) => filter.includes(`$${name}`));
  const flags = ["-c", ...used.flatMap(([name, table]) => ["--argjson", name, JSON.stringify(table)])];
  return (bytes) => encode(jq.raw(decode(bytes), filter, flags).stdout);
};

/** These load their wasm from files, so they are left out in Chromium. */
export const NODE_ONLY = ["jq-wasm", "camaro"];
