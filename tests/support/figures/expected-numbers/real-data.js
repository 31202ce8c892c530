// The expected numbers of the figures on real data, from the bundled tables.
import { delayedImpact } from "evenhand";
import { inPercent, mean, records, regress, sum, upTo } from "./arithmetic.js";

const people = (rows, where) => sum(rows.filter(where), ({ count }) => count);

function compasRates(race, threshold, baseRate) {
  const rows = records("compas_counts.csv").filter((row) => row.race === race);
  const ofOutcome = (outcome) => rows.filter((row) => row.two_year_recid === outcome);
  const [fpr, tpr] = [0, 1].map(
    (outcome) =>
      people(ofOutcome(outcome), (row) => row.decile_score >= threshold) / people(ofOutcome(outcome), Boolean),
  );
  const base = baseRate ?? people(ofOutcome(1), Boolean) / people(rows, Boolean);
  const flagged = base * tpr + (1 - base) * fpr;
  return { base, tpr, fpr, ppv: (base * tpr) / flagged, npv: ((1 - base) * (1 - fpr)) / (1 - flagged) };
}

/** Each gender's rate of admission, if it applied as the other or as itself. */
function berkeleyRate(gender, applyingAs) {
  const rows = records("berkeley.csv");
  const size = (gender, where) => people(rows, (row) => row.gender === gender && where(row));
  return sum([..."ABCDEF"], (dept) => {
    const admitted = size(gender, (row) => row.dept === dept && row.admit === "Admitted");
    const share = size(applyingAs, (row) => row.dept === dept) / size(applyingAs, Boolean);
    return (share * admitted) / size(gender, (row) => row.dept === dept);
  });
}

/** The Black group's change in mean score, when the best `selection` of it get a loan. */
function outcomeCurve({ gain, penalty }) {
  const percentiles = [0, 2.1, 6.3, 11.7, 18.2, 26.1, 35.7, 47.7, 61.5, 78.5, 94.3, 100];
  const rows = records("fico.csv").map((row, at, all) => {
    const band = Math.max(0, percentiles.findIndex((knot) => knot >= row.score) - 1);
    const score = 300 + 50 * (band + (row.score - percentiles[band]) / (percentiles[band + 1] - percentiles[band]));
    const expected = gain - ((gain + penalty) * row.default_pct_black) / 100;
    return {
      above: 1 - row.cdf_pct_black / 100,
      share: (row.cdf_pct_black - (all[at - 1]?.cdf_pct_black ?? 0)) / 100,
      change: Math.min(850 - score, Math.max(300 - score, expected)),
    };
  });
  return (selection) =>
    sum(rows, ({ above, share, change }) => change * Math.min(share, Math.max(0, selection - above)));
}

async function lending({ loss, share }, policy) {
  const { groups } = await delayedImpact({ policy, lossPerProfit: loss, shares: { white: 1 - share, black: share } });
  return { white: groups[0], black: groups[1] };
}

function lawSchool() {
  const students = records("law.csv");
  const training = students.filter((_, at) => at % 3 !== 0);
  const races = [...new Set(students.map(({ race }) => race))].slice(1);
  const traits = ({ race, sex }) => [...races.map((name) => Number(name === race)), Number(sex === "Male")];
  const typical = ["lsat", "ugpa"].map((score) => regress(training, traits, (student) => student[score]));
  const ownParts = (student) => [student.lsat - typical[0](student), student.ugpa - typical[1](student)];
  const predictor = (featuresOf) => regress(training, featuresOf, ({ zfya }) => zfya);
  return {
    heldOut: students.filter((_, at) => at % 3 === 0),
    unaware: predictor(({ lsat, ugpa }) => [lsat, ugpa]),
    residual: predictor(ownParts),
    constant: predictor(() => []),
    switched(student, { toRace, sex }) {
      const other = { race: toRace, sex: (student.sex === "Male") === (sex === "same") ? "Male" : "Female" };
      const [lsat, ugpa] = ownParts(student).map((own, at) => own + typical[at](other));
      return { lsat, ugpa };
    },
  };
}

export const REAL_DATA = {
  impossibility({ view, first, second, equalise }) {
    const thresholds = upTo(9).map((at) => at + 2);
    const white = Object.fromEntries(thresholds.map((at) => [at, compasRates("Caucasian", at)]));
    const base = equalise === 1 ? white[2].base : undefined;
    const black = Object.fromEntries(thresholds.map((at) => [at, compasRates("African-American", at, base)]));
    const both = (rate) => inPercent(black[first][rate], white[second][rate]);
    const pair = (a, b) => {
      const gap = (...rates) => 100 * Math.max(...rates.map((rate) => Math.abs(black[a][rate] - white[b][rate])));
      return [a, b, gap("tpr", "fpr"), gap("ppv", "npv")];
    };
    const larger = (numbers) => Math.max(...numbers.slice(2));
    const [best] = thresholds.flatMap((a) => thresholds.map((b) => pair(a, b))).sort((a, b) => larger(a) - larger(b));
    return { scores: [...both("fpr"), ...both("ppv")], pairs: best, why: both("base") }[view];
  },

  berkeley: ({ mix }) => [
    ...inPercent(berkeleyRate("Female", mix ? "Male" : "Female"), berkeleyRate("Male", "Male")),
    4,
    6,
  ],

  "berkeley-effects"({ mix }) {
    const choices = mix ? "Male" : "Female";
    const direct = berkeleyRate("Male", choices) - berkeleyRate("Female", choices);
    const indirect = berkeleyRate("Male", "Male") - berkeleyRate("Male", choices);
    return inPercent(direct + indirect, direct, indirect, direct);
  },

  "outcome-curve"(state) {
    const change = outcomeCurve(state);
    const harmBegins = upTo(10_000).find((at) => change(at / 10_000) < 0) / 100;
    return [100 * state.selection, change(state.selection), harmBegins];
  },

  async lending(state) {
    const { black, white } = await lending(state, state.policy);
    return [...inPercent(black.selection, white.selection), outcomeCurve(state)(black.selection)];
  },

  async "lending-shares"(state) {
    const policies = ["parity", "opportunity", "profit"];
    const change = async (policy, share) => (await lending({ ...state, share }, policy)).black.meanScoreChange;
    const spans = [];
    for (const policy of policies) {
      const harmed = [];
      for (const share of upTo(99).slice(2)) if ((await change(policy, share / 100)) <= -0.05) harmed.push(share);
      if (harmed.length > 0) spans.push(harmed[0], harmed.at(-1));
    }
    return [...spans, 100 * state.share, ...(await Promise.all(policies.map((policy) => change(policy, state.share))))];
  },

  counterfactual(state) {
    const { heldOut, switched } = lawSchool();
    const student = heldOut.find(({ race }) => race === state.race);
    return [switched(student, state).lsat, student.lsat];
  },

  "counterfactual-cost"(state) {
    const { heldOut, switched, unaware, residual, constant } = lawSchool();
    const chosen = heldOut.filter(({ race }) => race === state.race);
    const moved = mean(chosen, (student) => Math.abs(unaware(switched(student, state)) - unaware(student)));
    const error = (predict) => Math.sqrt(mean(heldOut, (student) => (predict(student) - student.zfya) ** 2));
    return [chosen.length, moved, ...[residual, unaware, constant].map(error)];
  },
};
