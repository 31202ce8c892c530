// Memory over hundreds of runs, and over the whole lecture.
import { after, test } from "node:test";
import { goTo, launch, paste, SINGLE_FILE, settled, slidesOf } from "../support/browser.js";
import { assertFlat, visitMeasured } from "../support/memory.js";
import { bundled } from "../support/reference.js";

const browser = await launch();
after(() => browser.close());

/** Runs in the page, since Playwright keeps hold of the elements that it works. */
async function runAndCancel(times) {
  const lab = document.querySelector("evenhand-lab");
  const until = async (find) => {
    while (!find()) await new Promise((resolve) => setTimeout(resolve));
    return find();
  };
  const button = (name) => [...lab.querySelectorAll(".status button")].find((one) => one.textContent === name);
  const shuffle = (count) => {
    const box = [...lab.querySelectorAll(".field")]
      .find((one) => one.textContent.trim().startsWith("Permutations"))
      .querySelector("input");
    box.value = count;
    box.dispatchEvent(new Event("change"));
  };
  for (let run = 0; run < times; run += 2) {
    shuffle(100_000);
    await until(() => !lab.querySelector(".verdict") && lab.querySelector(".test evenhand-plot"));
    button("Cancel").click();
    await until(() => button("Run again"));
    shuffle(16);
    await until(() => lab.querySelector(".verdict") && lab.ariaBusy === "false");
  }
}

test("two hundred runs in a row, every other one cancelled, leave memory flat", { timeout: 1_800_000 }, async (t) => {
  const { page, context, measure } = await visitMeasured(
    browser,
    `${SINGLE_FILE}#lab/test?v=1&tests=separation&permutations=16`,
  );
  await paste(page, bundled("law_predictions.csv"));
  await page.evaluate(runAndCancel, 20);
  const before = await measure();
  await page.evaluate(runAndCancel, 200);
  assertFlat(t, before, await measure());
  await context.close();
});

test("giving the whole lecture again leaves memory flat", async (t) => {
  const { page, measure } = await visitMeasured(browser, SINGLE_FILE);
  await settled(page);
  const lap = async () => {
    for (const id of [...(await slidesOf(page)), "start"]) await goTo(page, `#/${id}`);
    return measure();
  };
  // The first lap loads each chapter and each figure's code, which then stay.
  let [earlier, later] = [await lap(), await lap()];
  // So do its tables, and a worker's peak rises once an early job runs beside them. A leak would raise it in every lap.
  for (let laps = 2; laps < 5 && later.largestWorker > earlier.largestWorker; laps++)
    [earlier, later] = [later, await lap()];
  assertFlat(t, earlier, later);
});
