//! Searches for tree splits: a rule such as "over 40 and under 30,000", which no spline can follow.

use super::ScaledResiduals;
use super::covariate::Covariate;
use crate::stats::regression::Strata;
use crate::stats::regression::block::Block;
use bytemuck::{cast, cast_slice};
use std::ops::Range;
use wide::f64x2;

const MAX_CUTS: usize = 3;
const MIN_SIDE_ROWS: f64 = 8.0;
/// With more conditions, only this many are tried as a tree split's first.
const MAX_STARTS: usize = 20;
/// The most sets of cuts that share a pass over the rows.
const LANES: usize = 8;
/// The cuts among so many rows are ruled out together. A byte counts them.
const RUN: usize = 64;
/// The share by which a run must fall short to be ruled out, so that rounding cannot matter.
const MARGIN: f64 = 1e-6;

/// The rows on one side of a number, or those with or without one label.
#[derive(Clone, Copy)]
struct Cut {
    covariate: usize,
    stratum: usize,
    side: bool,
}

impl Cut {
    /// Whether it leaves each row.
    #[inline(always)]
    fn holds(self, covariates: &[Covariate]) -> impl Iterator<Item = bool> {
        let Covariate { strata, is_numeric, .. } = &covariates[self.covariate];
        let last = self.stratum as u32;
        let first = if *is_numeric { 0 } else { last };
        strata.of_rows().iter().map(move |stratum| (stratum.wrapping_sub(first) <= last - first) == self.side)
    }

    fn opposite(self) -> Self {
        Self { side: !self.side, ..self }
    }
}

/// Some cuts, of which the last divides the rows that the others leave.
#[derive(Clone, Default)]
pub struct TreeSplit {
    cuts: Vec<Cut>,
    /// The χ² of the last cut.
    pub gain: f64,
}

impl TreeSplit {
    /// The best that is found by starting from no cut, and from each half of each condition.
    pub fn best(covariates: &[Covariate], scaled: &ScaledResiduals) -> Self {
        let search = Search::new(covariates, scaled);
        let all = 0..covariates.len();
        let mut best = search.extended(&[Vec::new()], all.clone());
        let halves =
            covariates.iter().enumerate().take(MAX_STARTS).map(|(covariate, Covariate { strata, .. })| Cut {
                covariate,
                stratum: strata.of(strata.order[strata.order.len() / 2] as usize),
                side: true,
            });
        let starts = halves.chain(best.cuts.clone()).flat_map(|cut| [vec![cut], vec![cut.opposite()]]);
        let mut pair = search.refined(search.extended(&starts.collect::<Vec<_>>(), all.clone()));
        while let Some((&last, others)) = pair.cuts.split_last() {
            best = best.or_better(pair.clone());
            if pair.cuts.len() == MAX_CUTS {
                break;
            }
            let sides = [last, last.opposite()].map(|cut| [others, &[cut]].concat());
            pair = search.refined(search.extended(&sides, all.clone()));
        }
        best
    }

    fn or_better(self, other: Self) -> Self {
        if other.gain > self.gain { other } else { self }
    }

    /// The pairs of conditions that it cuts together.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let covariates = || self.cuts.iter().map(|cut| cut.covariate);
        covariates()
            .flat_map(move |first| covariates().map(move |second| [first, second]))
            .filter(|[a, b]| a < b)
    }

    /// An indicator for each combination of sides.
    pub fn block(&self, covariates: &[Covariate]) -> Block {
        let mut cells = vec![0; covariates[0].strata.order.len()];
        for cut in &self.cuts {
            cells
                .iter_mut()
                .zip(cut.holds(covariates))
                .for_each(|(cell, holds)| *cell = 2 * *cell + usize::from(holds));
        }
        Block::indicators(1 << self.cuts.len(), cells.into_iter())
    }
}

struct Search<'a> {
    covariates: &'a [Covariate],
    scaled: &'a ScaledResiduals,
    /// For each byte.
    digits: Vec<Digits>,
}

/// The bits of a byte, as numbers and as bytes.
struct Digits {
    numbers: [f64x2; LANES / 2],
    bytes: u64,
}

/// For each set of cuts, the sum of the centred residuals of its rows so far, and how many those are.
#[derive(Clone, Copy)]
struct Running<const V: usize> {
    sums: [f64x2; V],
    counts: [f64x2; V],
}

