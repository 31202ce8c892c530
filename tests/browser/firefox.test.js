// The main flows in Firefox. tests/release/engines.test.js walks every slide.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { audit, mitigate, permutationTest } from "evenhand";
import { unzipSync } from "fflate";
import { root } from "../../scripts/shell.js";
import { goTo, launch, SINGLE_FILE, settled } from "../support/browser.js";
import { serveSite } from "../support/command.js";
import { embeddingPage } from "../support/embed.js";
import { launchFirefox, pasteByKeys, press } from "../support/firefox.js";
import { host } from "../support/host.js";
import { overflowing } from "../support/inspect.js";
import { currentSection, drop, show, unfold } from "../support/lab.js";
import { head } from "../support/reference.js";
import { assertSameAnswers, mitigateCall, testCalls } from "../support/seeds.js";

const firefox = await launchFirefox();
const site = await serveSite();
after(() => Promise.all([firefox.close(), site.stop()]));

const TABLE = head("adult_predictions.csv", 1500);
const COLUMNS = { group: "sex", outcome: "income", positive: ">50K" };

const textsOf = (page, selector) => page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent.trim()));

/** Runs in a deck, whether in the main window or the speaker's. */
const holds = (slide, criterion) =>
  document.querySelector(`section.present#${slide} [aria-busy]`)?.shadowRoot?.querySelector(".holds")?.dataset
    .criterion === criterion;

for (const [where, base] of [
  ["from disk", SINGLE_FILE],
  ["served", site.url],
]) {
  describe(`Firefox, ${where}`, () => {
    test("slides turn, and figures compute, draw and export", async () => {
      const { page, errors } = await firefox.visit(`${base}#/admissions`);
      assert.deepEqual((await textsOf(page, "section.present >>> td.cell b")).slice(0, 2), ["4,800", "400"]);
      await press(page, "Opportunity");
      await page.waitForFunction(holds, {}, "admissions", "opportunity");
      await page.keyboard.press("ArrowRight");
      await page.waitForFunction(holds, {}, "admissions-parity", "parity");

      await goTo(page, "#/gap-null");
      await press(page, "+1,000");
      assert.match((await textsOf(page, "section.present >>> .caption"))[0], /\d of 1,100 /);
      const colours = await page.$eval("section.present >>> canvas", (canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return new Set(new Uint32Array(data.buffer)).size;
      });
      assert.ok(colours > 20);
      assert.deepEqual(await page.$eval("section.present", overflowing), []);
      assert.match(String(await firefox.saved(page, "Save as SVG")), /^<svg[\s\S]*<circle/);
      assert.equal((await firefox.saved(page, "Save as PNG")).toString("latin1", 1, 4), "PNG");
      assert.deepEqual(errors, []);
      await page.close();
    });

    test("the speaker view has the notes, and is one lecture with the projector", async () => {
      const { page, errors } = await firefox.visit(`${base}#/admissions?v=1&route=admissions`);
      const opened = new Promise((resolve) => page.once("popup", resolve));
      await page.keyboard.press("s");
      const speaker = await opened;
      await speaker.waitForFunction(() => document.body?.textContent.includes("Read down the columns"));
      await page.bringToFront();
      await press(page, "Parity");
      await speaker.waitForFunction(holds, { polling: 100 }, "admissions", "parity");
      await page.reload();
      await speaker.bringToFront();
      await speaker.waitForSelector(".speaker > .note[hidden]");
      await press(speaker, "Opportunity");
      await page.waitForFunction(holds, { polling: 100 }, "admissions", "opportunity");
      await speaker.keyboard.press("PageDown");
      await page.waitForFunction(holds, { polling: 100 }, "admissions-parity", "parity");
      assert.deepEqual(errors, []);
      await speaker.close();
      await page.close();
    });

    test("the lab audits, tests and trains on a pasted table, saves Node's answers, and reopens the work", async () => {
      const { page, errors } = await firefox.visit(
        `${base}#lab/data?v=1&workbench=methods%3Dhardt%26splits%3D1%26steps%3D1`,
      );
      await pasteByKeys(page, TABLE);
      await page.waitForSelector(".verdict");
      await settled(page);

      await show(page, "Report");
      const results = JSON.parse(await firefox.saved(page, "Results as JSON"));
      const options = { ...COLUMNS, prediction: "score", threshold: 0.5 };
      assert.deepEqual(results.audit, await audit(TABLE, options));
      assert.deepEqual(results.tests[2].null, [...(await permutationTest(TABLE, { ...options, seed: 1 })).null]);

      await show(page, "Mitigate");
      await press(page, "Train 4 models");
      await unfold(page, "Every setting");
      await press(page, "Open Group thresholds at 100%");
      const rows = String(await firefox.saved(page, "Download its predictions"))
        .trim()
        .split("\r\n");
      const { decision } = await mitigate(TABLE, {
        ...COLUMNS,
        method: "hardt",
        seed: 1,
        features: ["sex", "race", "age"],
      });
      const chance = rows[0].split(",").indexOf("chance");
      // The training rows have no prediction.
      const heldOut = rows.slice(1).flatMap((row) => row.split(",")[chance] || []);
      assert.deepEqual(heldOut.map(Number), [...decision]);

      const compared = await textsOf(page, ".compared td");
      await page.reload();
      await settled(page);
      assert.deepEqual(await textsOf(page, ".compared td"), compared);
      await page.evaluate(() => history.back());
      await page.waitForSelector("lab-takeaway");
      await page.type(".field input", "Zoë");
      await page.click("lab-takeaway [type=checkbox]");
      await settled(page);
      const report = String(await firefox.saved(page, "Save the report"));
      page.once("dialog", (dialog) => dialog.accept());
      await press(page, "Forget all work");
      await page.reload();
      await settled(page);
      assert.deepEqual(
        [await currentSection(page), await page.$eval(".field input", ({ value }) => value)],
        ["Report", ""],
      );
      await drop(page, report, "report.html");
      await show(page, "Mitigate");
      assert.deepEqual(await textsOf(page, ".compared td"), compared);
      await show(page, "Report");
      assert.equal(await page.$eval(".field input", ({ value }) => value), "Zoë");
      page.once("dialog", (dialog) => dialog.accept());
      await press(page, "Forget all work");

      await goTo(page, "#homework");
      await page.$eval(".class textarea", (box) => {
        box.value = "2";
        box.dispatchEvent(new Event("input"));
      });
      await press(page, "Set the homework");
      const sheets = unzipSync(await firefox.saved(page, "Save the students’ files"));
      assert.equal(Object.keys(sheets).length, 2);
      await firefox.saved(page, "Save the key");
      assert.deepEqual(errors, []);
      await page.close();
    });
  });
}

