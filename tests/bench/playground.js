// From a key press in the playground's mapping to the frame that shows its output, in headless Chromium.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { deflateRawSync } from "node:zlib";
import { chromium } from "playwright-core";
import { findProgram } from "../../wasm/toolchain/shell.js";
import { DATA } from "./data.js";
import { median } from "./race.js";

const SAMPLE_BYTES = 100_000;
const KEYS_PER_ROUND = 6;
const WARM_UP_KEYS = 6;
const PAUSE_MS = 100;

/** The last digit is typed over, so that each key changes every output record. */
const MAPPING = `input: { format: ndjson }
steps:
  - filter: properties.mag != null
  - set: { depthKm: "round(geometry.coordinates[2], 1)" }
  - select:
      id: id
      at: formatTime(properties.time)
      place: upper(properties.place)
      depthKm: depthKm
      typed: 987654320`;

/** The tabs to open, and the element that shows the output. */
const VIEWS = [
  ["Text", "Steps", "#output"],
  ["Text", "Field map", "#output"],
  ["Table", "Steps", "#table"],
];

function sample() {
  let text = "";
  for (const row of DATA.earthquakes().rows) if (text.length < SAMPLE_BYTES) text += row;
  return text;
}

/** Runs in the page. It starts at the key's own time stamp, and ends after the frame is drawn. */
function timeNextKey({ selector, expected }) {
  const output = document.querySelector(selector);
  globalThis.elapsed = new Promise((resolve) => {
    let pressed;
    addEventListener(
      "keydown",
      ({ timeStamp }) => {
        pressed = timeStamp;
      },
      { once: true, capture: true },
    );
    const observer = new MutationObserver(() => {
      if (!output.textContent.includes(expected)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
    });
    observer.observe(output, { subtree: true, childList: true, characterData: true });
  });
}

async function timeKeys(page, selector, count) {
  await page.locator("#mapping .cm-content").press("ControlOrMeta+End");
  const samples = [];
  for (let key = 0; key < WARM_UP_KEYS + count; key++) {
    const number = String(987_654_320 + (key % 9) + 1);
    await page.keyboard.press("Shift+ArrowLeft");
    await page.evaluate(timeNextKey, { selector, expected: number });
    await page.waitForTimeout(PAUSE_MS);
    await page.keyboard.press(number.at(-1));
    samples.push(await page.evaluate(() => globalThis.elapsed));
  }
  return samples.slice(WARM_UP_KEYS).sort((a, b) => a - b);
}

export async function playground({ rounds }) {
  const executablePath = findProgram("chromium");
  if (!executablePath) return [["Keystroke to preview"], ["Not measured: chromium is not on PATH"]];
  const command = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  const server = spawn(process.execPath, [command, "playground", "--port", "0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    const [url] = /http:\S+/.exec(await once(server.stdout, "data"));
    const work = deflateRawSync(JSON.stringify({ mapping: MAPPING, input: sample() })).toString("base64url");
    const table = [["Keystroke to preview, 100 KB sample", "Median", "90th percentile"]];
    for (const [output, inspector, selector] of VIEWS) {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      await page.goto(`${url}#v1=${work}`);
      await page.locator("main[aria-busy=false]").waitFor();
      for (const name of [output, inspector]) await page.getByRole("tab", { name, exact: true }).click();
      const samples = await timeKeys(page, selector, rounds * KEYS_PER_ROUND);
      const figures = [median(samples), samples[Math.floor(samples.length * 0.9)]];
      table.push([`${output} and ${inspector} open`, ...figures.map((ms) => `${ms.toFixed(0)} ms`)]);
      await page.close();
    }
    return table;
  } finally {
    server.kill();
    await browser.close();
  }
}
