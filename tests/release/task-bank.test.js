// The bank's tasks, done as a student does them: by their directions, with nothing but what the lab shows.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { importSource } from "../../scripts/import-source.js";
import { launch, settled } from "../support/browser.js";
import { bring, heldIn, openAt, sample, withHeld } from "../support/course.js";
import { addStep, choose, press, show, type, unfold } from "../support/lab.js";

await importSource("api/node.ts");
const { checkAnswer } = await importSource("formats/course/numeric-answer.ts");
const { compileHomework, readHeader } = await importSource("teaching/homework/compile.ts");
const { answersFor } = await importSource("teaching/homework/compute-answers.ts");
const { SIMULATED } = await importSource("teaching/homework/student-tables.ts");

const browser = await launch();
after(() => browser.close());

const RESET = "Back to the first settings";
const NUMBERS = "All the numbers";
const MATRICES = "Confusion matrices";
const ROLES = "Columns, threshold and reference";
const DESIGN = "Controls, clusters and weights";
const RULES = "Move the thresholds";
const GAPS = "Differences from “Male”, in";

/** Opens a homework of these entries. `finish` asserts that each of its numbers was found. */
async function startHomework(...entries) {
  const { tasks } = compileHomework(readHeader(`@use ${entries.join(" ")}`, new Map()), SIMULATED);
  const file = sample("homework-1.html");
  const { table, settings } = heldIn(file);
  const expected = await answersFor(table, settings, tasks, new AbortController().signal);
  const { page, context, errors } = await openAt(browser, "#lab");
  await bring(page, { "homework.html": withHeld(file, { tasks: tasks.map(({ part, solution, ...task }) => task) }) });

  const done = new Set();
  const answer = (title, typed) => {
    const at = tasks.findIndex((task) => task.title.startsWith(title));
    assert.equal(
      checkAnswer(typed, expected[at].key).isRight,
      true,
      `${title} ${typed}, not ${expected[at].key.value}`,
    );
    done.add(at);
  };
  const lab = page.locator("evenhand-lab");
  const read = async (pattern, within = lab) => pattern.exec((await within.innerText()).replace(/\s+/g, " "))[1];
  async function cell(caption, row, column, pattern = /^(\S+)/) {
    const table = lab.locator("table", { has: page.locator("caption", { hasText: caption }) }).last();
    const at = (await table.locator("thead th").allTextContents()).findIndex((name) => name.trim().startsWith(column));
    return read(pattern, table.locator("tbody tr", { hasText: row }).first().locator("> *").nth(at));
  }
  const headline = (criterion) => read(/([\d.]+)/, lab.locator(`[data-criterion=${criterion}] .figure b`).first());
  const asTable = (title) =>
    lab
      .locator("evenhand-plot", { has: page.getByText(title, { exact: true }) })
      .getByRole("button", { name: /table/i })
      .first()
      .click();
  const go = async (section, ...folds) => {
    await show(page, section);
    if (folds.length > 0) await unfold(page, ...folds);
  };
  async function supposeIncome(income) {
    const whatIf = lab.getByRole("group", { name: "What if", exact: true });
    for (const [box, value] of [
      [whatIf.getByRole("spinbutton").first(), "1"],
      [whatIf.getByLabel("income"), income],
    ]) {
      await box.fill(value);
      await page.keyboard.press("Tab");
      await settled(page);
    }
    return read(/it would be ([\d.]*\d)/);
  }
  async function finish() {
    const left = tasks.filter((_, at) => expected[at]?.key && !done.has(at));
    assert.deepEqual([left.map(({ title }) => title), errors], [[], []]);
    await context.close();
  }
  return { page, lab, answer, read, cell, headline, asTable, go, supposeIncome, finish };
}

