import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, inject, test } from "vitest";
import { serve } from "./support/browser.js";
import { command, fragmentOf, poll, usePlayground } from "./support/playground.js";
import { execute, root } from "./support/project.js";

const open = usePlayground();

function exampleFile(folder, start) {
  const name = readdirSync(join(root, "examples", folder)).find((each) => each.startsWith(start));
  return name && readFileSync(join(root, "examples", folder, name), "utf8");
}

const steps = (...lines) => `steps:\n${lines.map((line) => `  - ${line}\n`).join("")}`;
const ndjson = (...lines) => `input: { format: ndjson }\n${steps(...lines)}`;

describe("the gallery", () => {
  test("opens on a working example, with input, mapping and output in view", async () => {
    const app = await open("", { width: 1280, height: 720 });

    expect(await app.lines("output")).toBe(exampleFile("earthquakes", "expected."));
    expect(await app.text("#counts")).toBe("4 read 3 written 1 filtered 0 rejected ");
    expect(await app.text("#time")).toMatch(/^\d+\.\d ms$/);
    for (const editor of ["input", "mapping", "output"]) {
      const { y, height } = await app.page.locator(`#${editor}`).boundingBox();
      expect(height).toBeGreaterThan(100);
      expect(y + height).toBeLessThan(720);
    }
  });

  test("covers every format and system, and each example gives its expected output", async () => {
    const app = await open();
    const ids = await app.page
      .locator("#gallery optgroup option")
      .evaluateAll((all) => all.map(({ value }) => value));
    const formats = { input: new Set(), output: new Set() };
    for (const id of ids.filter((each) => each !== "blank")) {
      await app.page.selectOption("#gallery", id);
      expect(await app.text("#counts"), id).toMatch(/ [1-9]\d* written .* 0 rejected/);
      const output = await app.copied(/^Copy the output$/);
      // The feeds' expected output is that of both inputs.
      if (id.includes(".")) expect(exampleFile(id.split(".")[0], "expected."), id).toContain(output);
      else expect(output, id).toBe(exampleFile(id, "expected."));
      for (const side of ["input", "output"])
        formats[side].add(await app.text(`#${side}-format option:first-child`));
    }

    expect(ids).toEqual(expect.arrayContaining(["asteria", "cdap", "geoevent", "streamsets", "wizzie"]));
    for (const side of ["input", "output"]) {
      const offered = await app.texts(`#${side}-format option:not(:first-child)`);
      expect([...formats[side]].sort()).toEqual(offered.map((format) => `Auto: ${format}`).sort());
    }
  });

  test("picking an example can be undone", async () => {
    const app = await open({ mapping: steps("set: { mine: 1 }"), input: "{}" });
    await app.page.selectOption("#gallery", "blank");
    expect(await app.lines("output")).toBe('{"name":"ADA"}\n');
    await app.button("Undo").click();
    expect(await app.lines("output")).toBe('{"mine":1}\n');
  });
});