/// Up to twice `V` sets of cuts, side by side, with the best further cut that each has met along one condition.
struct Lanes<const V: usize> {
    /// For each row, a bit for each set that leaves it.
    inside: Vec<u8>,
    means: [f64x2; V],
    rows: [f64x2; V],
    /// The squared sum on one side of the best cut, over the product of its sides' rows.
    best: [f64x2; V],
    /// What that must reach to equal the best cut along any condition.
    needed: [f64x2; V],
    strata: [Option<usize>; LANES],
}

impl<'a> Search<'a> {
    fn new(covariates: &'a [Covariate], scaled: &'a ScaledResiduals) -> Self {
        let digits = |byte: u8| {
            let bits: [u8; LANES] = std::array::from_fn(|bit| byte >> bit & 1);
            Digits { numbers: cast(bits.map(f64::from)), bytes: u64::from_le_bytes(bits) }
        };
        Self { covariates, scaled, digits: (0..=u8::MAX).map(digits).collect() }
    }

    /// The best of some `sets` of cuts, with a further cut `along` one of some conditions.
    fn extended(&self, sets: &[Vec<Cut>], along: Range<usize>) -> TreeSplit {
        sets.chunks(LANES).fold(TreeSplit::default(), |best, sets| {
            let found = match sets.len() {
                1 | 2 => self.extended_in_lanes::<1>(sets, along.clone(), best.gain),
                _ => self.extended_in_lanes::<{ LANES / 2 }>(sets, along.clone(), best.gain),
            };
            best.or_better(found)
        })
    }

    /// Cuts that gain less than `to_beat` may be passed over.
    fn extended_in_lanes<const V: usize>(
        &self,
        sets: &[Vec<Cut>],
        along: Range<usize>,
        mut to_beat: f64,
    ) -> TreeSplit {
        let inside = self.inside(sets);
        let zeros = [f64x2::ZERO; V];
        let [mut totals, mut squares, mut rows] = [zeros; 3];
        for (&value, &bits) in self.scaled.values.iter().zip(&inside) {
            for (at, &inside) in self.digits[usize::from(bits)].numbers[..V].iter().enumerate() {
                totals[at] += inside * value;
                squares[at] += inside * value * value;
                rows[at] += inside;
            }
        }
        let means = std::array::from_fn(|at| totals[at] / rows[at]);
        let mut lanes = Lanes { inside, means, rows, best: zeros, needed: zeros, strata: [None; LANES] };
        let variances: [f64x2; V] =
            std::array::from_fn(|at| (squares[at] / rows[at]).max(f64x2::ONE) * self.scaled.design_effect);
        let mut splits = vec![TreeSplit::default(); sets.len()];
        for covariate in along {
            (lanes.best, lanes.strata) = (zeros, [None; LANES]);
            lanes.needed = std::array::from_fn(|at| variances[at] / rows[at] * to_beat);
            self.scan(covariate, &mut lanes);
            for (lane, split) in splits.iter_mut().enumerate() {
                let [best, rows, variance] =
                    [&lanes.best, &rows, &variances].map(|all| cast_slice::<_, f64>(all)[lane]);
                let gain = best * rows / variance;
                if let Some(stratum) = lanes.strata[lane].filter(|_| gain > split.gain) {
                    let cuts = [&sets[lane][..], &[Cut { covariate, stratum, side: true }]].concat();
                    *split = TreeSplit { cuts, gain };
                    to_beat = to_beat.max(gain);
                }
            }
        }
        splits.into_iter().fold(TreeSplit::default(), TreeSplit::or_better)
    }

    /// Moves each cut in turn to its best place, given the others.
    fn refined(&self, mut split: TreeSplit) -> TreeSplit {
        for _ in 0..2 * split.cuts.len() {
            let [first, between @ .., last] = &split.cuts[..] else { break };
            let sides = [*last, last.opposite()].map(|last| [between, &[last]].concat());
            let moved = self.extended(&sides, first.covariate..first.covariate + 1);
            if moved.cuts.is_empty() {
                break;
            }
            split = moved;
        }
        split
    }