test("a student reaches each kind of answer in the lab", async () => {
  const { page, lab, answer, read, cell, headline, asTable, go, supposeIncome, finish } = await startHomework(
    "interval scores intersections places parity power controlled filter compute merge paths",
    "coefficients importance shapley flips what-if proxies model unaware constraint post-processing",
  );
  await go("Audit", NUMBERS, ROLES);
  answer("How uncertain", await cell(GAPS, "Female", "Selection", /(\S+) to /));
  answer("Ranking", await cell("The scores", "Female", "AUC"));
  await choose(page, "Intersect with", "region");
  answer("Groups within", await headline("parity"));
  await press(page, RESET);

  await go("Data", DESIGN);
  await type(page, "Top k", "0.2");
  await go("Audit", NUMBERS);
  answer("One place", await cell("Rates, with", "Female", "Selection"));
  await press(page, RESET);
  await unfold(page, RULES);
  await press(page, "Parity");
  answer("Accuracy under", await read(/Accuracy at these thresholds: ([\d.]+%)/));
  answer("Who is selected", await cell(GAPS, "Female", "FPR"));
  await press(page, RESET);

  await go("Test", "How many rows do I need?");
  await choose(page, "Rate", "TPR");
  answer("The smallest gap", await read(/80% power is ([\d.]+) points/));
  answer("How many people", await read(/power takes ([\d,]+) people/));
  await go("Data", DESIGN);
  await choose(page, "Control 1", "region");
  await go("Test");
  answer("A test within", await read(/p = ([\d.]*\d)/, lab.locator(".test", { hasText: "Independence" })));
  await press(page, RESET);

  await go("Data");
  await addStep(page, "Keep some rows", { Column: "income", From: "45" });
  await go("Audit", NUMBERS);
  answer("A filter", await cell("Rates, with", "Female", "People"));
  answer("The gap after", await cell(GAPS, "Female", "Selection"));
  await press(page, RESET);
  await go("Data");
  await addStep(page, "Compute a column", {
    Name: "level",
    Formula: await page.locator(".tasks article code").innerText(),
  });
  await go("Audit", ROLES, NUMBERS);
  await choose(page, "Group", "level");
  answer("A group of your own", await cell("Rates, with", "low", "TPR"));
  await press(page, RESET);
  await go("Data");
  await addStep(page, "Merge labels", { Column: "region", "New label": "Both" }, ["Town", "City"]);
  await go("Audit", ROLES, NUMBERS);
  await choose(page, "Group", "region");
  answer("Two labels", await cell("Rates, with", "Both", "Selection"));
  await press(page, RESET);

  await go("Causes");
  await press(page, "Draw a graph");
  await choose(page, "Add a column", "income");
  for (const name of ["gender", "income", "income", "score"])
    await lab.locator("lab-paths").getByRole("button", { name, exact: true }).press("Enter");
  await settled(page);
  answer("The direct", await cell("Effects on", "gender → score", "Effect"));
  answer("The indirect", await cell("Effects on", "income → score", "Effect"));

  await go("Train");
  await press(page, "Find proxies");
  answer("Can the group", await read(/predict the group with an AUC of ([\d.]*\d)/));
  await press(page, "Train a model");
  await unfold(page, "Coefficients", "What if only the group changed?", "What if one person changed?");
  answer("A logistic", await cell("Training against", "Held out", "AUC"));
  answer("An odds ratio", await cell("Coefficients with", "income", "Odds ratio"));
  await unfold(page, "Explain a score");
  await type(page, "Row to explain", "1");
  await unfold(page, "Shapley values by group");
  answer("What a feature does", await cell("the mean Shapley value", "income", "Female"));
  for (const title of ["Permutation importance", "Shapley values"]) await asTable(title);
  answer("Why this score", await cell("Shapley values: what", "income", "Shapley value"));
  answer("What does the model", await cell("Permutation importance", "income", "Drop"));
  answer("If only the group", await read(/the decision changes for ([\d,]+) of/));
  answer("Another score", await supposeIncome("60"));
  await choose(page, "Learner", "Boosted trees");
  await press(page, "Train a model");
  answer("Boosted trees", await cell("Training against", "Training", "AUC"));
  answer("Are the trees", await cell("Training against", "Held out", "AUC"));
  await press(page, RESET);
  await page.getByRole("checkbox", { name: "gender", exact: true }).uncheck();
  await press(page, "Train a model");
  await press(page, "Audit these scores");
  await unfold(page, NUMBERS);
  answer("A model that cannot", await cell(GAPS, "Female", "Selection"));
  await press(page, RESET);

  await go("Mitigate");
  await page.getByRole("button", { name: /^Train \d/ }).click();
  await settled(page);
  await unfold(page, "Every setting");
  const open = async (name) => {
    await page
      .getByRole("button", { name: `Open ${name} at 100%` })
      .last()
      .click();
    await settled(page);
  };
  await open("Covariance bound");
  answer("The accuracy of a", await read(/Held-out accuracy is ([\d.]+%)/));
  await open("Group thresholds");
  answer("Closing one gap", await headline("opportunity"));
  await finish();
});

