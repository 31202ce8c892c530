//! Searches for oblique or round splits: a rule such as "debts exceed income", which no cut of a single condition
//! follows.

use super::ScaledResiduals;
use super::covariate::Covariate;
use crate::stats::mean;
use crate::stats::regression::block::Block;
use bytemuck::cast;
use wide::f64x2;

/// A score is cut between bins, which cover this many standard deviations on either side of its mean.
const BINS: usize = 512;
const MAX_Z: f64 = 2.5;
/// With more numbers, only the first are tried two by two.
const MAX_PAIRED: usize = 8;
/// How far the direction is adjusted, in turn.
const STEP_SIZES: [f64; 7] = [0.4, 0.2, 0.1, 0.1, 0.05, 0.025, 0.012];
/// A score with less variance, in standard units, is constant but for rounding.
const MIN_VARIANCE: f64 = 1e-12;

/// A cut of a weighted sum of the numeric conditions and their squares.
pub struct ObliqueSplit {
    /// Each row's sum, standardised.
    score: Centred,
    last_bin: usize,
    /// The χ² of the step, beside a slope along the same sum.
    pub gain: f64,
}

impl ObliqueSplit {
    /// An indicator for either side.
    pub fn block(&self) -> Block {
        let side = |&score: &f64| usize::from(bins_of(f64x2::splat(score), 1.0)[0] > self.last_bin);
        Block::indicators(2, self.score.values.iter().map(side))
    }
}

/// The bins of two scores, once they are multiplied by `scale`.
#[inline(always)]
fn bins_of(scores: f64x2, scale: f64) -> [usize; 2] {
    // Beside 2¹⁶, a number's whole part is in a float's bits from the 36th. A cast, which checks its range, is slower.
    const FIRST: f64 = (1 << 16) as f64;
    let place = scores * (scale * (BINS as f64 / 2.0 / MAX_Z)) + (FIRST + BINS as f64 / 2.0);
    let bits: [u64; 2] = cast(place.fast_max(FIRST.into()).fast_min((FIRST + (BINS - 1) as f64).into()));
    bits.map(|bits| (bits >> 36) as usize % BINS)
}

/// The sum of two columns' products, in several running sums, since each addition waits for the one before.
#[inline(never)]
fn quick_dot(first: &[f64], second: &[f64]) -> f64 {
    let [(first, first_rest), (second, second_rest)] = [first, second].map(|column| column.as_chunks::<8>());
    let mut sums = [f64x2::ZERO; 4];
    for (&first, &second) in first.iter().zip(second) {
        let [first, second]: [[f64x2; 4]; 2] = cast([first, second]);
        (0..4).for_each(|at| sums[at] += first[at] * second[at]);
    }
    let rest: f64 = first_rest.iter().zip(second_rest).map(|(a, b)| a * b).sum();
    (sums[0] + sums[1] + sums[2] + sums[3]).reduce_add() + rest
}

/// A column with a mean of 0.
struct Centred {
    values: Vec<f64>,
    squares: f64,
}

impl Centred {
    fn new(mut values: Vec<f64>) -> Self {
        let mean = mean(&values);
        values.iter_mut().for_each(|value| *value -= mean);
        Self { squares: quick_dot(&values, &values), values }
    }
}

/// The columns that a score starts from, or is turned toward.
pub struct Directions {
    /// The numeric conditions, then the squares of the `paired` first. With those, a split may be round.
    numbers: Vec<Centred>,
    paired: usize,
    scores: Vec<Centred>,
}

impl Directions {
    pub fn new(covariates: &[Covariate], scores: Vec<Vec<f64>>) -> Self {
        let numeric = covariates.iter().filter(|covariate| covariate.is_numeric);
        let paired = numeric.clone().count().min(MAX_PAIRED);
        let column = |covariate: &Covariate, change: fn(f64) -> f64| {
            covariate.linear().values.iter().map(|&value| change(value.into())).collect()
        };
        let squares = numeric.clone().take(paired).map(|covariate| column(covariate, |value| value * value));
        let numbers = numeric.map(|covariate| column(covariate, |value| value)).chain(squares);
        let scores = scores.into_iter().map(Centred::new).collect();
        Self { numbers: numbers.map(Centred::new).collect(), paired, scores }
    }