    /// For each row, a bit for each set whose cuts all leave it.
    #[inline(never)]
    fn inside(&self, sets: &[Vec<Cut>]) -> Vec<u8> {
        let mut inside = vec![u8::MAX >> (LANES - sets.len()); self.scaled.values.len()];
        for (lane, cuts) in sets.iter().enumerate() {
            for cut in cuts {
                for (bits, holds) in inside.iter_mut().zip(cut.holds(self.covariates)) {
                    *bits &= !(u8::from(!holds) << lane);
                }
            }
        }
        inside
    }

    /// Tries the cuts along one condition. Along a number, most runs of rows are only summed.
    #[inline(never)]
    fn scan<const V: usize>(&self, covariate: usize, lanes: &mut Lanes<V>) {
        let Covariate { strata, is_numeric, .. } = &self.covariates[covariate];
        let none = Running { sums: [f64x2::ZERO; V], counts: [f64x2::ZERO; V] };
        if !is_numeric {
            for stratum in 0..strata.count() {
                let runs = strata.order[strata.span(stratum)].chunks(RUN);
                lanes.try_cut(stratum, runs.fold(none, |running, rows| self.summed(rows, lanes, running).0));
            }
            return;
        }
        let mut before = none;
        for (start, rows) in (0..).step_by(RUN).zip(strata.order.chunks(RUN)) {
            let (after, distance) = self.summed(rows, lanes, before);
            if lanes.may_hold_best([before, after], distance) {
                self.walk(strata, start..start + rows.len(), lanes, before);
            }
            before = after;
        }
    }

    /// Goes on through at most `RUN` rows. Also gives the sum of their absolute residuals.
    #[inline(always)]
    fn summed<const V: usize>(
        &self,
        rows: &[u32],
        lanes: &Lanes<V>,
        mut running: Running<V>,
    ) -> (Running<V>, f64x2) {
        let (values, digits) = (&self.scaled.values[..], &self.digits[..=u8::MAX.into()]);
        let inside = &lanes.inside[..values.len()];
        let (mut counts, mut distance) = (0, f64x2::ZERO);
        for &row in rows {
            let value = f64x2::splat(values[row as usize]);
            let Digits { numbers, bytes } = &digits[usize::from(inside[row as usize])];
            (0..V).for_each(|at| running.sums[at] += numbers[at] * (value - lanes.means[at]));
            (counts, distance) = (counts + bytes, distance + value.abs());
        }
        let counts: [f64x2; LANES / 2] = cast(counts.to_le_bytes().map(f64::from));
        (0..V).for_each(|at| running.counts[at] += counts[at]);
        (running, distance)
    }

    /// Tries the cut after each stratum that ends in a `span` of the rows' order.
    #[inline(never)]
    fn walk<const V: usize>(
        &self,
        strata: &Strata,
        span: Range<usize>,
        lanes: &mut Lanes<V>,
        mut running: Running<V>,
    ) {
        for place in span {
            let row = strata.order[place] as usize;
            let inside = &self.digits[usize::from(lanes.inside[row])].numbers;
            for (at, &inside) in inside[..V].iter().enumerate() {
                running.sums[at] += inside * (self.scaled.values[row] - lanes.means[at]);
                running.counts[at] += inside;
            }
            if lanes.is_any_better(running) && strata.span(strata.of(row)).end == place + 1 {
                lanes.try_cut(strata.of(row), running);
            }
        }
    }
}

impl<const V: usize> Lanes<V> {
    /// Whether a cut within a run could be the best. On its way between the run's `ends`, a sum moves no further than
    /// the rows' `distance` from 0 and their means add up to. The product of the sides' rows is least at an end.
    #[inline(always)]
    fn may_hold_best(&self, ends: [Running<V>; 2], distance: f64x2) -> bool {
        let may = |at: usize| {
            let [from, to] = ends.map(|end| end.counts[at]);
            let path = distance + self.means[at].abs() * (to - from);
            let farthest = (ends[0].sums[at].abs() + ends[1].sums[at].abs() + path) * 0.5;
            let [first, last] = [from, to].map(|count| count * (self.rows[at] - count));
            let bar = self.best[at].fast_max(self.needed[at]) * (1.0 - MARGIN);
            let has_sides = to.fast_min(self.rows[at] - from).simd_ge(MIN_SIDE_ROWS);
            (farthest * farthest).simd_ge(bar * first.fast_min(last)) & has_sides
        };
        (0..V).fold(f64x2::ZERO, |any, at| any | may(at)).any()
    }