describe("running", () => {
  test("each keystroke reruns in a worker, and the last good output outlasts a mistake", async () => {
    const app = await open({ mapping: "steps:\n  - set:\n      n: n", input: '{"n":2}' });
    await app.write("mapping", "steps:\n  - set:\n      n: n * 1");
    await app.page.keyboard.press("0");
    expect(await app.lines("output")).toBe('{"n":20}\n');
    expect(app.page.workers()).toHaveLength(1);

    await app.page.keyboard.type(" +");
    expect(await app.lines("output")).toBe('{"n":20}\n');
    expect(await app.text("#output-pane .foot")).toMatch(/ends too early.*Last good output/s);

    await app.page.keyboard.type(" 3");
    expect(await app.lines("output")).toBe('{"n":23}\n');
    expect(await app.page.locator("#stale").isVisible()).toBe(false);
  });

  test("a run that would take minutes gives way to the next edit, and its result never shows", async () => {
    const app = await open({ mapping: steps("set: { n: 1 }"), input: "{}".repeat(5000) });
    await app.page
      .locator("#mapping .cm-content")
      .fill(steps("set:\n      n: sum(map(range(0, 900000), x => x + $recordNo))"));
    await app.page.locator("#time", { hasText: "Running" }).waitFor();
    await app.write("mapping", steps("set: { n: 2 }"));
    expect(await app.lines("output")).toMatch(/^({"n":2}\n)+/);
    await poll(() => app.page.workers().length).toBe(1);
  });

  test("the output can be a table, another format or a file, and keeps its digits", async () => {
    const app = await open({
      mapping: "steps: []",
      input: '{"b":1.10,"2":{"c":9007199254740993}}\n{"b":"x"}',
    });
    await app.tab("Table");
    expect(await app.texts("#table th[scope=col]")).toEqual(["#", "b", "2.c"]);
    expect(await app.texts("#table td")).toEqual(["1.10", "9007199254740993", "x", ""]);

    await app.page.getByLabel("Output format").selectOption("csv");
    await app.settled();
    expect(await app.download(app.button("Save the output"))).toEqual({
      name: "output.csv",
      text: 'b,2\n1.10,"{""c"":9007199254740993}"\nx,\n',
    });
  });

  test("a long table and a long record show the rest when it is asked for", async () => {
    const wide = Object.fromEntries(Array.from({ length: 45 }, (_, index) => [`f${index}`, index]));
    const app = await open({
      mapping: steps("select: { n: $recordNo }"),
      input: JSON.stringify(wide) + "{}".repeat(249),
    });
    await app.button("Show 5 more fields").click();
    expect(await app.texts(".step:first-child .field")).toHaveLength(45);

    await app.tab("Table");
    expect(await app.text("#table .note")).toBe("The first 200 of 250 records.");
    const drawn = (await app.texts("#table td")).length;
    await app.page.locator("#table").press("End");
    await poll(async () => (await app.texts("#table td")).length).toBeGreaterThan(drawn);
  });

  test("rejects, warnings and logs are listed, and a reject jumps to its line and its steps", async () => {
    const mapping = ndjson("set: { n: n * 2, t: totl }", "log: n");
    const app = await open({ mapping, input: '{"n":1,"total":1}\n\n{"n":"x"}\nnope\n' });
    await app.tab("Problems");
    expect(await app.texts(".problem > .tag")).toEqual(["Warning", "Rejected", "Rejected", "Log"]);
    expect(await app.text(".problem.warning")).toMatch(/totl.*total/);
    expect(await app.text("#inspector-tabs .badge.error")).toBe("3");

    await app.button("Input line 3").click();
    expect(await app.selection()).toBe('{"n":"x"}');
    await app.button("Steps of record 3").click();
    expect(await app.text(".step.rejected")).toMatch(/^InputRejected here.*nope$/);
  });

  test("broken input is reported at its place", async () => {
    const app = await open({ mapping: "steps: []", input: '[{"a":1},\n {"😀":oops}]' });
    await app.page.locator("#stale").click();
    expect(await app.selection()).toBe("oops}]");
  });

  test("tables and variables can be supplied, and their mistakes show in their own tabs", async () => {
    const mapping = `variables: { unit: m }\n${steps("set:\n      a: lookup('sizes', a) & $unit")}`;
    const app = await open({ mapping, input: '{"a":"s"}' });
    expect(await app.text("#stale")).toContain("no table 'sizes'");
    await app.tab("Tables");
    await app.write("tables", "sizes: 3");
    expect(await app.text("#tables .cm-lintRange-error")).toBe("3");
    await app.write("tables", "sizes: { s: 9007199254740993 }");
    await app.tab("Variables");
    await app.write("variables", "units: km");
    expect(await app.text("#variables .cm-lintRange-error")).toBe("km");
    await app.write("variables", '{ "unit": "km" }');
    expect(await app.lines("output")).toBe('{"a":"9007199254740993km"}\n');
  });

  test("a mapping with several inputs has a tab for each", async () => {
    const mapping = `inputs: { left: {}, right: { format: csv } }\n${steps("select: { both: left.a & right.b }")}`;
    const app = await open({ mapping, inputs: { left: '{"a":"x"}' } });
    await app.tab("right");
    await app.write("input", "b\ny");
    expect(await app.lines("output")).toBe('{"both":"xy"}\n');
    await app.tab("left");
    expect(await app.lines("input")).toBe('{"a":"x"}');
  });
});

