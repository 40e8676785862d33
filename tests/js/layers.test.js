// The folders of core/src depend on each other one way, as docs/architecture.md draws them.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const root = new URL("../../", import.meta.url);
const read = (path) => readFileSync(new URL(path, root), "utf8");

const [, table] = /^## Layers$(.*?)^## /ms.exec(read("docs/architecture.md"));
const rows = table.match(/^\| `[^|]*/gm).reverse();
const heightOf = new Map(
  rows.flatMap((row, height) => [...row.matchAll(/`(\w+)`/g)].map(([, folder]) => [folder, height])),
);
const files = readdirSync(new URL("core/src", root), { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => /\.[ch]pp$/.test(path));
const folderOf = (path) => path.split("/")[0];

test("every folder has its layer", () => {
  expect([...heightOf.keys()].sort()).toEqual([...new Set(files.map(folderOf))].sort());
});

test("a file includes only its own folder and lower layers", () => {
  const upward = files.flatMap((path) =>
    [...read(`core/src/${path}`).matchAll(/^#include "(.*)"/gm)]
      .map(([, included]) => included)
      .filter((included) => !["fieldwright", folderOf(path)].includes(folderOf(included)))
      .filter((included) => !(heightOf.get(folderOf(included)) < heightOf.get(folderOf(path))))
      .map((included) => `${path} includes ${included}`),
  );
  expect(upward).toEqual([]);
});
