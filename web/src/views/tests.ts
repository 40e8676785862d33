import type { Preview, TestResult } from "../engine/preview.ts";
import type { Range } from "../source.ts";
import { element, refill, shortened } from "../ui/dom.ts";

const MOST_DIFFERENCES = 20;
const ADVICE = "A mapping's tests run here at every change. Add them to it like this:";
const EXAMPLE = `tests:
  - name: doubles the price
    input: [{ price: 2 }]
    expect: [{ price: 4 }]`;

function testRow(
  { name, passed, differences, range }: TestResult,
  onReveal: (range: Range) => void,
): HTMLElement {
  const onclick = () => range && onReveal(range);
  const lines = differences
    .slice(0, MOST_DIFFERENCES)
    .map(({ path, message }) => shortened(`${path}: ${message}`));
  return element(
    "li",
    "problem",
    element("span", `tag ${passed ? "written" : "error"}`, passed ? "Passed" : "Failed"),
    element(
      "div",
      "",
      element("button", { type: "button", className: "link", onclick }, name),
      !passed && element("pre", "", lines.join("\n")),
    ),
  );
}

export function showTests(
  panel: HTMLElement,
  { tests, outcome }: Preview,
  onReveal: (range: Range) => void,
): void {
  if (tests?.length) refill(panel, element("ul", "", ...tests.map((test) => testRow(test, onReveal))));
  else if (outcome)
    refill(panel, element("div", "empty", element("p", "", ADVICE), element("pre", "", EXAMPLE)));
  else refill(panel, element("p", "empty", "Tests run once the mapping's mistakes are mended."));
}
