// Every slide, every method, a paste, stored work and the round of a course, in Firefox and WebKit.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { audit, mitigate, permutationTest } from "evenhand";
import { goTo, launch, SINGLE_FILE, settled, slidesOf } from "../support/browser.js";
import { serveSite } from "../support/command.js";
import { grades, heldIn, onDisk } from "../support/course.js";
import { launchFirefox, pasteByKeys, press } from "../support/firefox.js";
import { scratchFolder } from "../support/folder.js";
import { overflowing } from "../support/inspect.js";
import { show } from "../support/lab.js";
import { choicesOf } from "../support/options.js";
import { head } from "../support/reference.js";
import { assertSameAnswers, mitigateCall, testCalls } from "../support/seeds.js";
import { readableBy, reload } from "../support/storage.js";
import { launchWebKit, NO_WEBKIT } from "../support/webkit.js";
import { workbook } from "../support/workbook.js";

const site = await serveSite();
after(site.stop);

const SHOWN = "main > :not([hidden])";
const FINDINGS = `${SHOWN} .findings`;
const AUTHOR = `${SHOWN} .field input`;
const answerBox = (task) => `[aria-label='Answer to task ${task}']`;

async function fill(page, selector, value) {
  const enter = (control, value) => {
    control.value = value;
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
  };
  await page.$eval(`${SHOWN} ${selector}`, enter, value);
  await settled(page);
}

/** Picks files, by name, from the disk. */
async function bring(page, files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const picker = await page.$(`${SHOWN} input[type=file]`);
  await picker.uploadFile(...Object.keys(files).map((name) => join(folder, name)));
  await settled(page);
}

const textIn = (page, selector) => page.$eval(selector, ({ value }) => value);

const inFigure = (section, selector) =>
  [...section.querySelectorAll("*")].flatMap((one) =>
    [...(one.shadowRoot?.querySelectorAll(selector) ?? [])].map(({ textContent }) => textContent),
  );

const ENGINES = [
  ["Firefox", launchFirefox, false],
  ["WebKit", launchWebKit, NO_WEBKIT],
];

test("every method and test gives Node's answer for one seed, in every engine", async (t) => {
  const chromium = await launch();
  t.after(() => chromium.close());
  const pages = { Chromium: await chromium.newPage() };
  for (const [name, start] of ENGINES.filter(([, , skip]) => !skip)) {
    const engine = await start();
    t.after(() => engine.close());
    pages[name] = await engine.browser.newPage();
  }
  t.diagnostic(Object.keys(pages).join(", "));
  const methods = await choicesOf(mitigate(...mitigateCall("?").slice(1)));
  assert.ok(methods.includes("hardt"));
  await assertSameAnswers(pages, [...testCalls, ...methods.map(mitigateCall)]);
});

for (const [name, start, skip] of ENGINES) {
  describe(name, { skip }, () => {
    let engine;
    before(async () => {
      engine = await start();
    });
    after(() => engine?.close());

    async function using(url, act) {
      const { page, errors } = await engine.visit(url);
      const result = await act(page);
      await page.close();
      assert.deepEqual(errors, []);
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

    for (const [where, base] of [
      ["from disk", SINGLE_FILE],
      ["served", site.url],
    ]) {
      test(`the lab, ${where}, saves Node's answers for a pasted table, and keeps the work`, async () => {
        const table = head("adult_predictions.csv", 1500).replaceAll("White", "Private-label");
        await using(`${base}#lab`, async (page) => {
          await pasteByKeys(page, table);
          await show(page, "Report");
          await page.type(AUTHOR, "Private-name");
          await page.keyboard.press("Tab");
          await reload(page);
          assert.equal(await textIn(page, AUTHOR), "Private-name");
          const results = JSON.parse(await engine.saved(page, "Results as JSON"));
          const options = { group: "sex", outcome: "income", positive: ">50K", prediction: "score", threshold: 0.5 };
          assert.deepEqual(results.audit, await audit(table, options));
          assert.deepEqual(results.tests[2].null, [...(await permutationTest(table, { ...options, seed: 1 })).null]);
          const readable = await readableBy(page);
          for (const text of ["Private-label", "Private-name"])
            assert.equal(readable.includes(text), where === "served", text);
        });
        if (where === "served") return;
        // A new visit holds no secret, as after a restart.
        await using(`${base}#lab`, async (page) => {
          assert.match(await page.$eval(SHOWN, ({ textContent }) => textContent), /encrypted work/);
          await pasteByKeys(page, table);
          await show(page, "Report");
          assert.equal(await textIn(page, AUTHOR), "Private-name");
        });
      });
    }

    test("a workbook is read, from disk", () =>
      using(`${SINGLE_FILE}#lab`, async (page) => {
        const rows = Array.from({ length: 40 }, (_, at) => (at < 20 ? ["F", Number(at < 5)] : ["M", Number(at < 35)]));
        await bring(page, { "people.xlsx": workbook({ Data: [["sex", "outcome"], ...rows] }) });
        assert.match(
          await page.$eval(FINDINGS, ({ textContent }) => textContent),
          /75 times in 100 in “M”, and 25 in “F”/,
        );
      }));

    test("a course is saved and presented, and its homework set, answered and marked", async () => {
      const course = await using(`${SINGLE_FILE}#course`, async (page) => {
        await fill(page, "[aria-label='Start from…']", "The example course");
        return onDisk(await engine.saved(page, "Save the students’ copy"));
      });
      await using(`${course}#/the-audit`, async (page) => {
        assert.match(String(await page.$eval("#the-audit", inFigure, ".caption")), /a gap of [\d.]+ points/);
      });
      const [file, key] = await using(`${course}#homework`, async (page) => {
        await fill(page, "[aria-label='Start from…']", "The example course’s homework");
        await press(page, "Set the homework");
        return [await engine.saved(page, "Save the class’s file"), await engine.saved(page, "Save the key")];
      });
      const handIn = await using(onDisk(file), async (page) => {
        await page.type("[name=identifier]", "s123");
        await page.type("[name=name]", "Student A");
        await press(page, "Open my homework");
        const { table } = heldIn(String(await engine.saved(page, "Save my hand-in")));
        const roles = { group: "gender", outcome: "repaid", prediction: "score", threshold: 0.5 };
        const women = (await audit(table, roles)).groups.find(({ name }) => name === "Female");
        await page.type(answerBox(1), `${(100 * women.rates.selection.value).toFixed(1)}%`);
        await page.type(answerBox(2), "0");
        await reload(page);
        assert.equal(await textIn(page, answerBox(2)), "0");
        return engine.saved(page, "Save my hand-in");
      });
      await using(`${course}#marking`, async (page) => {
        await bring(page, { "key.json": key, "hand-in.html": handIn });
        assert.deepEqual((await grades(page))[0].slice(0, 4), ["Student A", "1", "1", "0"]);
      });
    });
  });
}
