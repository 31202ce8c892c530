// What would spoil a printed handout.
import { inflateSync } from "node:zlib";
import { overflowing } from "./inspect.js";

/** The height of Letter, the shorter paper, within the margins, in CSS pixels. */
const PAGE_HEIGHT = ((279.4 - 38) / 25.4) * 96;
/** More runs of text than a page's number has. */
const MIN_RUNS = 6;

/** For each page of one of Chromium's PDFs, how many runs of text it draws. */
function runsOfText(pdf) {
  const text = pdf.toString("latin1");
  return Array.from(text.matchAll(/\/Type \/Page\b.*?\/Contents (\d+) 0 R/gs), ([, object]) => {
    const start = text.indexOf("stream\n", text.indexOf(`\n${object} 0 obj`)) + "stream\n".length;
    return String(inflateSync(pdf.subarray(start, text.indexOf("endstream", start)))).match(/ T[jJ]\b/g)?.length ?? 0;
  });
}

/** `page` shows a handout that is ready. */
export async function paperFaults(page) {
  const faults = await page.$$eval(
    ".sheet *",
    (all, most) =>
      all
        .filter((it) => {
          const isCutAcross = getComputedStyle(it).breakInside === "avoid" && it.offsetHeight > most;
          return isCutAcross || (it.matches(".katex-display") && it.scrollWidth > it.clientWidth + 2);
        })
        .map((it) => `<${it.localName}> of ${it.closest("section")?.id} does not fit a page`),
    PAGE_HEIGHT,
  );
  const everySection = `[...document.querySelectorAll("section")]`;
  faults.push(
    ...(await page.evaluate(
      `${everySection}.flatMap((it) => (${overflowing})(it).map((fault) => it.id + ": " + fault))`,
    )),
  );
  for (const format of ["A4", "Letter"]) {
    const runs = runsOfText(await page.pdf({ format }));
    if (runs.length < 2) faults.push(`${format} has ${runs.length} pages`);
    faults.push(...runs.flatMap((count, at) => (count < MIN_RUNS ? [`page ${at + 1} of ${format} is blank`] : [])));
  }
  return faults;
}
