// Every slide, every method and the round of a course, in Firefox and WebKit. All is done by script, as both allow.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { audit, mitigate, permutationTest } from "evenhand";
import { goTo, launch, SINGLE_FILE, settled, slidesOf } from "../support/browser.js";
import { grades, heldIn, onDisk, unzipped } from "../support/course.js";
import { launchFirefox } from "../support/firefox.js";
import { overflowing } from "../support/inspect.js";
import { choicesOf } from "../support/options.js";
import { head } from "../support/reference.js";
import { assertSameAnswers, mitigateCall, testCalls } from "../support/seeds.js";
import { launchWebKit, NO_WEBKIT } from "../support/webkit.js";

const SHOWN = "main > :not([hidden])";

async function fill(page, selector, value) {
  const enter = (control, value) => {
    control.value = value;
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
  };
  await page.$eval(`${SHOWN} ${selector}`, enter, value);
  await settled(page);
}

async function bring(page, files) {
  const pick = (input, files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
    input.files = transfer.files;
    input.dispatchEvent(new Event("change"));
  };
  await page.$eval(`${SHOWN} input[type=file]`, pick, files);
  await settled(page);
}

async function press(page, name) {
  await page.$$eval(`${SHOWN} button`, (all, name) => all.find((one) => one.textContent.trim() === name).click(), name);
  await settled(page);
}

/** The bytes that a button would save. WebKit's driver has no folder for downloads. */
async function saved(page, name) {
  await page.evaluate(() => {
    const { createObjectURL } = URL;
    const blobs = new Map();
    URL.createObjectURL = (blob) => {
      const url = createObjectURL(blob);
      blobs.set(url, blob);
      return url;
    };
    const reader = new FileReader();
    window.saving = new Promise((resolve) => reader.addEventListener("load", () => resolve(reader.result)));
    HTMLAnchorElement.prototype.click = function () {
      reader.readAsDataURL(blobs.get(this.href));
    };
  });
  await press(page, name);
  return Buffer.from((await page.evaluate(() => window.saving)).split("base64,")[1], "base64");
}

const inFigure = (section, selector) =>
  [...section.querySelectorAll("*")].flatMap((one) =>
    [...(one.shadowRoot?.querySelectorAll(selector) ?? [])].map(({ textContent }) => textContent),
  );

for (const [name, start, skip] of [
  ["Firefox", launchFirefox, false],
  ["WebKit", launchWebKit, NO_WEBKIT],
]) {
  describe(name, { skip }, () => {
    let engine;
    before(async () => {
      engine = await start();
    });
    after(() => engine?.close());

    async function using(url, act) {
      const { page, errors } = await engine.visit(url);
      const result = await act(page);
      assert.deepEqual(errors ?? (await page.evaluate(() => window.errors)), []);
      await page.close();
      return result;
    }

    test("every slide is drawn, and fits a projector", () =>
      using(SINGLE_FILE, async (page) => {
        const faults = [];
        for (const id of await slidesOf(page)) {
          await goTo(page, `#/${id}`);
          const slide = `section.present#${id}`;
          await page.$eval(slide, (section) => section.querySelector("details")?.setAttribute("open", ""));
          const found = [
            ...(await page.$eval(slide, overflowing)),
            ...(await page.$eval(slide, inFigure, "[role=alert]")),
          ];
          faults.push(...found.map((fault) => `${id}: ${fault}`));
        }
        assert.deepEqual(faults, []);
      }));

    test("every method and test gives the answer of Chromium and Node for one seed", async (t) => {
      const chromium = await launch();
      t.after(() => chromium.close());
      const methods = await choicesOf(mitigate(...mitigateCall("?").slice(1)));
      assert.ok(methods.includes("hardt"));
      const pages = { [name]: await engine.browser.newPage(), Chromium: await chromium.newPage() };
      await assertSameAnswers(pages, [...testCalls, ...methods.map(mitigateCall)]);
    });

    test("the lab, from disk, saves Node's answers", () =>
      using(`${SINGLE_FILE}#lab`, async (page) => {
        const table = head("adult_predictions.csv", 1500);
        await bring(page, { "adult.csv": table });
        await page.$eval(".sections [data-section=report]", (link) => link.click());
        await settled(page);
        const results = JSON.parse(await saved(page, "Results as JSON"));
        const options = { group: "sex", outcome: "income", positive: ">50K", prediction: "score", threshold: 0.5 };
        assert.deepEqual(results.audit, await audit(table, options));
        assert.deepEqual(results.tests[2].null, [...(await permutationTest(table, { ...options, seed: 1 })).null]);
      }));

    test("a course is saved and presented, and its homework set, answered and marked", async () => {
      const course = await using(`${SINGLE_FILE}#course`, async (page) => {
        await fill(page, "[aria-label='Start from…']", "The example course");
        return onDisk(await saved(page, "Save the students’ copy"));
      });
      await using(`${course}#/the-audit`, async (page) => {
        assert.match(String(await page.$eval("#the-audit", inFigure, ".caption")), /a gap of [\d.]+ points/);
      });
      const [sheet, key] = await using(`${course}#homework`, async (page) => {
        await fill(page, "[aria-label='Start from…']", "The example course’s homework");
        await fill(page, ".class textarea", "Student A");
        await press(page, "Set the homework");
        const [sheet] = Object.values(unzipped(await saved(page, "Save the students’ files")));
        return [sheet, String(await saved(page, "Save the key"))];
      });
      const roles = { group: "gender", outcome: "repaid", prediction: "score", threshold: 0.5 };
      const women = (await audit(heldIn(sheet).table, roles)).groups.find(({ name }) => name === "Female");
      const handIn = await using(`${course}#lab`, async (page) => {
        await bring(page, { "mine.html": sheet });
        await fill(page, "[aria-label='Answer to task 1']", `${(100 * women.rates.selection.value).toFixed(1)}%`);
        await fill(page, "[aria-label='Answer to task 2']", "0");
        return String(await saved(page, "Save my hand-in"));
      });
      await using(`${course}#marking`, async (page) => {
        await bring(page, { "key.json": key, "hand-in.html": handIn });
        assert.deepEqual((await grades(page))[0].slice(0, 4), ["Student A", "1", "1", "0"]);
      });
    });
  });
}
