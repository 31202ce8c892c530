// What a designer or an auditor would check on a page.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** Serious findings of axe-core under a selector, by all its rules or by those in `runOnly`. */
export async function violations(page, selector, runOnly) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe);
  const results = await page.evaluate(
    ([selector, options]) => window.axe.run(selector, { resultTypes: ["violations"], ...options }),
    [selector, runOnly ? { runOnly } : { rules: { "target-size": { enabled: true } } }],
  );
  const serious = results.violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  return serious.map(({ id, nodes }) => `${id} at ${nodes[0].html.slice(0, 120)}`);
}

/** Runs in the page: whatever sticks out of the content box of a section, or out of its part of a figure. */
export function overflowing(section) {
  const box = section.getBoundingClientRect();
  const style = getComputedStyle(section);
  const limits = {
    left: Math.max(0, box.left),
    right: Math.min(document.documentElement.clientWidth, box.right),
    top: box.top,
    bottom: box.bottom - Number.parseFloat(style.paddingBottom),
  };
  const faults = [];
  const inspect = (element, within) => {
    const { left, right, top, bottom, width } = element.getBoundingClientRect();
    if (!element.checkVisibility() || element.matches(".unseen, .katex-mathml")) return;
    if (
      width > 0 &&
      (left < within.left - 2 || right > within.right + 2 || top < within.top - 2 || bottom > within.bottom + 2)
    ) {
      faults.push(`<${element.localName} class="${element.getAttribute("class") ?? ""}"> is cut off`);
      return;
    }
    if (
      element.matches("svg, .katex") ||
      (element.matches(".scroller, .katex-display") && !section.matches(".present"))
    )
      return;
    const inner = element.matches(".stage, .panel, .body, .cell, .scroller") ? { left, right, top, bottom } : within;
    for (const child of (element.shadowRoot ?? element).children) inspect(child, inner);
  };
  for (const child of section.children) inspect(child, limits);
  return faults;
}
