// The figures that train a network.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { goTo, launch, SINGLE_FILE, settled, visit } from "../support/browser.js";
import { serveSite } from "../support/command.js";

const browser = await launch();
const site = await serveSite();
after(() => Promise.all([browser.close(), site.stop()]));

function controls(page) {
  const slide = page.locator("section.present");
  return {
    slide,
    batch: async () => /Batch ([\d,]+)/.exec(await slide.getByRole("group", { name: "Training" }).textContent())[1],
    shown: () => slide.locator("canvas").evaluateAll((all) => all.map((canvas) => canvas.toDataURL())),
    async press(name) {
      await slide.getByRole("button", { name, exact: true }).click();
      await settled(page);
    },
  };
}

test("a run steps, trains, pauses and resets, and its link leads to the same weights", async () => {
  const { page, context, errors } = await visit(browser, `${SINGLE_FILE}#/representations-adversary`);
  const { slide, batch, shown, press } = controls(page);
  await settled(page);
  const untrained = await shown();
  assert.equal(await batch(), "0");
  await press("Step");
  assert.equal(await batch(), "30");
  for (const [at, picture] of (await shown()).entries()) assert.notEqual(picture, untrained[at]);

  await slide.getByRole("button", { name: "Train", exact: true }).click();
  await slide.getByText(/Batch [2-9]\d\d of/).waitFor();
  await press("Pause");
  const paused = await batch();
  const caption = await slide.locator(".caption").textContent();
  assert.notEqual(paused, "3,000");
  const other = await visit(browser, page.url());
  await settled(other.page);
  assert.equal(await controls(other.page).batch(), paused);
  assert.equal(await other.page.locator("section.present .caption").textContent(), caption);
  await other.context.close();

  await press("Reset weights");
  assert.deepEqual([await batch(), await shown(), errors], ["0", untrained, []]);
  await context.close();
});

test("quick steps add up, a preset keeps the view, and a run is kept while its slide is away", async () => {
  const { page, context, errors } = await visit(
    browser,
    `${SINGLE_FILE}#/representations-translation?v=1&show=columns`,
  );
  const { slide, batch, shown, press } = controls(page);
  await press("Weak penalty");
  assert.ok(await slide.getByRole("radio", { name: "Columns" }).isChecked());
  await slide.getByRole("button", { name: "Step" }).click({ clickCount: 5 });
  await settled(page);
  const before = await shown();
  assert.equal(await batch(), "50");
  await goTo(page, "#/representations-vendor");
  await goTo(page, "#/representations-translation");
  assert.deepEqual(await shown(), before);
  await press("Step");
  assert.deepEqual([await batch(), errors], ["60", []]);
  await context.close();
});

test("a run that diverges stops with a message, and the figure recovers", async () => {
  const { page, context, errors } = await visit(browser, `${SINGLE_FILE}#/representations-adversary`);
  const { slide, batch, press } = controls(page);
  await press("Learning rate too high");
  assert.match(await slide.getByRole("alert").textContent(), /diverged at batch \d+/);
  await press("↺ Reset");
  await press("Step");
  assert.deepEqual([await batch(), await slide.getByRole("alert").count(), errors], ["30", 0, []]);
  await context.close();
});

test("the networks' module is fetched only when a network is needed", async () => {
  const { page, context, requests } = await visit(browser, `${site.url}#lab?v=1&example=compas&permutations=20`);
  const isFetched = () => requests.some((url) => /nets.*\.wasm/.test(url));
  await settled(page);
  await goTo(page, "#/gap-null");
  assert.equal(isFetched(), false);
  await goTo(page, "#/images-flow");
  assert.equal(isFetched(), true);
  await context.close();
});