describe("the mapping editor", () => {
  const input = '{"user":{"name":"Ada","Unit Price":2},"@id":7}';

  test("underlines each mistake exactly, in YAML and JSON, with its hint", async () => {
    const app = await open({ mapping: steps("filter: \"'é😀' != uper(a)\"", "selct: {}"), input });
    expect(await app.texts("#mapping .cm-lintRange-error")).toEqual(["uper", "selct"]);
    await app.page.locator("#mapping .cm-lintRange-error").first().hover();
    expect(await app.page.locator(".cm-diagnostic").textContent()).toContain("Did you mean 'upper'?");

    await app.write("mapping", '{"steps": [{"filter": "\\"\\u00e9\\" != lowr(a)"}]}');
    expect(await app.texts("#mapping .cm-lintRange-error")).toEqual(["lowr"]);
  });

  test("completes verbs, options, choices, functions, tables, variables and fields", async () => {
    const app = await open({ mapping: steps("set: { made: 1 }"), input, tables: "cities: {}" });
    const cases = [
      ["steps:\n  - exp|", "steps:\n  - explode: "],
      ["steps:\n  - explode:\n      keep|", "steps:\n  - explode:\n      keepEmpty: "],
      ["output: { format: csv, guar| }", "output: { format: csv, guardFormulas:  }"],
      ["output:\n  format: nd|", "output:\n  format: ndjson"],
      ['{"steps": [{"fil|"}]}', '{"steps": [{"filter"}]}'],
      ["steps:\n  - filter: not startsW|", "steps:\n  - filter: not startsWith()"],
      ["steps:\n  - filter: lookup('ci|')", "steps:\n  - filter: lookup('cities')"],
      [
        "steps:\n  - let: { limit: 1 }\n  - filter: $li|",
        "steps:\n  - let: { limit: 1 }\n  - filter: $limit",
      ],
      ["steps:\n  - filter: 1 < user.U|", "steps:\n  - filter: 1 < user.`Unit Price`"],
      ["steps:\n  - remove:\n    - user.na|", "steps:\n  - remove:\n    - user.name"],
      ["steps:\n  - select:\n      a: id|", 'steps:\n  - select:\n      a: "@id"'],
      ["steps:\n  - set: { made: 1 }\n  - filter: mad|", "steps:\n  - set: { made: 1 }\n  - filter: made"],
    ];
    for (const [typed, completed] of cases) {
      const last = typed[typed.indexOf("|") - 1];
      await app.write("mapping", typed.replace(`${last}|`, "|"));
      await app.page.keyboard.type(last);
      await app.page.locator(".cm-tooltip-autocomplete [aria-selected]").click();
      expect(await app.lines("mapping")).toBe(completed);
    }
  });

  test("explains verbs, options, functions and fields on hover", async () => {
    const mapping = steps("select:\n      who: upper(user.name)", "flatten:\n      separator: _");
    const app = await open({ mapping, input });
    const cases = [
      ["select", "Makes a new record"],
      ["upper", "upper(s: text)"],
      ["user.name", '"Ada"'],
      ["who", '"ADA"'],
      ["separator", "separator: text"],
    ];
    for (const [word, help] of cases) {
      await app.page.mouse.move(0, 0);
      await app.page
        .locator("#mapping")
        .getByText(word)
        .hover({ position: word === "user.name" ? await middleOf(app, word) : undefined });
      await poll(() => app.text(".cm-tooltip .help")).toContain(help);
    }
  });

  /** Of a word that is part of a longer element. */
  function middleOf(app, word) {
    return app.page
      .locator("#mapping")
      .getByText(word)
      .evaluate((parent, wanted) => {
        const range = document.createRange();
        range.selectNode([...parent.childNodes].find((node) => node.textContent.includes(wanted)));
        const [own, whole] = [range, parent].map((each) => each.getBoundingClientRect());
        return { x: own.x + own.width / 2 - whole.x, y: own.height / 2 };
      }, word);
  }
});

