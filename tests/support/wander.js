// A seeded random walk over the lab's controls, files and navigation.
import assert from "node:assert/strict";
import { goTo, paste, settled } from "./browser.js";
import { alerts, drop, openLab, press, results, SECTIONS, savedFiles, show } from "./lab.js";
import { marks } from "./marks.js";
import { generator } from "./random.js";

const QUICK = "permutations=20&workbench=methods%3Dhardt%26splits%3D1%26steps%3D1";
const TYPED = ["", "0", "-1", "2.5", "3", "25 45", "25,", "0.4", "1e999", "word", "<b>"];

const TABLES = [
  marks(),
  marks({ women: "Wmen" }),
  marks({ scale: 100 }),
  marks({ labels: ["failed", "passed"] }),
  marks().replace(/[\d.]+\n/, "high\n"),
  marks({ rows: 3 }),
  "gender,admit,count\nF,yes,30\nF,no,70\nM,yes,45\nM,no,55\n",
  "one column\n1\n",
  "",
  '{"format": 1',
];

const LINKS = [
  "#lab",
  `#lab?v=1&example=berkeley&${QUICK}`,
  `#lab/audit?v=1&example=compas&tests=independence&rule=parity&${QUICK}`,
  `#lab/test?v=1&group=age&outcome=outcome&prediction=score&bands=age%3D30%2C&reference=Nobody&${QUICK}`,
  "#lab/nowhere?v=1&colour=red",
];

/** Runs in the page: works the control that the numbers pick, and says which it was. */
function workControl([which, how, text]) {
  const within = (root) =>
    [...root.querySelectorAll("*")].flatMap((node) => [node, ...(node.shadowRoot ? within(node.shadowRoot) : [])]);
  const name = (node) => (node.ariaLabel ?? (node.closest("label") ?? node).textContent).trim().slice(0, 40);
  // These take seconds each, and have tests of their own.
  const isSlow = (node) =>
    /^(Adult|Law school|Hospital|Learn from|Strengths|Random splits|Gaussian|Copy a link)/.test(name(node)) ||
    /^Download .* MB\)/.test(node.textContent.trim()) ||
    node.closest("[aria-label^=Representations]");
  const controls = within(document.querySelector("evenhand-lab")).filter(
    (node) =>
      node.matches("button:enabled, select, input:enabled:not([type=file]), textarea, summary, g[role=button]") &&
      node.checkVisibility() &&
      !isSlow(node) &&
      !node.getRootNode().host?.matches("evenhand-plot"),
  );
  const control = controls[Math.floor(which * controls.length)];
  if (!control) return "no control";
  if (control.matches("select")) control.selectedIndex = Math.floor(how * control.length);
  else if (control.matches("[type=range]")) control.value = Number(control.min) + how * (control.max - control.min);
  else if (control.matches("textarea, [type=text], [type=number]")) control.value = text;
  else {
    control.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
    return `press ${name(control)}`;
  }
  const done = `set ${name(control)} to “${control.value}”`;
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
  return done;
}

/** The lab must never throw or stay busy, a reload must change nothing, and a sound table must always get its audit. */
export async function wander(browser, seed, steps) {
  const random = generator(seed * 7919);
  const any = (items) => items[Math.floor(random() * items.length)];
  const { page, context, errors } = await openLab(browser, `/data?v=1&${QUICK}`);
  const findings = () => page.locator(".findings, table.compared").allTextContents();
  const moves = {
    control: () => page.evaluate(workControl, [random(), random(), any(TYPED)]),
    section: () => show(page, any(SECTIONS)),
    file: () => drop(page, any(TABLES), "table.csv"),
    link: () => goTo(page, any(LINKS)),
    async report() {
      const name = any(["Save the report", "Results as JSON"]);
      // A link that waits for its table has no work to save.
      if (await page.getByText("The link’s settings are ready").count()) return "nothing to save";
      await drop(page, (await savedFiles(page, name))[0], "saved");
    },
    async lecture() {
      await goTo(page, "#/start");
      await page.goBack();
    },
    async back() {
      await show(page, any(SECTIONS));
      await goTo(page, any(LINKS));
      await page.goBack();
    },
    async reload() {
      const before = (await page.locator("lab-workbench .opened, .outdated").count()) ? [] : await findings();
      await page.reload();
      await settled(page);
      if (before.length > 0) assert.deepEqual(await findings(), before);
    },
  };
  const odds = { control: 24, section: 7, file: 4, link: 1, report: 1, lecture: 1, back: 1, reload: 1 };
  const bag = Object.entries(odds).flatMap(([move, times]) => Array(times).fill(move));
  const trail = [];
  try {
    await paste(page, marks());
    for (let step = 0; step < steps; step++) {
      const move = any(bag);
      trail.push(move);
      trail.push((await moves[move]()) ?? "");
      await settled(page);
      assert.deepEqual(errors, []);
      assert.doesNotMatch(await page.locator("evenhand-lab").innerText(), /undefined|NaN|\[object|[Tt]he option “/);
    }
    await show(page, "Data");
    await press(page, "Berkeley");
    await paste(page, marks());
    assert.deepEqual([await alerts(page), (await results(page)).audit.rows.used, errors], [[], 240, []]);
  } catch (cause) {
    throw new Error(`Seed ${seed} went: ${trail.filter(Boolean).join(" · ")}`, { cause });
  } finally {
    await context.close();
  }
}