    #[inline(always)]
    fn is_any_better(&self, Running { sums, counts }: Running<V>) -> bool {
        let is_better = |at: usize| {
            let bar = self.best[at].fast_max(self.needed[at] * (1.0 - MARGIN));
            (sums[at] * sums[at]).simd_gt(bar * (counts[at] * (self.rows[at] - counts[at])))
        };
        (0..V).fold(f64x2::ZERO, |any, at| any | is_better(at)).any()
    }

    #[inline(always)]
    fn is_better(&self, at: usize, sum: f64x2, count: f64x2) -> f64x2 {
        (sum * sum).simd_gt(self.best[at] * (count * (self.rows[at] - count)))
    }

    #[inline(always)]
    fn try_cut(&mut self, stratum: usize, Running { sums, counts }: Running<V>) {
        for at in 0..V {
            let (sum, count, others) = (sums[at], counts[at], self.rows[at] - counts[at]);
            let is_kept = self.is_better(at, sum, count) & count.fast_min(others).simd_ge(MIN_SIDE_ROWS);
            self.best[at] = is_kept.select(sum * sum / (count * others), self.best[at]);
            for lane in (0..2).filter(|lane| is_kept.to_bitmask() >> lane & 1 == 1) {
                self.strata[2 * at + lane] = Some(stratum);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::{Labels, Variable, mean, normal};
    use crate::testing::{near, seeded};

    /// The highest χ² of a further cut, by trying each.
    fn best_gain(covariates: &[Covariate], set: Cut, values: &[f64]) -> f64 {
        let inside: Vec<usize> = (0..).zip(set.holds(covariates)).filter(|it| it.1).map(|it| it.0).collect();
        let own: Vec<f64> = inside.iter().map(|&row| values[row]).collect();
        let (rows, centre) = (own.len() as f64, mean(&own));
        let variance = (own.iter().map(|value| value * value).sum::<f64>() / rows).max(1.0);
        let mut best = 0.0_f64;
        for (covariate, Covariate { strata, .. }) in covariates.iter().enumerate() {
            for stratum in 0..strata.count() {
                let holds: Vec<bool> = Cut { covariate, stratum, side: true }.holds(covariates).collect();
                let side = || inside.iter().filter(|&&row| holds[row]).map(|&row| values[row] - centre);
                let count = side().count() as f64;
                if count.min(rows - count) >= MIN_SIDE_ROWS {
                    best = best.max(side().sum::<f64>().powi(2) * rows / (count * (rows - count)) / variance);
                }
            }
        }
        best
    }

    #[test]
    fn passing_over_runs_never_loses_the_best_cut() {
        for seed in 0..8 {
            let rng = &mut seeded(seed);
            let mut column =
                |digits: f64| (0..700).map(|_| (digits * normal(rng)).round()).collect::<Vec<_>>();
            let [fine, coarse, labels, noise] = [40.0, 2.0, 1.0, 1e6].map(&mut column);
            let step = |row: usize| f64::from(fine[row] > 10.0 * seed as f64) * (seed % 3) as f64;
            let values = (0..700).map(|row| noise[row] / 1e6 + step(row)).collect();
            let labels = Labels::unnamed(labels.iter().map(|label| label.abs() as u32).collect());
            let covariates = [
                Variable::numeric("", fine),
                Variable::numeric("", coarse),
                Variable::categorical("", labels),
            ]
            .map(|variable| Covariate::new(&variable));
            let cuts = (2..7).map(|stratum| Cut { covariate: 1, stratum, side: true });
            let sets: Vec<Vec<Cut>> = cuts.flat_map(|cut| [vec![cut], vec![cut.opposite()]]).collect();
            let scaled = ScaledResiduals { values, design_effect: 1.0, is_response: true };
            let expected =
                sets.iter().map(|set| best_gain(&covariates, set[0], &scaled.values)).fold(0.0, f64::max);
            near(Search::new(&covariates, &scaled).extended(&sets, 0..3).gain, expected, 1e-9);
        }
    }
}
