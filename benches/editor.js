// Times typing in the editors of a course and of homework, in Chromium, at a usual size and at ten times that.
import { join } from "node:path";
import { root } from "../scripts/shell.js";
import { launch, openFile } from "./browser.js";
import { median, printTable, shown } from "./harness.js";

const WORD = "equalised ";
const ROUNDS = 3;

/** @param {number} at */
const part = (at) => `## Lender ${at}

Of ${50 + at} women who would repay, **21** get a loan. The rate is $P(\\hat Y = 1 \\mid Y = 1)$.

${at % 2 ? "@number 0.42 ± 0.01" : "- [x] It is too low\n- [ ] It is too high"}

Answer: Women who would not repay play no part in it, whatever their scores are.`;

const browser = await launch();

/**
 * The CPU time of the page's thread in milliseconds, with its layout and painting: for one key of a word, and for all
 * that follows the word. With no `view`, it is that of a text box on an empty page, which is the browser's own cost.
 * @type {(size: number, view?: string) => Promise<number[]>}
 */
async function typeIn(size, view) {
  const page = await (view ? openFile(browser, join(root, "dist", "evenhand.html"), `#${view}`) : browser.newPage());
  if (!view) await page.setContent('<textarea class="source" rows="30" cols="50" spellcheck="false"></textarea>');
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const clock = async () => {
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "ThreadTime")?.value ?? Number.NaN);
  };
  const settled = () => page.waitForFunction(() => !document.querySelector("[aria-busy=true]"), null, { polling: 100 });
  const text = Array.from({ length: size }, (_, at) => part(at)).join("\n\n---\n\n");
  const box = page.locator("textarea.source");
  await box.evaluate((/** @type {HTMLTextAreaElement} */ box, text) => {
    box.value = text;
    box.dispatchEvent(new InputEvent("input", { inputType: "insertFromPaste" }));
    const middle = text.indexOf("women", text.length / 2);
    box.setSelectionRange(middle, middle);
    box.focus();
  }, text);
  await settled();
  /** @type {number[][]} */
  const [keys, pauses] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    let typed = await clock();
    for (const key of WORD) {
      await page.keyboard.press(key);
      const before = typed;
      typed = await clock();
      keys?.push(typed - before);
    }
    await settled();
    pauses?.push((await clock()) - typed);
  }
  if (view && !(await page.locator(".preview-mode, .sample").textContent())?.includes(`${WORD.repeat(ROUNDS)}women`))
    throw new Error("The preview lacks what was typed.");
  await page.close();
  return [keys, pauses].map((times = []) => median(times));
}

/** @type {Parameters<typeof printTable>[0]} */
const lines = [];
for (const [view, noun, size] of /** @type {const} */ ([
  ["course", "slides", 100],
  ["homework", "tasks", 20],
])) {
  const [key = 0, pause = 0] = await typeIn(10 * size, view);
  const [usualKey = 0, usualPause = 0] = await typeIn(size, view);
  const [bareKey = 0] = await typeIn(10 * size);
  lines.push(
    [`a key, with ${shown(10 * size)} ${noun}`, key, `${size} ${noun}`, usualKey, key / usualKey],
    ["the same", key, "that text in a bare text box", bareKey, key / bareKey],
    ["the redraw at the next pause", pause, `${size} ${noun}`, usualPause, pause / usualPause],
  );
}
console.log(`Chromium ${browser.version()}, CPU time of the page's thread.`);
printTable(lines);
await browser.close();