describe("the steps view", () => {
  const mapping = ndjson(
    "filter: n > 0",
    "set: { n: n * 2, tag: \"'new'\" }",
    "remove: [old]",
    "require: n < 200",
  );
  const record = (n) => `{"n":${n},"old":1.50}\n`;

  test("marks added, changed and removed fields, and where a record stops", async () => {
    const input = [1, 0, ...Array(58).fill(5), 100].map(record).join("");
    const app = await open({ mapping, input });
    expect(await app.texts(".field:not(.same)")).toEqual(["~n1 → 2", '+tag"new"', "−old1.50"]);
    expect(await app.text(".step:last-child")).toBe("OutputWritten");
    await app.page.getByLabel("Changes only").check();
    expect(await app.texts(".field.same")).toEqual([]);

    await app.button("Record 2, filtered").click();
    expect(await app.text(".step:last-child")).toBe("1. filtern > 0Filtered here");

    await app.page.getByRole("spinbutton", { name: "Record" }).fill("61");
    expect(await app.text(".step:last-child")).toMatch(/^4\. requiren < 200Rejected here/);
    await app.button("4. require").click();
    expect(await app.selection()).toContain("n < 200");
  });

  test("follows a record that is exploded, and one that joins a group", async () => {
    const mapping = steps("explode: l", "filter: l > 1", "group: { by: { k: k }, into: all }");
    const app = await open({ mapping, input: '{"k":1,"l":[1,2,3]} {"k":1,"l":[4]}' });
    expect(await app.texts(".step .tags")).toEqual([
      "",
      "3 records",
      "1 filtered2 records",
      "1 record",
      "Written",
    ]);
    await app.button("Record 2, merged").click();
    expect(await app.text(".step:last-child")).toContain("It joined its group");
  });
});

describe("the field map", () => {
  const linesOf = (app) =>
    app.page
      .locator("#field-graph path")
      .evaluateAll((all) => all.map(({ dataset }) => `${dataset.input} > ${dataset.output}`));

  test("draws each dependency, shows a field's expression and value, and marks unused fields", async () => {
    const mapping = steps(
      "filter: ok",
      "set: { net: price * qty }",
      "select: { total: net + fee, skus: 'l[*].sku' }",
    );
    const app = await open({
      mapping,
      input: '{"ok":true,"price":1.50,"qty":2,"fee":1,"l":[{"sku":"a","x":0}]}',
    });
    await app.tab("Field map");
    expect(await linesOf(app)).toEqual(["price > total", "qty > total", "fee > total", "l[*].sku > skus"]);
    expect(await app.texts(".column .unused .path")).toEqual(["l[*].x"]);
    expect(await app.texts(".column .consulted .path")).toEqual(["ok"]);

    await app.button("total").click();
    expect(await app.texts("#field-detail code")).toEqual(["total", "net + fee", "4", "price, qty, fee"]);
    expect(await app.texts(".column .linked")).toEqual(["price", "qty", "fee"]);
    await app.button("price").click();
    expect(await app.texts("#field-detail code")).toEqual(["price", "1.50", "total"]);
  });

  test("shows the fields that pass through an imported configuration", async () => {
    const app = await open();
    await app.page.selectOption("#gallery", "cdap");
    await app.settled();
    await app.tab("Field map");
    expect(await linesOf(app)).toEqual(["flight > flight", "airport > city", "class > cabin"]);
  });
});

describe("another system's configuration", () => {
  test("runs when pasted or dropped, and converts to a native mapping that does the same", async () => {
    const app = await open();
    expect(await app.button("Convert to native").isVisible()).toBe(false);
    for (const system of ["wizzie", "streamsets", "geoevent", "cdap"]) {
      const [mapping, input, tables, expected] = ["mapping.", "input.", "tables.", "expected."].map((start) =>
        exampleFile(system, start),
      );
      await app.write("input", input);
      if (system === "wizzie") await app.write("mapping", mapping);
      else await app.drop("mapping", `${system}.export`, [mapping]);
      if (tables) {
        await app.tab("Tables");
        await app.drop("tables", "tables.json", [tables]);
      }
      expect(await app.lines("output"), system).toBe(expected);

      await app.button("Convert to native").click();
      expect(await app.lines("mapping"), system).toMatch(/^version: 1\n/);
      expect(await app.page.locator("#stale:visible, #import-bar:visible").count(), system).toBe(0);
      expect(await app.lines("output"), system).toBe(expected);
    }
  });

  test("can be narrowed to some of its stages", async () => {
    const app = await open({ mapping: exampleFile("streamsets", "mapping."), input: '{"aB":" x "}' });
    await app.page.getByLabel("Stages to run").fill("Trim_01");
    expect(await app.lines("output")).toBe('{"aB":"x"}\n');
  });
});

