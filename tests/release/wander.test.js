import { after, test } from "node:test";
import { launch } from "../support/browser.js";
import { wander } from "../support/wander.js";

const browser = await launch();
after(() => browser.close());

for (const seed of [2, 3, 4, 5, 6]) {
  test(`a long random walk through the lab, seed ${seed}`, { timeout: 1_800_000 }, () => wander(browser, seed, 200));
}
