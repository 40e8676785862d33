// Results as Markdown and as a chart. A result is `{ job, bytes, times, nativeMs? }`.
import { OURS } from "./race.js";

const speed = (bytes, ms) => bytes / 1000 / ms;
const ratio = (value) => `${value < 0.1 ? value.toPrecision(1) : value.toFixed(1)}×`;

export function markdownTable([header, ...rows]) {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export const JOB_HEADER = ["Job", "Fieldwright MB/s", "Native MB/s", "Peer", "Peer MB/s", "Ratio", "Target"];

export function jobRows({ job, bytes, times: { [OURS]: ours, ...peers }, nativeMs }) {
  const own = [job.name, speed(bytes, ours).toFixed(0), nativeMs ? speed(bytes, nativeMs).toFixed(0) : ""];
  return Object.entries(peers).map(([peer, ms], index) => [
    ...(index === 0 ? own : ["", "", ""]),
    peer,
    speed(bytes, ms).toFixed(1),
    ratio(ms / ours),
    job.targets?.[peer] ? `${job.targets[peer]}×` : "",
  ]);
}

const WIDTH = 760;
const BARS_AT = 320;
const LONGEST_BAR = 340;
const ROW = 20;

/** Throughput, with each job on its own scale. */
export function svgChart(results) {
  const shapes = [];
  let y = 12;
  for (const { job, bytes, times } of results) {
    const shortest = Math.min(...Object.values(times));
    shapes.push(`<text x="12" y="${y + 13}" font-weight="bold">${job.name}</text>`);
    for (const [name, ms] of Object.entries(times)) {
      const length = Math.max(1, Math.round((LONGEST_BAR * shortest) / ms));
      shapes.push(
        `<text x="${BARS_AT - 8}" y="${y + 13}" text-anchor="end">${name}</text>`,
        `<rect x="${BARS_AT}" y="${y + 1}" width="${length}" height="${ROW - 4}" fill="${name === OURS ? "#0b6bcb" : "#a8b1bb"}"/>`,
        `<text x="${BARS_AT + length + 6}" y="${y + 13}">${speed(bytes, ms).toFixed(0)} MB/s</text>`,
      );
      y += ROW;
    }
    y += 12;
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y}" width="${WIDTH}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">
<title>Megabytes of input per second, by job; longer is faster</title>
<rect width="100%" height="100%" fill="#fff"/>
${shapes.join("\n")}
</svg>
`;
}
