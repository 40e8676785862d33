import { element } from "./dom.ts";

const KEY_STEP = 3;

/** A handle between the panes. It sets the grid's `--columns` or `--rows` to the first pane's share. */
function addSplitter(grid: HTMLElement, axis: "columns" | "rows", share: number): void {
  const isVertical = axis === "columns";
  const handle = element("div", { className: `splitter ${axis}`, role: "separator", tabIndex: 0 });
  handle.setAttribute("aria-label", isVertical ? "Width of the left panes" : "Height of the upper panes");
  handle.setAttribute("aria-orientation", isVertical ? "vertical" : "horizontal");

  function moveTo(percent: number): void {
    share = Math.min(85, Math.max(15, percent));
    grid.style.setProperty(`--${axis}`, `${share}%`);
    handle.setAttribute("aria-valuenow", share.toFixed(0));
  }

  handle.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
  });
  handle.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (!handle.hasPointerCapture(pointerId)) return;
    const { left, top, width, height } = grid.getBoundingClientRect();
    moveTo(100 * (isVertical ? (clientX - left) / width : (clientY - top) / height));
  });
  handle.addEventListener("keydown", ({ key }) => {
    const [less, more] = isVertical ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
    if (key === less || key === more) moveTo(share + (key === more ? KEY_STEP : -KEY_STEP));
  });
  moveTo(share);
  grid.append(handle);
}

export function addSplitters(grid: HTMLElement): void {
  addSplitter(grid, "columns", 48);
  addSplitter(grid, "rows", 35);
}
