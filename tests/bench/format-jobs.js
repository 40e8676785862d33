import { decode, encode, writeLines } from "./peers.js";

const childNamed = (node, name) => node.children.find((child) => child.tagName === name);
const textOf = (node, name) => childNamed(node, name).children[0];

const xml = {
  name: "xml",
  data: "earthquakesXml",
  mapping: {
    input: { format: "xml", records: "/features/feature" },
    steps: [
      {
        select: {
          id: "@id",
          mag: "number(properties.mag)",
          place: "properties.place",
          time: "properties.time",
          net: "properties.net",
          depth: "number(geometry.depth)",
        },
      },
    ],
  },
  targets: { "fast-xml-parser": 25, camaro: 2, txml: 4 },
  peers: {
    async "fast-xml-parser"() {
      const { XMLParser } = await import("fast-xml-parser");
      const parser = new XMLParser({
        ignoreAttributes: false,
        attributeNamePrefix: "",
        parseTagValue: false,
      });
      const pick = ({ id, properties: { mag, place, time, net }, geometry }) => ({
        id,
        mag: Number(mag),
        place,
        time,
        net,
        depth: Number(geometry.depth),
      });
      return (bytes) => writeLines(parser.parse(decode(bytes)).features.feature.map(pick));
    },
    async camaro() {
      const { transform } = await import("camaro");
      const fields = {
        id: "@id",
        mag: "number(properties/mag)",
        place: "properties/place",
        time: "properties/time",
        net: "properties/net",
        depth: "number(geometry/depth)",
      };
      return async (bytes) => writeLines(await transform(bytes, ["/features/feature", fields]));
    },
    async txml() {
      const { parse } = await import("txml/txml");
      const pick = (feature) => {
        const properties = childNamed(feature, "properties");
        return {
          id: feature.attributes.id,
          mag: Number(textOf(properties, "mag")),
          place: textOf(properties, "place"),
          time: textOf(properties, "time"),
          net: textOf(properties, "net"),
          depth: Number(textOf(childNamed(feature, "geometry"), "depth")),
        };
      };
      const options = { decodeEntities: true, selfClosingTags: [] };
      return (bytes) =>
        writeLines(childNamed({ children: parse(decode(bytes), options) }, "features").children.map(pick));
    },
  },
};

/** Rows as arrays, which Papa Parse makes faster than objects. */
async function csvReader() {
  const Papa = (await import("papaparse")).default;
  return (bytes) => {
    const { data } = Papa.parse(decode(bytes), { delimiter: ",", skipEmptyLines: true });
    const column = Object.fromEntries(data[0].map((name, index) => [name, index]));
    return { column, rows: data.slice(1) };
  };
}

const csv = {
  name: "csv",
  data: "zipcodes",
  mapping: {
    input: { format: "csv" },
    steps: [{ select: { zip: "zip_code", city: "city", lat: "number(latitude)", lon: "number(longitude)" } }],
  },
  targets: { "Papa Parse": 3 },
  peers: {
    async "Papa Parse"() {
      const read = await csvReader();
      return (bytes) => {
        const { column, rows } = read(bytes);
        return writeLines(
          rows.map((row) => ({
            zip: row[column.zip_code],
            city: row[column.city],
            lat: Number(row[column.latitude]),
            lon: Number(row[column.longitude]),
          })),
        );
      };
    },
  },
};

function entryOf(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return map.get(key);
}

function flightTree({ column, rows }) {
  const origins = new Map();
  for (const row of rows) {
    const destinations = entryOf(origins, row[column.origin], () => new Map());
    const flights = entryOf(destinations, row[column.destination], () => []);
    flights.push({ "@date": row[column.date], "@delay": row[column.delay] });
  }
  const Origin = [...origins].map(([origin, destinations]) => ({
    "@code": origin,
    Destination: [...destinations].map(([destination, Flight]) => ({ "@code": destination, Flight })),
  }));
  return { Flights: { Origin } };
}

const FLIGHT = { "@date": "date", "@delay": "delay", "#key": "$recordNo" };
const DESTINATION = { "@code": "destination", "Flight[]": FLIGHT };

const nest = {
  name: "nest",
  data: "flightsCsv",
  mapping: {
    input: { format: "csv" },
    steps: [{ nest: { Flights: { "Origin[]": { "@code": "origin", "Destination[]": DESTINATION } } } }],
    output: { format: "xml", declaration: false },
  },
  targets: { "Papa Parse + fast-xml-parser": 5 },
  peers: {
    async "Papa Parse + fast-xml-parser"() {
      const read = await csvReader();
      const { XMLBuilder } = await import("fast-xml-parser");
      const builder = new XMLBuilder({
        ignoreAttributes: false,
        attributeNamePrefix: "@",
        suppressEmptyNode: true,
      });
      return (bytes) => encode(builder.build(flightTree(read(bytes))));
    },
  },
};

export const FORMAT_JOBS = [xml, csv, nest];
