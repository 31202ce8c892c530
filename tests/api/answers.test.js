// How typed numbers and pasted rosters are read.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { runnerImport } from "vite";
import { root } from "../../scripts/shell.js";

const load = async (...path) => (await runnerImport(join(root, "www", ...path), { configFile: false })).module;
const { checkAnswer, answerWithin, pValueAnswer } = await load("formats", "course", "numeric-answer.ts");
const { parseRoster } = await load("formats", "homework", "roster.ts");

function assertJudged(key, verdicts) {
  for (const [isRight, answers] of verdicts)
    for (const answer of answers.split("|")) assert.equal(checkAnswer(answer, key).isRight, isRight, answer);
}

test("a rate is right in any plain spelling, and one that is not plain is left to a person", () => {
  assertJudged(answerWithin("share", 0.4213, 0.005), [
    [
      true,
      "0.42|42%|0,42|.42|42,1 %|42|21/50|21 out of 50|TPR = 0.421|≈ 42 per cent|0.42.|４２％|4.2e-1|0,421|about 42%",
    ],
    [false, "0.43|58%|-0.42|4.2|0|21/40|>0.5"],
    [undefined, "0.42 or 0.58|forty-two|0.42%|<0.5|1/0|0.4-0.5|=A1|1e999|4 2"],
  ]);
});

test("a gap keeps its sign, and a size has none", () => {
  assertJudged(answerWithin("gap", -0.042, 0.005), [
    [true, "-4.2|−4,2|– 4.2 pp|-4.2%|-0.042|-4 points|-4.2 percentage points"],
    [false, "4.2|+0.042|-42|-0.42|-5"],
  ]);
  assertJudged(answerWithin("size", 0.008, 0.005), [
    [true, "0.8|-0.8|0.008|0.8 points"],
    [false, "8|0.08"],
  ]);
});

test("a plain number's ends are right, and thousands may be grouped", () => {
  assertJudged(answerWithin("number", 0.42, 0.01), [
    [true, "0.41|0.43|42%"],
    [false, "0.4301"],
    [undefined, "42"],
  ]);
  assertJudged(answerWithin("number", 1234.5, 1), [
    [true, "1,234|1,234.5|1.234,5|1 234,5|1'234.5"],
    [false, "1,23"],
  ]);
});

test("a p-value may be rounded, or given as a small bound", () => {
  assertJudged(pValueAnswer(0.0001, 10_000), [
    [true, "0.001|p < 0.001|p<.01|0|0.00"],
    [false, "0.05|0.02|0.010"],
    [undefined, "p < 0.05"],
  ]);
  assertJudged(pValueAnswer(0.3, 10_000), [
    [true, "0.3|p = 0,27|33%"],
    [false, "0|0.2|0.4|p < 0.001"],
    [undefined, "p > 0.05"],
  ]);
});

/** The chance of each count of shuffles that reach the observed statistic. */
function binomial(n, p) {
  let log = n * Math.log1p(-p);
  return Array.from({ length: n + 1 }, (_, k) => {
    const chance = Math.exp(log);
    log += Math.log(((n - k) / (k + 1)) * (p / (1 - p)));
    return chance;
  });
}

test("by enumeration, an honest p-value is marked wrong less than once in 1,000", () => {
  for (const p of [0.0002, 0.002, 0.01, 0.05, 0.3, 0.9, 0.995]) {
    const students = binomial(1000, p);
    let wrong = 0;
    for (const [reached, chance] of binomial(10_000, p).entries()) {
      if (chance < 1e-9) continue;
      const { low, high } = pValueAnswer((reached + 1) / 10_001, 10_000);
      for (const [k, own] of students.entries())
        if ((k + 1) / 1001 < low || (k + 1) / 1001 > high) wrong += chance * own;
    }
    assert.ok(wrong < 0.001, `at p = ${p}, ${wrong}`);
  }
});

test("a roster is read as platforms and spreadsheets write it", () => {
  const students = [
    { name: "Student A", identifier: "a@example.org" },
    { name: "Student B", identifier: "b@example.org" },
  ];
  for (const text of [
    "Student A, a@example.org\nStudent B,b@example.org",
    "First name\tLast name\tID number\tEmail address\r\nStudent\tA\t101\ta@example.org\r\n\t\t\t\r\nStudent\tB\t102\tb@example.org\r\n",
    'name;email\n"Student A";a@example.org\n;\n"Student B";b@example.org',
    "Student A <a@example.org>\n\nStudent B <b@example.org>",
  ])
    assert.deepEqual(parseRoster(text).students, students, text);
  assert.deepEqual(
    parseRoster("Family, Given\nStudent 2").students.map(({ name }) => name),
    ["Family, Given", "Student 2"],
  );
  assert.match(parseRoster("Student A\nstudent  a").reading, /is listed twice/);
  assert.equal(parseRoster("Student A, 1\nStudent A, 2").students.length, 2);
});