    /// Starts from the sum or difference of two numbers, or from one of the scores, and turns it while that helps.
    /// `None` if no start gains `min`.
    pub fn best_split(&self, scaled: &ScaledResiduals, min: f64) -> Option<ObliqueSplit> {
        let (numbers, squares) = self.numbers.split_at(self.numbers.len() - self.paired);
        let mut best: Option<ObliqueSplit> = None;
        let mut start = |score: &Centred, toward: &Centred, steps: &[f64]| {
            let products = quick_dot(&score.values, &toward.values);
            for &by in steps {
                let min = best.as_ref().map_or(min, |best| best.gain);
                best = Turned { score, toward, by, products }.split(scaled, min).or(best.take());
            }
        };
        for (first, second) in
            (0..self.paired).flat_map(|second| (0..second).map(move |first| (first, second)))
        {
            start(&numbers[first], &numbers[second], &[1.0, -1.0]);
            start(&squares[first], &squares[second], &[1.0]);
        }
        self.scores.iter().for_each(|score| start(score, score, &[0.0]));
        Some(self.refined(best?, scaled))
    }

    fn refined(&self, mut best: ObliqueSplit, scaled: &ScaledResiduals) -> ObliqueSplit {
        // Few turns help. Until one does, each number keeps its products with the score, and the turns that failed.
        let mut known: Vec<Option<(f64, Vec<f64>)>> = vec![None; self.numbers.len()];
        for step in STEP_SIZES {
            for (at, toward) in self.numbers.iter().enumerate() {
                for by in [step, -step] {
                    let (products, failed) = known[at]
                        .get_or_insert_with(|| (quick_dot(&best.score.values, &toward.values), Vec::new()));
                    if failed.contains(&by) {
                        continue;
                    }
                    failed.push(by);
                    let turned = Turned { score: &best.score, toward, by, products: *products };
                    if let Some(better) = turned.split(scaled, best.gain) {
                        best = better;
                        known.fill(None);
                    }
                }
            }
        }
        best
    }
}

/// A score plus a multiple of a column. Few are kept, so it is not written out.
#[derive(Clone, Copy)]
struct Turned<'a> {
    score: &'a Centred,
    toward: &'a Centred,
    by: f64,
    /// The sum of the two columns' products.
    products: f64,
}

impl Turned<'_> {
    /// Its best cut, if that gains more than `min`.
    #[inline(never)]
    fn split(self, scaled: &ScaledResiduals, min: f64) -> Option<ObliqueSplit> {
        let Self { score, toward, by, products } = self;
        let total = score.values.len() as f64;
        let variance = (score.squares + 2.0 * by * products + by * by * toward.squares) / total;
        if variance < MIN_VARIANCE {
            return None;
        }
        let scale = 1.0 / variance.sqrt();
        // Each score is raised by more than any of them can add up to, so that their sum also counts them.
        let lift = 4.0 * total / scale;
        let mut bins = [f64x2::ZERO; BINS];
        let slope = self.sum_by_bin(&mut bins, &scaled.values, scale, lift) * scale / total;
        let (mut best, [mut rows, mut scores, mut values]) = ((None, min), [0.0; 3]);
        for (at, [lifted, sum]) in
            bins.iter().map(|bin| bin.to_array()).enumerate().filter(|(_, bin)| bin[0] > 0.0)
        {
            let count = (lifted / lift).round_ties_even();
            (rows, scores, values) = (rows + count, scores + (lifted - count * lift) * scale, values + sum);
            let unexplained = (rows * (total - rows) - scores * scores) / total;
            let step = (values - scores * slope).powi(2) / scaled.design_effect;
            if step > best.1 * unexplained && step / unexplained.max(total / 100.0) > best.1 {
                best = (Some(at), step / unexplained.max(total / 100.0));
            }
        }
        let (last_bin, gain) = (best.0?, best.1);
        let values = score.values.iter().zip(&toward.values).map(|(own, other)| (own + by * other) * scale);
        Some(ObliqueSplit { score: Centred::new(values.collect()), last_bin, gain })
    }

    /// Adds each row's lifted score and its value to its bin. Returns the sum of the scores times the `values`.
    #[inline(never)]
    fn sum_by_bin(self, bins: &mut [f64x2; BINS], values: &[f64], scale: f64, lift: f64) -> f64 {
        let mut trend = f64x2::ZERO;
        let mut add = |[score, toward, values]: [[f64; 2]; 3], rows: usize| {
            let (scores, values) = (f64x2::from(score) + f64x2::from(toward) * self.by, f64x2::from(values));
            trend += scores * values;
            let by_row = bins_of(scores, scale).into_iter().zip(f64x2::transpose([scores + lift, values]));
            by_row.take(rows).for_each(|(bin, sums)| bins[bin] += sums);
        };
        let columns = [&self.score.values, &self.toward.values, values];
        let [score, toward, pairs] = columns.map(|column| column.as_chunks::<2>().0);
        for ((&score, &toward), &values) in score.iter().zip(toward).zip(pairs) {
            add([score, toward, values], 2);
        }
        if values.len() % 2 == 1 {
            add(columns.map(|column| [column[values.len() - 1], 0.0]), 1);
        }
        trend.reduce_add()
    }
}
