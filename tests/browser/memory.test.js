// Memory under repeated visits. tests/release/memory.test.js goes on for much longer.
import { after, test } from "node:test";
import { goTo, launch, SINGLE_FILE, settled } from "../support/browser.js";
import { assertFlat, visitMeasured } from "../support/memory.js";

const browser = await launch();
after(() => browser.close());

test("coming back to a figure with radio buttons leaves memory flat", async (t) => {
  const { page, context, measure } = await visitMeasured(browser, SINGLE_FILE);
  const lap = async () => {
    for (const link of ["#/gap-null", "#/admissions", "#/start"]) await goTo(page, link);
    return measure();
  };
  assertFlat(t, await lap(), await lap());
  await context.close();
});

test("going between the deck, the reading view and the lab leaves memory flat", async (t) => {
  const { page, context, measure } = await visitMeasured(browser, SINGLE_FILE);
  await settled(page);
  const tour = async (times) => {
    for (let lap = 0; lap < times; lap++)
      for (const link of [
        "#/gap-null?v=1&mode=slides&route=gap",
        "#/gap-null?v=1&mode=read",
        "#lab?v=1&example=compas&permutations=16",
      ])
        await goTo(page, link);
  };
  await tour(2);
  const before = await measure();
  await tour(2);
  assertFlat(t, before, await measure());
  await context.close();
});
