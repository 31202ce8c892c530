// The expected numbers of figures that generate their own data, from their plots and tables.
import { inPercent, mean, regress, sum } from "./arithmetic.js";

/** A number that cannot be calculated independently. */
export const ANY = null;

/** A caption gives a number once if it stays the same. */
export const beforeAndAfter = (before, after) => (before.toFixed(1) === after.toFixed(1) ? [after] : [before, after]);

/** The synthetic applicants, each with the others from the nearest on. */
function applicants(weights, marks) {
  const people = ["Orange", "Blue"].flatMap((name, group) =>
    ["hired", "rejected"].flatMap((decision) => {
      const [{ x, y }] = marks(`${name}, ${decision}`);
      return x.map((experience, at) => ({ experience, test: y[at], group, hired: decision === "hired" }));
    }),
  );
  const keys = ["test", "experience", "group"];
  const variance = (key) => mean(people, (one) => one[key] ** 2) - mean(people, (one) => one[key]) ** 2;
  const scales = keys.map((key) => weights[key] ** 2 / variance(key));
  const distance = (a, b) => sum(keys, (key, at) => scales[at] * (a[key] - b[key]) ** 2);
  const nearest = (one) =>
    people
      .filter((other) => other !== one)
      .sort((a, b) => distance(one, a) - distance(one, b))
      .slice(0, weights.k);
  return { people, nearest };
}

/** The selection gap and the accuracy in the bars beside a method. */
function heldOut({ marks, axes }) {
  const [orange, blue] = ["Orange", "Blue"].map((name) => marks(name)[0].y2[0]);
  return { gap: 100 * Math.abs(blue - orange), accuracy: Number(/Accuracy ([\d.]+)/.exec(axes)[1]) };
}

/** What a method started from is not plotted. */
const arrivesAt = (isMoved, ...values) => values.flatMap((value) => (isMoved ? [ANY, value] : [value]));

const firstNumber = (cell) => Number.parseFloat(cell.replace("−", "-"));

export const FROM_PLOTS = {
  neighbours(state, { marks }) {
    const { people, nearest } = applicants(state, marks);
    const chosen = people.find(({ experience }) => experience === marks("The applicant")[0].x[0]);
    const near = nearest(chosen);
    return [state.k, sum(near, ({ hired }) => hired), sum(near, ({ group }) => group === chosen.group)];
  },

  "label-flips"(state, shown) {
    const { people, nearest } = applicants(state, shown.marks);
    const flipped = people.filter((one) => mean(nearest(one), ({ hired }) => hired === one.hired) < state.tau);
    return [flipped.length, people.length, sum(flipped, ({ hired }) => !hired), ANY, heldOut(shown).gap];
  },

  lipschitz({ lambda }, shown) {
    const { gap, accuracy } = heldOut(shown);
    return arrivesAt(lambda > 0, ANY, accuracy, gap);
  },

  "covariance-bound"({ strength }, shown) {
    const { gap, accuracy } = heldOut(shown);
    return arrivesAt(strength > 0, (1 - strength) * shown.numbers[0], gap, accuracy);
  },

  "gaussian-process"(_, shown) {
    const { gap, accuracy } = heldOut(shown);
    return arrivesAt(true, gap, accuracy);
  },

  swaps({ stage }, { marks }) {
    const [band] = marks("95% of ages");
    const sigma = (band.y2[0] - band.y[0]) / (2 * 1.959964);
    if (stage === "model") return [ANY, sigma];
    const [curve] = marks("Typical age");
    const typical = (skill) => {
      const at = Math.max(
        1,
        curve.x.findIndex((knot) => knot >= skill),
      );
      const way = (skill - curve.x[at - 1]) / (curve.x[at] - curve.x[at - 1]);
      return curve.y[at - 1] + way * (curve.y[at] - curve.y[at - 1]);
    };
    const [kept, swapped] = ["The pair", "If they swap ages"].map((name) => {
      const [{ x, y }] = marks(name);
      return Math.exp(-sum(x, (skill, at) => ((y[at] - typical(skill)) / sigma) ** 2) / 2);
    });
    return [1, (100 * swapped) / (kept + swapped)];
  },

  "p-values"(_, { marks }) {
    const [alarms, rest] = ["p ≤ 0.05", "p > 0.05"].map((name) => sum(marks(name)[0].y2));
    const isSound = Math.abs(alarms / (alarms + rest) - 0.05) < 0.03;
    return [alarms, alarms + rest, (100 * alarms) / (alarms + rest), 0.05, ...(isSound ? [5] : [])];
  },

  clusters({ cluster, visits }, { marks }) {
    const [alarms, rest] = ["p ≤ 0.05", "p > 0.05"].map((name) => sum(marks(name)[0].y2));
    return [visits, alarms, alarms + rest, ...(cluster === "patient" || visits === 1 ? [5] : [60 * visits, 60])];
  },

  controls({ control }, { marks, numbers }) {
    const people = ["Blue", "Green"].flatMap((name, group) =>
      marks(name)[0].x.map((x, at) => ({ group, x, pay: marks(name)[0].y[at] })),
    );
    const fitted = regress(
      people,
      ({ group, x }) => (control === "none" ? [group] : [group, x]),
      ({ pay }) => pay,
    );
    const gap = fitted({ group: 1, x: 0 }) - fitted({ group: 0, x: 0 });
    // The test fits a curve where this fits a line, so the two differ by a small part of the interval.
    const [shown, low, high] = numbers;
    return [Math.abs(shown - gap) < 0.05 + (high - low) / 8 ? ANY : gap, ANY, ANY, ANY];
  },

  "lending-rounds"({ round }, { marks }) {
    const means = (name) => marks(name).at(-1).y;
    const [black, white] = [means("Black"), means("White")];
    if (round === 0) return [black[0], white[0]];
    return [round, black[0], black[round], means("At maximum profit")[round], white[0], white[round]];
  },

  "method-comparison"({ constraint }, { rows, caption }) {
    const cell = (row) => row[constraint === "parity" ? 2 : 4];
    const size = (row) => Math.abs(firstNumber(cell(row)));
    const [, , plain, ...mitigations] = rows;
    const best = mitigations.find(([name]) => caption.includes(`${name.replace(/ [*†]/g, "")} leaves`));
    const wider = sum(mitigations, (row) => size(row) > size(plain));
    const least = Math.min(...mitigations.map(size)) * Math.sign(firstNumber(cell(best)));
    const spread = firstNumber(cell(best).split("±")[1]);
    return [0, least, spread, firstNumber(best[1]), firstNumber(cell(plain)), ...(wider > 0 ? [wider] : [])];
  },

  digits(_, { marks }) {
    const [digit, colour] = ["Digit", "Colour"].map((name) => marks(name).at(-1).y.at(-1));
    return [100 * digit, ANY, 100 * colour, ANY, ...inPercent(1 / 10)];
  },
};
