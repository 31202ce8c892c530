// The expected numbers of the figures on synthetic data, from closed forms.
import { inPercent, logit, mean, sum, tail, upTo } from "./arithmetic.js";

/** Of 50 people at even quantiles, how many who would succeed, and how many who would not, reach a score. */
function reaching(score, baseRate, cue, handicap = 0) {
  const z = (score - 1.5 + handicap - 50) / 14;
  const able = Math.round(50 * baseRate);
  return { able, tp: Math.round(able * tail(z - cue / 2)), fp: Math.round((50 - able) * tail(z + cue / 2)) };
}

function cut(threshold, baseRate, cue) {
  const tpr = tail(threshold - cue / 2);
  const fpr = tail(threshold + cue / 2);
  const selection = baseRate * tpr + (1 - baseRate) * fpr;
  return { tpr, fpr, selection, accuracy: baseRate * tpr + (1 - baseRate) * (1 - fpr) };
}

const mostAccurate = (baseRate, cue) => cut(-logit(baseRate) / cue || 0, baseRate, cue);

/** The best accuracy at equal selection rates, by trying one group's thresholds and matching the other's. */
function accuracyAtParity(blue, green, cue) {
  const cuts = (baseRate) => upTo(1201).map((at) => cut(at / 200 - 3, baseRate, cue));
  const greens = cuts(green);
  const matched = cuts(blue).flatMap(({ selection, accuracy }) => {
    const at = greens.findIndex((other) => other.selection < selection);
    if (at < 1) return [];
    const [above, below] = greens.slice(at - 1);
    const way = (selection - below.selection) / (above.selection - below.selection);
    return (accuracy + below.accuracy + way * (above.accuracy - below.accuracy)) / 2;
  });
  return Math.max(...matched);
}

/** For the two policies that the slides open with, and no more places than there are qualified applicants. */
function admitted(state, policy) {
  const { women, womenQualified, men, menQualified, capacity, graduateIfQualified, graduateOtherwise } = state;
  const qualifiedShare = (women * womenQualified + men * menQualified) / (women + men);
  return [
    [women, womenQualified],
    [men, menQualified],
  ].map(([size, qualified]) => {
    const rate = policy === "parity" ? capacity : (qualified * capacity) / qualifiedShare;
    const graduating = (share) =>
      size * (Math.min(share, qualified) * graduateIfQualified + Math.max(0, share - qualified) * graduateOtherwise);
    const graduates = graduating(rate);
    const turnedAway = size * Math.max(0, qualified - rate);
    return { graduates, turnedAway, tpr: graduates / graduating(1), ppv: graduates / (size * rate) };
  });
}

const graduatesOf = (groups) => sum(groups, ({ graduates }) => graduates);

/** By alternating conditional expectations, where the core takes a singular value. */
function maximalCorrelation(table) {
  const columns = upTo(3).map((column) => table.map((row) => row[column]));
  const averages = (lines, scores) => lines.map((line) => sum(line, (size, at) => size * scores[at]) / sum(line));
  const overall = (values) => sum(columns, (column, at) => sum(column) * values[at]) / sum(table.flat());
  let scores = [1, -2, 5];
  let spread = 0;
  for (const _ of upTo(200)) {
    const centred = scores.map((score) => score - overall(scores));
    spread = Math.sqrt(overall(centred.map((score) => score ** 2)));
    if (spread < 1e-12) return 0;
    scores = averages(columns, averages(table, centred)).map((score) => score / spread);
  }
  return Math.sqrt(spread);
}

