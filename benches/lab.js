// Times the lab in Chromium on all of Adult, against the last release: from following a link until the findings are on
// screen, and until the four tests have ended too.
import { join } from "node:path";
import { root } from "../scripts/shell.js";
import { launch, openFile } from "./browser.js";
import { median, printTable } from "./harness.js";
import { RELEASE, releaseFolder } from "./release.js";

const ROUNDS = 5;
const ADULT = "#lab?v=1&example=adult";

/**
 * Runs in the page: follows any link, and gives the milliseconds to the findings and until the lab is no longer busy.
 * Without a link, they count from when the page was asked for.
 * @param {string} link
 */
async function follow(link) {
  const start = link ? performance.now() : 0;
  if (link) location.hash = link;
  /** @param {string} selector */
  const shown = async (selector) => {
    while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
    return performance.now() - start;
  };
  await shown("evenhand-lab[aria-busy=true]");
  // The release lists its findings in words.
  const findings = await shown("evenhand-lab :is(.answers, .findings)");
  return { findings, tests: await shown("evenhand-lab[aria-busy=false]") };
}

const browser = await launch();

/** @param {string} dist */
async function round(dist) {
  const file = join(dist, "evenhand.html");
  const lab = await openFile(browser, file, "#lab");
  await lab.locator("evenhand-lab[aria-busy=false]").waitFor();
  const opened = await lab.evaluate(follow, ADULT);
  const changed = await lab.evaluate(follow, `${ADULT}&group=race`);
  await lab.close();
  // An empty lab gets ready for a table, which this page has no time to do.
  const linked = await openFile(browser, file, ADULT);
  const loaded = await linked.evaluate(follow, "");
  await linked.close();
  return {
    "opening Adult in the lab, to its findings": opened.findings,
    "the same, to the end of its tests": opened.tests,
    "then changing the group to race, likewise": changed.tests,
    "a link to Adult in a new tab, to its findings": loaded.findings,
    "the same link, to the end of its tests": loaded.tests,
  };
}

const builds = [join(root, "dist"), releaseFolder()].map((dist) => ({
  dist,
  rounds: /** @type {Record<string, number>[]} */ ([]),
}));
for (let turn = 0; turn < ROUNDS; turn++)
  for (const { dist, rounds } of turn % 2 ? builds.toReversed() : builds) rounds.push(await round(dist));

console.log(`Chromium ${browser.version()}, elapsed time. The ratio is our time divided by the release's.`);
printTable(
  Object.keys(builds[0]?.rounds[0] ?? {}).map((work) => {
    const [ours = 0, theirs = 0] = builds.map(({ rounds }) => median(rounds.map((times) => times[work] ?? 0)));
    return [work, ours, RELEASE, theirs, ours / theirs];
  }),
);
await browser.close();
