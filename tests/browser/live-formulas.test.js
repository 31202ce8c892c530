// The numbers inside the formulas of the figures on mitigation and causes, against independent calculations.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { goTo, launch, SINGLE_FILE, visit } from "../support/browser.js";
import { records, sum } from "../support/figures/expected-numbers/arithmetic.js";

const browser = await launch();
after(() => browser.close());
const { page } = await visit(browser, SINGLE_FILE);

async function liveNumbers(link) {
  await goTo(page, link);
  const texts = await page.locator("section.present .katex-html .live").allTextContents();
  return texts.map((text) => Number(text.replace("−", "-")));
}

const assertNear = (shown, worked, within) =>
  assert.ok(Math.abs(shown - worked) <= within, `${shown} is not ${worked}`);

test("the weight of reweighing follows from the shares beside it", async () => {
  // KaTeX puts a denominator first.
  const [both, group, outcome, weight] = await liveNumbers("#/enforcing-reweighing");
  assertNear(weight, (group * outcome) / both, 0.01);
  const halfway = await liveNumbers("#/enforcing-reweighing?v=1&strength=0.5");
  assertNear(halfway.at(-1), (1 + weight) / 2, 0.01);
});

test("each target-label likelihood turns the target rate into the group's base rate", async () => {
  const [womenYes, womenNo, menYes, menNo] = await liveNumbers("#/enforcing-targets?v=1&target=0.2");
  const caption = await page.locator("section.present .caption").textContent();
  const [women, men] = caption.match(/\d+(?=%)/g).map((text) => text / 100);
  assertNear(0.2 * womenYes + 0.8 * womenNo, women, 0.01);
  assertNear(0.2 * menYes + 0.8 * menNo, men, 0.01);
});

test("Berkeley's natural effects are those of the mediation formula", async () => {
  const rows = records("berkeley.csv");
  const people = (filter) =>
    sum(rows, (row) => (Object.entries(filter).every(([key, value]) => row[key] === value) ? row.count : 0));
  /** In percent, of people who are treated as one gender and apply as another does. */
  const admitted = (treated, applying) =>
    sum([..."ABCDEF"], (dept) => {
      const rate = people({ dept, gender: treated, admit: "Admitted" }) / people({ dept, gender: treated });
      return (100 * rate * people({ dept, gender: applying })) / people({ gender: applying });
    });
  const [total, direct, reverseIndirect] = await liveNumbers("#/causes-effects");
  assertNear(total, admitted("Male", "Male") - admitted("Female", "Female"), 0.05);
  assertNear(direct, admitted("Male", "Female") - admitted("Female", "Female"), 0.05);
  assertNear(reverseIndirect, admitted("Male", "Female") - admitted("Male", "Male"), 0.05);
});
