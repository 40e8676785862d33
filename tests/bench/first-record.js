// Run in a fresh process: imports one tool, compiles, maps one record, and prints the time and the output.
const [tool, source, record] = process.argv.slice(2);

const TOOLS = {
  Fieldwright: async () => (await (await import("fieldwright")).compile(source)).run(record).text,
  "jq-wasm": async () => (await (await import("jq-wasm")).loadJq()).raw(record, source, ["-c"]).stdout,
  JSONata: async () =>
    JSON.stringify(await (await import("jsonata")).default(source).evaluate(JSON.parse(record))),
};

const start = performance.now();
const output = await TOOLS[tool]();
const ms = performance.now() - start;
console.log(JSON.stringify({ ms, output }));
