// `node quietly.js PROGRAM [ARGS]` shows a program's progress in place of its output, and the output if it fails.
// It is a process of its own because the set-up scripts wait synchronously, and so cannot draw.
import { spawn } from "node:child_process";
import { invocationOf } from "./programs.js";

const QUIET_SECONDS = 2;
const CLEAR_LINE = "\r\x1b[K";
/** Ninja's `[3/40]` and Make's `[ 7%]`. */
const STEP = /^\[ *(\d+)(?:\/(\d+)|%)\].*\n/gm;

const [program, ...programArgs] = process.argv.slice(2);
const { file, args, shell } = invocationOf(program, programArgs);
const child = spawn(file, args, { shell, stdio: ["ignore", "pipe", "pipe"] });

let log = "";
/** @type {number | undefined} */
let percent;
let shown = "";

for (const stream of [child.stdout, child.stderr]) {
  stream.setEncoding("utf8").on("data", (text) => {
    log += text;
    for (const [, done, total = 100] of text.matchAll(STEP)) percent = Math.floor((100 * done) / total);
  });
}

/** A terminal's line is redrawn. Anywhere else it can only grow, so it gains a word for each tenth. */
function draw() {
  const seconds = Math.floor(process.uptime());
  if (seconds < QUIET_SECONDS) return;
  if (process.stderr.isTTY) {
    shown = `    ${percent === undefined ? "" : `${percent}%, `}${seconds} s`;
    process.stderr.write(CLEAR_LINE + shown);
  } else if (percent !== undefined) {
    const tenth = ` ${percent - (percent % 10)}%`;
    if (tenth !== shown) process.stderr.write(shown ? tenth : `   ${tenth}`);
    shown = tenth;
  }
}

const timer = setInterval(draw, 250);
child.on("error", (error) => {
  log += `could not start ${program}: ${error.message}\n`;
});
child.on("close", (status) => {
  clearInterval(timer);
  if (shown) process.stderr.write(process.stderr.isTTY ? CLEAR_LINE : "\n");
  if (status === 0) return;
  process.stderr.write(log.replace(STEP, ""));
  process.exitCode = 1;
});