test("Firefox keeps the site for use with the server stopped", async (t) => {
  const server = await host({ "/course/": join(root, "dist", "site") }, "no-store");
  t.after(server.stop);
  const first = await firefox.visit(`${server.origin}/course/`);
  await first.page.waitForFunction(() => navigator.serviceWorker.controller !== null);
  server.stop();
  await first.page.close();
  const { page, errors } = await firefox.visit(`${server.origin}/course/#lab?v=1&example=compas`);
  await page.waitForSelector(".verdict");
  assert.deepEqual(errors, []);
  await page.close();
});

test("Firefox draws an embedded figure from disk, in a page that names no charset", async () => {
  const page = await firefox.browser.newPage();
  await page.goto(embeddingPage('<evenhand-null-distribution shuffles="20"></evenhand-null-distribution>'));
  const figure = await page.waitForSelector("[aria-busy=false]");
  const text = await figure.evaluate(({ shadowRoot }) => shadowRoot.querySelector(".figure").textContent);
  assert.match(text, /↺ Reset[\s\S]*\d of 20 /);
  await page.close();
});

test("one seed gives one answer in Firefox, Chromium and Node", async (t) => {
  const chromium = await launch();
  t.after(() => chromium.close());
  await assertSameAnswers({ Firefox: await firefox.browser.newPage(), Chromium: await chromium.newPage() }, [
    ...testCalls,
    ...["resampling", "fair-gp", "reduction", "hardt"].map(mitigateCall),
  ]);
});