describe("files", () => {
  const mapping = steps("select: { double: number(n) * 2 }");

  test("a large file is previewed by its first records, then mapped whole to a download", async () => {
    const app = await open({ mapping: `input: { format: xml, records: /all/row }\n${mapping}` });
    const row = "<row><n>21</n><pad>................................</pad></row>\n";
    await app.drop("input", "rows.xml", ["<all>"], [row, 50_000], ["<row><n>x</n></row></all>"]);
    expect(await app.text("#file-status")).toBe("Previewing the start of rows.xml (3.2 MB)");
    expect(await app.text("#counts")).toMatch(/^1,599 read 1,599 written/);

    const output = await app.download(app.button("Map the whole file"));
    expect(output.name).toBe("rows.mapped.ndjson");
    expect(output.text === '{"double":42}\n'.repeat(50_000)).toBe(true);
    expect(await app.text("#file-status")).toMatch(
      /^Mapped 50,001 records in .* 50,000 written, 1 rejected$/,
    );
    const rejects = await app.download(app.page.getByRole("link", { name: "Save rejects" }));
    expect(JSON.parse(rejects.text).source).toBe("<row><n>x</n></row>");
  });

  test("mapping a file shows its progress and can be cancelled; a broken one saves nothing", async () => {
    // The records of the preview are quick, and the later ones ever slower.
    const slowing = "set:\n      n: sum(range(0, if($recordNo > 20000, $recordNo, 1)))";
    const app = await open({ mapping: steps(slowing) });
    const downloads = [];
    app.page.on("download", (download) => downloads.push(download));
    await app.drop("input", "slow.csv", ["n\n"], ["1234567890123456789\n", 1_000_000]);
    await app.button("Map the whole file").click();
    await poll(() => app.page.getByRole("progressbar").evaluate(({ value }) => value)).toBeGreaterThan(0);
    await app.button("Cancel").click();
    expect(await app.text("#file-status")).toBe("Cancelled. Nothing was saved.");
    await poll(() => app.page.workers().length).toBe(1);

    await app.write("mapping", mapping);
    await app.drop("input", "cut.json", ["["], ['{"n":1},', 100_000]);
    await app.button("Map the whole file").click();
    await poll(() => app.text("#file-status")).toMatch(/^Nothing was saved.*ends too early/);
    expect(downloads).toEqual([]);
  });

  test("a file in another encoding is refused until the mapping names it", async () => {
    const app = await open({ mapping: "steps: []" });
    const bytes = [...Buffer.from("name\nMüller\n", "latin1")];
    await app.drop("input", "first.csv", [bytes]);
    expect(await app.text("#notice")).toContain("first.csv is not UTF-8 text");
    await app.write("mapping", "input: { encoding: windows-1252 }");
    const [chooser] = await Promise.all([
      app.page.waitForEvent("filechooser"),
      app.button("Open an input file").click(),
    ]);
    await chooser.setFiles({ name: "second.csv", mimeType: "text/csv", buffer: Buffer.from(bytes) });
    await poll(() => app.lines("output")).toBe('{"name":"Müller"}\n');
  });
});