test("a student works out the other answers by hand, from the lab's rounded figures", async () => {
  const { page, lab, answer, read, cell, asTable, go, supposeIncome, finish } = await startHomework(
    "outcome-test selective-labels three-steps alternatives multicalibration exposure randomised-response",
    "feedback impact profit weights recourse",
  );
  const ofGroups = (find) => Promise.all(["Female", "Male"].map(find));
  const rates = (name) =>
    ofGroups(async (group) => Number.parseFloat(await cell("Rates, with", new RegExp(group), name)) / 100);
  const matrices = () =>
    ofGroups(async (group) => {
      const cells = await lab
        .locator("table.truth", { hasText: new RegExp(group) })
        .locator("b")
        .allInnerTexts();
      const [tp, fn, fp, tn] = cells.slice(-4).map((count) => Number(count.replace(",", "")));
      return { tp, fp, positive: tp + fn, n: tp + fn + fp + tn };
    });
  const ratio = ([women, men]) => women / men;
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  const scoreChange = ({ tp, fp, n }) => ((75 * tp - 150 * fp) / n).toFixed(1);

  await go("Audit", NUMBERS, MATRICES);
  const [women, men] = await matrices();
  const baseRates = await rates("Base rate");
  const everyone = (women.positive + men.positive) / (women.n + men.n);
  answer("Hit rates", ratio(await rates("PPV")).toFixed(2));
  answer("The labels that", percent(women.tp / (women.tp + women.fp)));
  answer("The first step", ratio(await rates("Selection")).toFixed(2));
  answer("One patch", ((women.n / (women.n + men.n)) * (women.positive / women.n - everyone) ** 2).toFixed(5));
  answer("Answers by two", percent(baseRates[0] / 2 + 1 / 4));
  const people = Number((await cell("Rates, with", "Female", "People")).replace(",", ""));
  answer("The price of the coins", (100 * Math.sqrt(3 / (4 * people))).toFixed(1));
  answer("The corrected urn", percent(baseRates[0] / (baseRates[0] + baseRates[1])));
  answer("One row’s weight", (everyone / baseRates[0]).toFixed(2));
  answer("The change in credit", scoreChange(women));
  await unfold(page, RULES);
  await press(page, "Parity");
  answer("The same, under parity", scoreChange((await matrices())[0]));
  await press(page, RESET);
  await press(page, "Opportunity");
  const profit = (await matrices()).reduce((sum, { tp, fp }) => sum + tp - 4 * fp, 0);
  answer("Profit under", (profit / (women.n + men.n)).toFixed(3));
  await press(page, RESET);

  await go("Data", DESIGN);
  await type(page, "Top k", "0.25");
  await go("Audit", NUMBERS);
  answer("The first page", (ratio(await rates("Selection")) / ratio(baseRates)).toFixed(2));
  await press(page, RESET);

  await go("Train");
  await press(page, "Find proxies");
  await asTable("How well each column predicts the group");
  answer("A possible proxy", await cell("Proxies", "income", "AUC"));
  answer("Another possible", await cell("Proxies", "region", "AUC"));
  await press(page, "Train a model");
  await unfold(page, "What if one person changed?");
  // By halving, from well outside the table's incomes.
  let [low, high] = [-100, 200];
  for (let score; score !== "0.50" && high - low > 0.01; ) {
    const income = (low + high) / 2;
    score = Number(await supposeIncome(String(income))).toFixed(2);
    if (score === "0.50") answer("What would flip", String(income));
    [low, high] = score < 0.5 ? [income, high] : [low, income];
  }

  await go("Mitigate", "Less discriminatory alternatives");
  await press(page, "Search for alternatives");
  assert.match(await lab.locator("lab-workbench .verdict").innerText(), /alternative|less impact/);
  for (const asked of [/(impact ratio)/i, /(Ambiguity)/]) assert.ok(await read(asked, lab.locator("lab-workbench")));
  await finish();
});
