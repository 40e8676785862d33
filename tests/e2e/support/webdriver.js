// The browsers that Playwright cannot drive as Debian ships them, through the WebDriver protocol.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, vi } from "vitest";
import { installWithConda } from "../../../wasm/toolchain/install.js";
import { cache, findProgram } from "../../../wasm/toolchain/shell.js";

const PATIENCE_MS = 120_000;

function required(program, debianPackage) {
  const path = findProgram(program);
  if (!path) throw new Error(`Put ${program} on PATH. On Debian, install ${debianPackage}.`);
  return path;
}

/** Each gives its driver's command line and the session's capabilities. */
export const ENGINES = {
  Firefox(port) {
    const binary = findProgram("firefox") ?? required("firefox-esr", "firefox-esr");
    const prefix = join(cache, "geckodriver-0.37.1");
    installWithConda(prefix, ["geckodriver=0.37.1"]);
    const command = [join(prefix, "bin", "geckodriver"), `--port=${port}`, "--websocket-port=0"];
    return [command, { "moz:firefoxOptions": { binary, args: ["-headless"] } }];
  },
  WebKitGTK(port) {
    const driver = required("WebKitWebDriver", "webkit2gtk-driver");
    // Its optimising compiler has had faults (see wasm/toolchain/webkit.js), so that starts early and at a fixed time.
    const eager = ["JSC_useConcurrentJIT=0", "JSC_thresholdForOMGOptimizeAfterWarmUp=5000"];
    return [
      ["env", ...eager, required("xvfb-run", "xvfb and xauth"), "--auto-servernum", driver, `--port=${port}`],
      {},
    ];
  },
};

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function send(method, url, body) {
  const response = await fetch(url, {
    method,
    headers: { "content-type": "application/json" },
    body: body && JSON.stringify(body),
  });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
  return value;
}

/** WebDriver's names for keys. Control is held for the key after it. */
export const [CONTROL, ENTER] = ["\ue009", "\ue007"];

function keystrokes(text) {
  return text
    .match(/\ue009?./gsu)
    .flatMap((chord) => [
      ...[...chord].map((value) => ({ type: "keyDown", value })),
      ...[...chord].reverse().map((value) => ({ type: "keyUp", value })),
    ]);
}

function centreOf(element) {
  if (!element) return null;
  element.scrollIntoView({ block: "center" });
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
}

/** Starts a browser for this suite's tests, and gives its one tab. */
export function useWebDriver(engine) {
  let driver;
  let session;
  const post = (path, body = {}) => send("POST", `${session}/${path}`, body);
  beforeAll(async () => {
    const port = await freePort();
    const [[program, ...args], capabilities] = ENGINES[engine](port);
    // In a process group of its own, so that the programs that it starts end with it.
    driver = spawn(program, args, { detached: true, stdio: "ignore" });
    const address = `http://127.0.0.1:${port}`;
    await vi.waitFor(() => send("GET", `${address}/status`), PATIENCE_MS);
    const { sessionId } = await send("POST", `${address}/session`, {
      capabilities: { alwaysMatch: capabilities },
    });
    session = `${address}/session/${sessionId}`;
    await post("timeouts", { script: PATIENCE_MS });
    await post("window/rect", { width: 1280, height: 900 });
  });
  afterAll(async () => {
    if (session) await send("DELETE", session).catch(() => {});
    if (driver?.exitCode === null) process.kill(-driver.pid);
  });

  /** `action` runs in the page, so it sees only its arguments. */
  const evaluate = (action, ...args) =>
    post("execute/sync", { script: `return (${action})(...arguments)`, args });
  const until = (action, ...args) =>
    vi.waitUntil(() => evaluate(action, ...args), { timeout: PATIENCE_MS, interval: 200 });
  return {
    evaluate,
    until,
    async open(url) {
      await post("url", { url: "about:blank" });
      await post("url", { url });
    },
    /** `find` gives the element in the page, or nothing until it is there. */
    async click(find, ...args) {
      // WebKit's own command for this takes an element in a shadow root for hidden.
      const centre = await until(`(...args) => (${centreOf})((${find})(...args))`, ...args);
      const actions = [
        { type: "pointerMove", ...centre },
        { type: "pointerDown", button: 0 },
        { type: "pointerUp", button: 0 },
      ];
      await post("actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
    },
    /** Types into whatever has the focus. */
    press: (text) =>
      post("actions", { actions: [{ type: "key", id: "keyboard", actions: keystrokes(text) }] }),
  };
}