describe("keeping and sharing", () => {
  // Never change this link: it stands for those that people have saved.
  const VERSION_1_LINK =
    "#v1=TY5BasNADEWv8hEhbmB6AW0DTTdeZueNOxHONBPN4JFDwfgsvUh2vlixIbja6fG_9Ea6tzkH7Yjp0fah_YpSGCO6XsSCdoxPiTFharSY5MKNAu8oEsXbuixj8mOM3auEPSqHCnvElG5Dfqt8sCClcvDpIodGyVHQPBgxLaTR-nzcaCEeJ0e22iyRtb1o1ecjo56f6q-imMht1sS0SZ_6-Tn_4hL89XX0I_X3dn1YHuQoDfYffpekNP0B";

  test("a link of format version 1 opens, and shares again as the same work", async () => {
    const app = await open(VERSION_1_LINK);
    const expected = '[{"text":"Grüß dich, München"}]\n';
    expect(await app.lines("output")).toBe(expected);

    await app.button("Share").click();
    const link = await app.copied("Copy link");
    expect(link).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#v1=[\w-]+$/);
    expect(await (await open(new URL(link).hash)).lines("output")).toBe(expected);
  });

  test("a link that cannot be read says why, and leaves the work as it was", async () => {
    const app = await open(VERSION_1_LINK.slice(0, 60));
    expect(await app.text("#notice")).toContain("damaged or cut short");
    const cases = [
      ["#v2=abc", "format version 2"],
      [fragmentOf({ mapping: {} }), "its 'mapping' is not text"],
      [fragmentOf({ input: " ".repeat(33 * 2 ** 20) }), "over 32 MiB"],
    ];
    for (const [fragment, reason] of cases) {
      await app.page.goto(app.url + fragment);
      await poll(() => app.text("#notice")).toContain(reason);
    }
    expect(await app.lines("output")).toBe(exampleFile("earthquakes", "expected."));
  });

  test("work survives a reload, and a link that is only looked at does not replace it", async () => {
    const app = await open({ mapping: steps("set: { a: 1 }"), input: "{}" });
    await app.write("mapping", steps("set: { a: 2 }"));
    await app.page.reload();
    expect(await app.lines("output")).toBe('{"a":2}\n');

    await app.page.goto(app.url + VERSION_1_LINK);
    await poll(() => app.lines("output")).toContain("München");
    await app.page.goto(app.url);
    expect(await app.lines("output")).toBe('{"a":2}\n');
  });

  const awkward = {
    mapping: `variables: { note: "" }\n${steps("set:\n      t: lookup('it''s', `a b`) & $note\n      k: 1.10")}# $(exit 1)\n`,
    input: "a b\nx\n",
    inputFormat: "csv",
    tables: "it's: { x: 9007199254740993 }",
    variables: 'note: " $HOME `\'"',
  };
  const several = {
    mapping: `inputs: { left: {}, right: { format: csv } }\n${steps("select: { both: left.a & right.b }")}`,
    inputs: { left: '{"a":"x"}', right: "b\ny\n" },
  };

  test.each([
    [
      "one input",
      awkward,
      { "input.csv": awkward.input },
      '{"a b":"x","t":"9007199254740993 $HOME `\'","k":1.10}\n',
    ],
    [
      "named inputs",
      several,
      { "left.json": several.inputs.left, "right.csv": several.inputs.right },
      '{"both":"xy"}\n',
    ],
  ])(
    "the code copied for Node, a worker and the command gives the output, with %s",
    async (_, work, files, expected) => {
      const app = await open(work);
      expect(await app.lines("output")).toBe(expected);
      const folder = mkdtempSync(join(inject("project"), "copied-"));
      await app.button("Copy as code").click();
      for (const [tab, name] of Object.entries({ Node: "node.js", Worker: "worker.js", Command: "run.sh" })) {
        await app.tab(tab);
        writeFileSync(join(folder, name), await app.copied(/^Cop(y code|ied)$/));
      }
      for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
      writeFileSync(
        join(folder, "post.js"),
        `import worker from "${pathToFileURL(join(folder, "worker.js"))}";
      const { input, inputs = {} } = ${JSON.stringify(work)};
      const form = new FormData();
      for (const [name, text] of Object.entries(inputs)) form.set(name, new Blob([text]));
      const response = await worker.fetch(new Request("${app.url}", { method: "POST", body: input ?? form }));
      process.stdout.write(await response.text());`,
      );

      expect(await execute(process.execPath, ["node.js"], folder)).toBe(expected);
      expect(await execute(process.execPath, ["post.js"], folder)).toBe(expected);
      const script = 'fieldwright() { "$NODE" "$COMMAND" "$@"; }; . ./run.sh';
      expect(await execute("sh", ["-ec", script], folder, { NODE: process.execPath, COMMAND: command })).toBe(
        expected,
      );
    },
  );
});

