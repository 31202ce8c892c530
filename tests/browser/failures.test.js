// Workers that die or run out of memory, and browsers that cannot run the core.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/shell.js";
import { goTo, launch, paste, SINGLE_FILE, settled, visit } from "../support/browser.js";

// 500 pages are 33 MB, so that a module really does run out.
const browser = await launch("--js-flags=--wasm-max-mem-pages=500");
after(() => browser.close());

const SMALL = "sex,label,score\nF,1,0.9\nF,0,0.2\nM,1,0.7\nM,0,0.1\n";

const alerts = (page) => page.locator("main [role=alert]");

/** Makes the next call of this method end its worker. */
const dieAt = (page, method) =>
  page.evaluate((method) => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (request) {
      if (request.call?.method !== method) return postMessage.call(this, request);
      Worker.prototype.postMessage = postMessage;
      this.terminate();
      setTimeout(() => this.dispatchEvent(new ErrorEvent("error", { message: "it was killed" })));
    };
  }, method);

async function failsThenRecovers(page) {
  assert.match(await alerts(page).textContent(), /worker stopped \(it was killed\)/);
  await page.getByRole("button", { name: "Try again" }).click();
  await settled(page);
  assert.equal(await alerts(page).count(), 0);
}

test("a worker that dies at any step gives a message, and the same table is tried again", async () => {
  const { page, context, errors } = await visit(browser, `${SINGLE_FILE}#lab`);
  await paste(page, SMALL);
  const expected = await page.locator(".findings, .verdict").allTextContents();
  for (const method of ["preview", "audit", "draw"]) {
    await dieAt(page, method);
    await paste(page, SMALL);
    await failsThenRecovers(page);
    assert.deepEqual(await page.locator(".findings, .verdict").allTextContents(), expected, method);
  }
  await dieAt(page, "run");
  await goTo(page, "#/gap-null");
  await failsThenRecovers(page);
  await page.getByText(/\d of 100 /).waitFor();
  await dieAt(page, "evaluation");
  await goTo(page, "#/representations-adversary?v=1&until=2");
  await failsThenRecovers(page);
  await page.getByText("Batch 60 of").waitFor();
  assert.deepEqual(errors, []);
  await context.close();
});

test("a worker that runs out of memory gives a message, and is replaced without losing the table", async () => {
  const { page, context, errors } = await visit(browser, SINGLE_FILE);
  // The table is small, but the swap sampler keeps a number for each pair of a row and a group.
  const row = (_, at) => `${"FM"[at % 2]},town ${at % 997},${(at * 7919) % 10_007},${(at * 31) % 1009}`;
  const csv = ["sex,town,amount,score", ...Array.from({ length: 12_000 }, row)].join("\n");
  await goTo(page, "#lab?v=1&group=town&outcome=amount&prediction=score&tests=separation&permutations=20");
  await paste(page, csv);
  assert.match(await alerts(page).textContent(), /worker stopped.*lack of memory/);
  assert.equal(await page.getByLabel("Your table").inputValue(), csv);
  await page.getByRole("combobox", { name: "Group", exact: true }).selectOption("sex");
  await page
    .getByText(/of 20 permutations/)
    .first()
    .waitFor();
  assert.deepEqual([await alerts(page).count(), errors], [0, []]);
  await context.close();
});

const LACKS = {
  SIMD: () => {
    const { validate } = WebAssembly;
    WebAssembly.validate = (bytes) => validate(bytes) && !bytes.includes(0x7b);
  },
  WebAssembly: () => delete globalThis.WebAssembly,
};

for (const [feature, remove] of Object.entries(LACKS)) {
  test(`a browser without ${feature} is told so in every view`, async () => {
    const { page, context, errors } = await visit(browser, SINGLE_FILE);
    const banner = page.locator("#unsupported:visible");
    assert.equal(await banner.count(), 0);
    await page.addInitScript(remove);
    await page.reload();
    const told = () =>
      page
        .locator(":not(#unsupported)[role=alert]:visible", { hasText: /needs WebAssembly with SIMD/ })
        .first()
        .waitFor();
    const views = {
      "#/start": () => page.getByRole("heading", { name: "evenhand" }).waitFor(),
      "#/admissions": told,
      "#/gap-null?v=1&mode=read&route=gap": told,
      "#/start?v=1&mode=print&route=admissions": told,
      "#lab?v=1&example=compas": told,
    };
    for (const [link, check] of Object.entries(views)) {
      await goTo(page, link);
      await check();
      assert.match(await banner.textContent(), /SIMD.*Use a current Firefox/, link);
    }
    await page.goto(pathToFileURL(join(root, "examples", "page.html")).href);
    await told();
    assert.deepEqual(errors, []);
    await context.close();
  });
}
