// The page's routes, as lines of the public surface. Each is opened, and its line says what it led to.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { importSource } from "../../scripts/import-source.js";
import { root } from "../../scripts/shell.js";
import { goTo, SINGLE_FILE, settled, visit } from "./browser.js";
import { found, read } from "./sources.js";

const MODES = ["slides", "read", "handout", "print"];

/** The view, with the lab's section or the lecture's mode. Nothing if the page calls the link damaged. */
const shownOn = (page) =>
  page.evaluate(() => {
    if (!document.getElementById("notice").hidden) return undefined;
    const { view } = document.documentElement.dataset;
    const section = document.querySelector("[data-section][aria-current=page]")?.dataset.section;
    const mode = document.querySelector(".lecture")?.className.match(/(\w+)-mode/)?.[1];
    return [view, { lab: section, lecture: mode }[view]].filter(Boolean).join(" ");
  });

/** A pinned route is tried even when nothing leads to it any more. */
export async function routeLines(browser, pinned) {
  const { SHORT_FORMS } = await importSource("formats/course/preset-routes.ts");
  const { EXAMPLES } = await importSource("data/examples.ts");
  const docs = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
  const { page } = await visit(browser, `${SINGLE_FILE}#lab`);
  await settled(page);
  const routes = new Set([
    "#speaker",
    ...docs.flatMap((name) => found(read("docs", name), /`(#[a-z][a-z/-]*)`/g)),
    ...(await page.$$eval("[data-section]", (links) => links.map(({ dataset }) => `#lab/${dataset.section}`))),
    // With no chapters, since the handout and the printed slides would train every network.
    ...MODES.map((mode) => `#/start?v=1&mode=${mode}&route=`),
    ...[...SHORT_FORMS.keys()].map((chapter) => `#/start?v=1&mode=slides&route=${chapter}_short`),
    ...found(pinned.join("\n"), /^route (\S+)/gm),
  ]);
  const lines = [...EXAMPLES.keys()].map((name) => `example ${name}`);
  // A bare `#lab` keeps the section that was open, so it comes before the sections.
  for (const route of [...routes].sort()) {
    // A window is the speaker's from its start or not at all.
    const opened = route === "#speaker" ? (await visit(browser, SINGLE_FILE + route)).page : page;
    if (opened === page) await goTo(page, route);
    else await opened.locator("html[data-view]").waitFor();
    const shown = await shownOn(opened);
    if (shown) lines.push(`route ${route} opens ${shown}`);
  }
  return lines;
}