describe("the page", () => {
  test("markup in data, a mapping, a file name or a link stays text in every view", async () => {
    const markup = "<img src=x id=injected>";
    const mapping = ndjson(
      `{ name: ${markup}, set: { ${markup}2: "'${markup}'" } }`,
      `log: "'${markup}'"`,
      `status: "'${markup}'"`,
    );
    const input = `${JSON.stringify({ [markup]: markup })}\n${markup}\n`;
    const app = await open({ mapping, input });
    async function expectAsText(selector) {
      await poll(() => app.text(selector)).toContain(markup);
      expect(await app.page.locator("#injected").count(), selector).toBe(0);
    }

    for (const selector of ["#input", "#mapping", "#output", "#counts", "#step-list"])
      await expectAsText(selector);
    await app.tab("Table");
    await expectAsText("#table");
    await app.tab("Problems");
    await expectAsText("#problems");
    await app.tab("Field map");
    await app.page.locator(".column button").last().click();
    await expectAsText("#field-detail");
    await app.button("Copy as code").click();
    await expectAsText("#snippet");
    await app.page.keyboard.press("Escape");
    await app.write("mapping", ndjson("filter: 1 < |"));
    await app.page.keyboard.type("img");
    await expectAsText(".cm-tooltip-autocomplete");
    await app.write("mapping", steps(`${markup}: 1`));
    await expectAsText("#stale");
    await app.drop("input", `${markup}.ndjson`, ["{}\n", 200_000]);
    await expectAsText("#file-status");
  });

  test("its Content Security Policy stops requests to another origin, and inline scripts", async () => {
    const elsewhere = await serve(root, { "access-control-allow-origin": "*" });
    const app = await open();
    const outcome = await app.page.evaluate(async (url) => {
      document.head.append(
        Object.assign(document.createElement("script"), { text: "globalThis.ran = true" }),
      );
      const fetched = await fetch(`${url}LICENSE`).then(
        () => true,
        () => false,
      );
      return { fetched, ran: "ran" in globalThis };
    }, elsewhere);
    expect(outcome).toEqual({ fetched: false, ran: false });
  });

  test("the theme follows the system until one is chosen, and the choice is kept", async () => {
    const app = await open();
    const isDark = () =>
      app.page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128);
    expect(await isDark()).toBe(false);
    await app.page.emulateMedia({ colorScheme: "dark" });
    await poll(isDark).toBe(true);
    await app.button("Light theme").click();
    await app.page.reload();
    await app.settled();
    expect(await isDark()).toBe(false);
  });

  test("the keyboard reaches every part, and every control has a name", async () => {
    const app = await open();
    const { keyboard } = app.page;
    const focused = () =>
      app.page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    const stops = [];
    while (stops.at(-1) !== "Height of the upper panes" && stops.length < 40) {
      await keyboard.press("Escape");
      await keyboard.press("Tab");
      stops.push(await focused());
    }
    expect(stops).toEqual(
      expect.arrayContaining([
        "Share",
        "Input text",
        "Mapping text",
        "Output text",
        "Steps",
        "Record 1, written",
      ]),
    );
    const heightOfInput = async () => (await app.page.locator("#input-pane").boundingBox()).height;
    const height = await heightOfInput();
    await keyboard.press("ArrowDown");
    expect(await heightOfInput()).toBeGreaterThan(height);

    expect(await app.page.locator("body").ariaSnapshot()).not.toMatch(
      /- (button|combobox|textbox|checkbox|spinbutton|tab|separator)(:| \[|$)/m,
    );
    await app.page.getByRole("tab", { name: "Steps" }).press("ArrowRight");
    await keyboard.press("Tab");
    await keyboard.press("ArrowDown");
    expect(await app.text("#field-detail")).toContain("properties.mag");
  });

  test("the layout holds on a phone", async () => {
    const app = await open("", { width: 360, height: 640 });
    await app.page.selectOption("#gallery", "wizzie");
    for (const tab of ["Table", "Steps", "Field map", "Problems"]) {
      await app.tab(tab);
      await app.settled();
      const cutOff = await app.page
        .locator(".pane, header :is(button, select), .bar :is(button, select), .banner *")
        .evaluateAll((all) =>
          all
            .filter((each) => each.getBoundingClientRect().right > 360)
            .map(({ outerHTML }) => outerHTML.slice(0, 80)),
        );
      expect(cutOff, tab).toEqual([]);
      expect(await app.page.evaluate(() => document.documentElement.scrollWidth), tab).toBe(360);
    }
  });
});
