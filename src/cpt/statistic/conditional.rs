//! The conditional statistic, from the residuals of both variables (after Shah and Peters 2020).
//!
//! With μ and v the mean and variance of the permuted c given the conditions, and r the response's residual, each band
//! of the condition has U = Σ(c − μ)r and V = Σv·r² for each pair of columns. For a numeric response, V is each
//! permutation's own Σ(c − μ)²r².

use super::studentise::Studentiser;
use super::weighted_sums::{Accumulator, Entry, Form};
use super::{Covariance, Covariances};
use crate::cpt::model::FittedModels;
use crate::stats::regression::{ByStratum, RegressionData, Strata};

/// A smaller residual is rounding, from a response that the condition determines.
const MIN_RESIDUAL: f64 = 1e-9;

pub struct ConditionalStatistic {
    accumulator: Accumulator,
    /// Columns of the response times columns of the permuted variable; the latter vary fastest.
    pairs: usize,
    /// Σμ·r, where the accumulator leaves it in; by band, then pair.
    expected: Vec<f64>,
    variances: Vec<f64>,
    studentiser: Option<Studentiser>,
}

impl ConditionalStatistic {
    #[inline(never)]
    pub fn new(data: &RegressionData, fits: &FittedModels, is_exact: bool) -> Self {
        let RegressionData { response, permuted, strata, people, .. } = data;
        let accumulator = accumulator(data, fits, is_exact);
        let pairs = response.width() * permuted.width();
        let expected = match permuted.levels {
            Some(_) => {
                products_by_band(strata, &weights_by_stratum(data, &accumulator), &fits.distribution.mean)
            }
            None => vec![0.0; strata.band_count() * pairs],
        };
        let squares = strata.squares_about(response, &fits.response, people);
        let variances = products_by_band(strata, &squares, &fits.distribution.variance);
        let studentiser = (response.is_amount() && permuted.levels.is_some())
            .then(|| Studentiser::new(data, &fits.distribution.mean, &accumulator.weights));
        Self { accumulator, pairs, expected, variances, studentiser }
    }

    /// U and V of `L` permutations. The observed data go through here too, so that ties are exact.
    pub fn covariances<const L: usize, I: Iterator<Item = Entry<L>>>(
        &self,
        entries: impl Fn() -> I,
    ) -> [Covariances; L] {
        let sums = self.accumulator.gather(entries());
        let own = self.studentiser.as_ref().map(|studentiser| studentiser.variances(entries()));
        std::array::from_fn(|lane| {
            let cell = |at: usize| Covariance {
                sum: sums[lane].terms[at] - self.expected[at],
                variance: match &own {
                    Some(own) => own[at][lane].max(0.0),
                    None => *sums[lane].squares.get(at).unwrap_or(&self.variances[at]),
                },
            };
            Covariances::new(self.pairs, (0..self.expected.len()).map(cell))
        })
    }
}

/// Each row is weighted by the response's residuals, and adds to its band's slots.
#[inline(never)]
fn accumulator(data: &RegressionData, fits: &FittedModels, is_exact: bool) -> Accumulator {
    let RegressionData { response, permuted, strata, people, .. } = data;
    let rows = 0..people.len();
    let columns = response.width();
    let form = match permuted.levels {
        Some(levels) => Form::Levels(levels),
        // Under a fitted distribution the variance comes from each permutation's own residuals, which holds even where
        // v is wrong.
        None => Form::Number {
            centres: rows.clone().map(|row| fits.distribution.mean[strata.of(row)][0]).collect(),
            squares: !is_exact || response.is_amount(),
        },
    };
    // Where c − μ sums to 0 in each stratum, an indicator serves for its residual, and a row adds to one slot only.
    let is_sparse = is_exact && response.levels.is_some();
    let width = if is_sparse { 1 } else { columns };
    let offset = |row: usize| {
        let own_column = if is_sparse { response.entry(row).0 } else { 0 };
        strata.bands[strata.of(row)] * columns as u32 + own_column as u32
    };
    let fitted = fits.smooth_response.as_ref().unwrap_or(&fits.response);
    let weights = if is_sparse { vec![1.0; rows.end] } else { response_residuals(data, fitted) };
    Accumulator {
        form,
        slots: strata.band_count() * columns,
        width,
        offsets: rows.map(offset).collect(),
        weights,
    }
}

/// Row by row, the response's residual in each of its columns.
#[inline(never)]
pub(super) fn response_residuals(data: &RegressionData, fitted: &ByStratum) -> Vec<f64> {
    let RegressionData { response, strata, people, .. } = data;
    let mut residuals = vec![0.0; people.len() * fitted.width];
    for (row, residuals) in residuals.chunks_exact_mut(fitted.width).enumerate() {
        for (column, (to, fitted)) in residuals.iter_mut().zip(&fitted[strata.of(row)]).enumerate() {
            let residual = response.feature(row, column) - fitted;
            *to = if residual.abs() < MIN_RESIDUAL { 0.0 } else { residual };
        }
    }
    residuals
}

/// Each stratum's total weight in each column of the response.
#[inline(never)]
fn weights_by_stratum(data: &RegressionData, accumulator: &Accumulator) -> ByStratum {
    let RegressionData { response, strata, people, .. } = data;
    let mut sums = ByStratum::zeros(strata.count(), response.width());
    for (row, weights) in accumulator.weights.chunks_exact(accumulator.width).enumerate() {
        let own = &mut sums[strata.of(row)][accumulator.offsets[row] as usize % response.width()..];
        own.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += people[row] * weight);
    }
    sums
}

/// For each band, the sum over its strata of each column of the first times each of the second.
#[inline(never)]
fn products_by_band(strata: &Strata, first: &ByStratum, second: &ByStratum) -> Vec<f64> {
    let pairs = first.width * second.width;
    let mut sums = vec![0.0; strata.band_count() * pairs];
    for (stratum, &band) in strata.bands.iter().enumerate() {
        for (sums, one) in sums[band as usize * pairs..].chunks_exact_mut(second.width).zip(&first[stratum]) {
            sums.iter_mut().zip(&second[stratum]).for_each(|(sum, other)| *sum += one * other);
        }
    }
    sums
}