export const SYNTHETIC = {
  classifier({ threshold, baseRate, cue }) {
    const { able, tp, fp } = reaching(threshold, baseRate, cue);
    return [able, tp, (100 * tp) / able, 50 - able, ...(fp > 0 ? [fp] : []), (100 * fp) / (50 - able)];
  },

  criteria({ criterion, blueThreshold, greenThreshold, blue, green, handicap, cue }) {
    const both = (shift) => [
      reaching(blueThreshold + shift, blue, cue, handicap),
      reaching(greenThreshold + shift, green, cue),
    ];
    const withGap = (rate) => {
      const [first, second] = inPercent(...both(0).map(rate));
      return [first, second, Math.abs(first - second)];
    };
    const tpr = withGap(({ tp, able }) => tp / able);
    const near = both(-12).map(({ tp, fp }, at) => {
      const beyond = both(12)[at];
      return (100 * (tp - beyond.tp)) / (tp + fp - beyond.tp - beyond.fp);
    });
    return {
      parity: withGap(({ tp, fp }) => (tp + fp) / 50),
      opportunity: tpr,
      odds: [Math.max(tpr[2], withGap(({ fp, able }) => fp / (50 - able))[2])],
      predictive: withGap(({ tp, fp }) => tp / (tp + fp)).slice(0, 2),
      calibration: [blueThreshold, near[0], greenThreshold, near[1], 50, 50],
    }[criterion];
  },

  amplification({ share, cue }) {
    const { selection, fpr, tpr } = mostAccurate(share, cue);
    return inPercent(share, selection, fpr, 1 - tpr);
  },

  "wrong-labels"({ missed, blueShare, cue }) {
    const blue = cut(logit(0.5 / (1 - missed)) / cue, 0.5, cue);
    const green = cut(0, 0.5, cue);
    const byRecords = blue.accuracy + (missed / 2) * (1 - 2 * blue.tpr);
    return inPercent(blue.tpr, green.tpr, blueShare * byRecords + (1 - blueShare) * green.accuracy);
  },

  // By nudging the threshold until the right share is above it, where the core bisects.
  "proxy-label"({ label, shortfall, picked }) {
    const care = [1 - shortfall, 1];
    const recorded = label === "cost" ? care : [1, 1];
    const above = (score) => recorded.map((part) => tail(Math.log(score / part / 2) / 0.6));
    let score = 2;
    for (const _ of upTo(200)) score *= (mean(above(score)) / picked) ** 0.1;
    const conditions = recorded.map((part) => score / part);
    const costs = conditions.map((number, group) => 3000 * care[group] * number);
    const once = ([blue, green]) => (Math.abs(blue - green) < 1e-6 ? [blue] : [blue, green]);
    return [...once(costs), ...once(conditions), (100 * above(score)[0]) / sum(above(score))];
  },

  hiring({ rule, cue, blue, green }) {
    const byColour = (rate) => ({ tpr: Number(rate >= 0.5), accuracy: Math.max(rate, 1 - rate) });
    const groups = [blue, green].map((rate) => (rule === "lazy" ? byColour(rate) : mostAccurate(rate, cue)));
    return inPercent((groups[0].accuracy + groups[1].accuracy) / 2, groups[0].tpr, groups[1].tpr);
  },

  "trade-off"({ coin, cue, blue, green }) {
    const groups = [blue, green].map((rate) => mostAccurate(rate, cue));
    const accuracy = mean(groups, (group) => group.accuracy);
    const gap = groups[1].selection - groups[0].selection;
    const price = blue === green ? [accuracy] : [accuracyAtParity(blue, green, cue), 1 - (green - blue) / 2];
    return inPercent(coin, (1 - coin) * gap, (1 - coin) * accuracy + coin / 2, ...price);
  },

  applicants(state) {
    const groups = admitted(state, state.policy);
    return [...groups.map(({ turnedAway }) => turnedAway).filter((people) => people > 0.5), graduatesOf(groups), 1];
  },

  admissions(state) {
    const [women, men] = admitted(state, state.policy);
    const graduates = graduatesOf([women, men]);
    const lost = Math.round(graduatesOf(admitted(state, "qualified-first")) - graduates);
    return {
      blank: [],
      counts: inPercent(women.tpr, 1, men.tpr, 1, women.ppv, 1, men.ppv),
      differences: lost === 0 ? [graduates] : [lost, graduates],
    }[state.view];
  },

  hgr({ cells }) {
    const counts = cells.split(".").map(Number);
    return [maximalCorrelation(upTo(4).map((row) => counts.slice(3 * row, 3 * row + 3)))];
  },

  "two-screens": ({ blue, green }) => inPercent(blue / 2, green / 2),

  // The fits are to so many people that they find the true weights.
  "rival-graphs": ({ tie, direct }) => [tie + direct, direct],

  "fair-paths"({ unfair, network, training, rating }) {
    const weights = [network, training, rating, 0.5, 1, 2];
    const paths = [[2], [0, 4], [1, 5], [0, 3, 5]];
    const effect = (some) => sum(some, (path) => path.reduce((product, arrow) => product * weights[arrow], 1));
    const allowed = paths.filter((path) => path.every((arrow) => !(unfair & (1 << arrow))));
    const numbers = [effect(paths), effect(paths) - effect(allowed), effect(allowed)];
    return [...numbers.filter((size) => size > 0), ...(allowed.length > 1 ? [allowed.length] : [])];
  },
};
