//! Searches for oblique or round splits: a rule such as "debts exceed income", which no cut of a single condition
//! follows.

use super::ScaledResiduals;
use super::covariate::Covariate;
use crate::stats::regression::least_squares::Block;

/// A score is cut between bins, which cover this many standard deviations on either side of its mean.
const BINS: usize = 512;
const MAX_Z: f64 = 2.5;
/// With more numbers, only the first are tried two by two.
const MAX_PAIRED: usize = 8;
/// How far the direction is adjusted, in turn.
const STEP_SIZES: [f64; 7] = [0.4, 0.2, 0.1, 0.1, 0.05, 0.025, 0.012];

/// A cut of a weighted sum of the numeric conditions and their squares.
pub struct ObliqueSplit {
    /// Each row's sum, standardised.
    score: Vec<f64>,
    last_bin: usize,
    /// The χ² of the step, beside a slope along the same sum.
    pub gain: f64,
}

fn bin(score: f64) -> usize {
    (((score + MAX_Z) * (BINS as f64 / 2.0 / MAX_Z)) as usize).min(BINS - 1)
}

impl ObliqueSplit {
    /// Starts from the sum or difference of two numbers, or from one of the `scores`, and turns it while that helps.
    /// `None` if no start gains `min`.
    pub fn best(
        covariates: &[Covariate],
        scores: &[Vec<f64>],
        scaled: &ScaledResiduals,
        min: f64,
    ) -> Option<Self> {
        let values = |covariate: &Covariate| {
            covariate.linear().entries.iter().map(|&(_, value)| f64::from(value)).collect()
        };
        let mut numbers: Vec<Vec<f64>> =
            covariates.iter().filter(|covariate| covariate.is_numeric).map(values).collect();
        let count = numbers.len();
        let paired = count.min(MAX_PAIRED);
        // With their squares, a split may be round.
        let squares = |number: &Vec<f64>| number.iter().map(|value| value * value).collect();
        numbers.extend(numbers[..paired].iter().map(squares).collect::<Vec<_>>());
        let turned = |score: &[f64], toward: &[f64], by: f64| {
            Self::along(score.iter().zip(toward).map(|(own, other)| own + by * other).collect(), scaled)
        };
        let pairs = (0..paired).flat_map(|second| (0..second).map(move |first| (first, second)));
        let starts = pairs
            .flat_map(|(first, second)| {
                [(first, second, 1.0), (first, second, -1.0), (count + first, count + second, 1.0)]
            })
            .map(|(first, second, by)| turned(&numbers[first], &numbers[second], by))
            .chain(scores.iter().map(|score| Self::along(score.clone(), scaled)));
        let mut best = starts.filter(|split| split.gain > min).max_by(|a, b| a.gain.total_cmp(&b.gain))?;
        for step in STEP_SIZES {
            for (number, by) in numbers.iter().flat_map(|number| [(number, step), (number, -step)]) {
                let next = turned(&best.score, number, by);
                if next.gain > best.gain {
                    best = next;
                }
            }
        }
        Some(best)
    }

    /// The best cut of one score.
    fn along(mut score: Vec<f64>, scaled: &ScaledResiduals) -> Self {
        let total = score.len() as f64;
        let mean = score.iter().sum::<f64>() / total;
        let variance = score.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / total;
        let scale = 1.0 / variance.sqrt().max(1e-9);
        let mut bins = [[0.0; 3]; BINS];
        for (score, value) in score.iter_mut().zip(&scaled.values) {
            *score = (*score - mean) * scale;
            let [rows, scores, values] = &mut bins[bin(*score)];
            *rows += 1.0;
            *scores += *score;
            *values += value;
        }
        let mut split = Self { score, last_bin: 0, gain: 0.0 };
        let trend: f64 = split.score.iter().zip(&scaled.values).map(|(score, value)| score * value).sum();
        let [mut rows, mut scores, mut values] = [0.0; 3];
        for (at, bin) in bins.iter().enumerate() {
            [rows, scores, values] = [rows + bin[0], scores + bin[1], values + bin[2]];
            let unexplained = (rows * (total - rows) - scores * scores) / total;
            let gain = (values - scores * trend / total).powi(2)
                / unexplained.max(total / 100.0)
                / scaled.design_effect;
            if gain > split.gain {
                (split.last_bin, split.gain) = (at, gain);
            }
        }
        split
    }

    /// An indicator for either side.
    pub fn block(&self) -> Block {
        Block::indicators(2, self.score.iter().map(|&score| usize::from(bin(score) > self.last_bin)))
    }
}
