// `npm start`: maps a week of the real USGS feed, and shows the first records and the counts.
import { readFileSync } from "node:fs";
import { compile } from "fieldwright";
import { parse } from "yaml";

const SHOWN = 10;

const mapping = parse(readFileSync(new URL("mapping.yaml", import.meta.url), "utf8"));
const feed = readFileSync(new URL("../../node_modules/vega-datasets/data/earthquakes.json", import.meta.url));

const mapper = await compile(mapping);
const { text, counts } = mapper.run(feed);

const [header, ...rows] = text.split("\n");
console.log([header, ...rows.slice(0, SHOWN), "..."].join("\n"));
console.log(
  `read ${counts.read}, written ${counts.written}, filtered ${counts.filtered}, rejected ${counts.rejected}`,
);
