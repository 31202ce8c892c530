// Damaged files in the lab: the cause is named at once, and the way out is on the screen.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, PHONE, paste, SINGLE_FILE, settled, visit } from "../support/browser.js";
import { violations } from "../support/inspect.js";
import { savedFiles, show } from "../support/lab.js";
import { bundled } from "../support/reference.js";

const browser = await launch();
after(() => browser.close());

const HEADER = ["region", "sex", "outcome", "score"];
const ROWS = Array.from({ length: 240 }, (_, at) => [
  at % 3 ? "North" : "South",
  at % 2 ? "Männer" : "Frauen",
  Number(at % 7 < 3),
  ((at % 7 < 3 ? 350 : 50) + ((at * 373) % 600)) / 1000,
]);
const write = (rows, separator = ",") => rows.map((row) => `${row.join(separator)}\n`).join("");
const CLEAN = write([HEADER, ...ROWS]);

async function openLab(link = "", options) {
  const { page, errors } = await visit(browser, `${SINGLE_FILE}#lab${link}`, options);
  await settled(page);
  const menu = (name) => page.getByRole("combobox", { name, exact: true });
  return {
    page,
    errors,
    menu,
    said: async () => (await page.locator("evenhand-lab .note").allTextContents()).join("\n"),
    used: () => page.getByText(/rows used, in/).textContent(),
    async choose(name, value) {
      await menu(name).selectOption(value);
      await settled(page);
    },
    async upload(buffer) {
      await page.locator("input[type=file]").first().setInputFiles({ name: "marks.csv", mimeType: "text/csv", buffer });
      await settled(page);
    },
  };
}

test("a clean table shows no control for reading, and no bundled example has a warning about how it is read", async () => {
  const { page, menu, said, errors } = await openLab();
  await paste(page, CLEAN);
  assert.deepEqual([await menu("Header").count(), await said()], [0, ""]);
  for (const example of await page.locator("button[aria-pressed]:not(.quiet)").all()) {
    await example.click();
    await page.getByText(/rows used, in/).waitFor();
    const notes = await page.locator(".first-screen .note").allTextContents();
    assert.deepEqual(
      notes.filter((note) => !/fewer than 30 people/.test(note)),
      [],
      await example.textContent(),
    );
  }
  assert.deepEqual(errors, []);
});

test("a damaged column keeps its role, and the encoding goes in the link but not to the next file", async () => {
  const { page, menu, said, used, choose, upload, errors } = await openLab("", PHONE);
  await upload(Buffer.from(CLEAN, "latin1"));
  assert.equal(await menu("Group").inputValue(), "sex");
  assert.match(await said(), /“sex”.*line 3.*encoding/);
  assert.deepEqual(await violations(page, "evenhand-lab"), []);
  await choose("Encoding", "windows-1252");
  assert.match(await used(), /^240 of 240 rows used, in 2 groups/);
  await page.waitForURL(/encoding=windows-1252/);

  const linked = await openLab(page.url().split("#lab")[1]);
  await linked.upload(Buffer.from(CLEAN, "latin1"));
  assert.ok((await linked.page.getByText("Männer").count()) > 0);
  await upload(Buffer.from(CLEAN));
  assert.deepEqual([await menu("Encoding").count(), await page.getByText("MÃ").count(), errors], [0, 0, []]);
});

test("other damage is named before any column is chosen", async () => {
  const { page, menu, said } = await openLab();
  const withCell = (column, cell) => write([HEADER, ...ROWS.with(9, ROWS[9].with(column, cell))]);
  for (const [csv, cause] of [
    [CLEAN.replaceAll(".", ","), /decimal comma/],
    [withCell(3, "high"), /“score” has “high” on line 11/],
    [withCell(2, 11), /“outcome” has “11” on line 11/],
    [write([["X1", "X2", "X3", "X4"], HEADER, ...ROWS]), /two rows: line 2/],
    [`@relation marks\n@attribute sex {f,m}\n@data\nf\n`, /ARFF/],
  ]) {
    await paste(page, csv);
    assert.match(await said(), cause);
    if (/“/.test(cause.source))
      assert.deepEqual(
        [await menu("Outcome").inputValue(), await menu("Prediction").inputValue()],
        ["outcome", "score"],
      );
  }
});

test("the header and the separator can be set where a message asks for them", async () => {
  const { page, menu, said, used, choose, errors } = await openLab();
  await paste(page, write(ROWS, "\t"));
  assert.match(await said(), /no header/);
  assert.match(await used(), /^240 of 240/);
  await choose("Header", "false");
  assert.doesNotMatch(await said(), /no header/);

  await paste(page, write([["X1", "X2", "X3", "X4"], HEADER, ...ROWS]));
  await choose("Header", "2");
  assert.deepEqual([await menu("Group").inputValue(), await said()], ["sex", ""]);

  await paste(page, `${HEADER.join()}\n${write(ROWS, " ")}`);
  assert.match(await said(), /separated by spaces/);
  await choose("Separator", " ");
  assert.match(await used(), /^240 of 240/);
  assert.deepEqual(errors, []);
});

test("codes are groups until the user says that they are amounts", async () => {
  const { page, menu, said, used, choose } = await openLab();
  await paste(
    page,
    write([["ethnic_code", ...HEADER.slice(2)], ...ROWS.map((row, at) => [1 + (at % 12), ...row.slice(2)])]),
  );
  assert.equal(await menu("Type of ethnic_code").inputValue(), "categorical");
  assert.match(await said(), /read as codes/);
  assert.match(await used(), /in 12 groups/);
  await choose("Type of ethnic_code", "numeric");
  assert.match(await used(), /in 4 groups/);
});

test("a warning stands with the findings and with each test that it undermines, in the report too", async () => {
  const { page, choose } = await openLab();
  await paste(page, bundled("berkeley.csv").replace("count", "survey_weight"));
  await choose("Count", "survey_weight");
  const cause = /“survey_weight”.*weight/s;
  assert.match(await page.locator(".first-screen").textContent(), cause);
  assert.match(await page.locator(".test").textContent(), /A warning above applies to this test too/);
  assert.equal(await page.getByText(cause).count(), 1);
  const [report] = await savedFiles(page, "Save the report");
  assert.match(report.slice(0, report.indexOf('class="findings"')), cause);
  assert.match(report.slice(report.indexOf('class="test card"')), cause);
});

test("the workbench does not learn from the predictions that were audited", async () => {
  const { page } = await openLab();
  await paste(page, write([[...HEADER, "predicted"], ...ROWS.map((row) => [...row, Number(row[3] >= 0.5)])]));
  await show(page, "Train");
  const box = (name) => page.getByRole("checkbox", { name, exact: true });
  assert.deepEqual(await Promise.all(["region", "score", "predicted"].map((name) => box(name).isChecked())), [
    true,
    false,
    false,
  ]);
  await box("score").check();
  await page.locator("evenhand-lab .note", { hasText: "may just copy" }).waitFor();
  await page.waitForURL(/including%3Dscore/);
});

test("a column's range shows years without a thousands separator, and amounts with one", async () => {
  const { page } = await openLab();
  const rows = ROWS.map((row, at) => [...row, 1997 + (at % 6), 9000 + 10 * at]);
  await paste(page, write([[...HEADER, "year", "pay"], ...rows]));
  const ranges = await page.locator("select[aria-label^=Type] + small").allTextContents();
  assert.deepEqual(ranges.slice(-2), ["1997 to 2002", "9,000 to 11,390"]);
});
