//! Evidence that the response is non-linear in a numeric permuted column, as when young and old are both scored lower.
//!
//! A slope cannot see that. So the column's standardised residual is also taken through two curves, a V and a wave.
//! Each counts only for what it has beyond a threshold, and so costs almost no power against a linear effect.

use super::Covariance;
use super::conditional::response_residuals;
use super::weighted_sums::Entry;
use crate::cpt::model::FittedModels;
use crate::stats::regression::RegressionData;
use wide::f64x2;

/// How many curves there are.
pub const COUNT: usize = 2;
/// The χ² that a curve must pass.
const THRESHOLD: f64 = 4.0;
/// Further out than this many standard deviations the curves are flat, so that no one row decides them.
const CLIP: f64 = 3.0;
/// The V is lowered by this, and the wave rises this steeply up to its crest. Under a normal distribution they then
/// have no mean and no slope.
const V_DEPTH: f64 = 0.8;
const WAVE_SLOPE: f64 = 2.2;
const WAVE_CREST: f64 = 0.6;
const SHAPE: [f64; 6] = [-CLIP, CLIP, -WAVE_CREST, WAVE_CREST, V_DEPTH, WAVE_SLOPE];

/// The curves at a standardised residual.
pub fn of(residual: f64) -> [f64; COUNT] {
    of_two(f64x2::splat(residual), &SHAPE.map(f64x2::splat)).map(|curve| curve.to_array()[0])
}

#[inline(always)]
fn of_two(residuals: f64x2, &[min, max, trough, crest, depth, slope]: &[f64x2; 6]) -> [f64x2; COUNT] {
    let clipped = residuals.fast_max(min).fast_min(max);
    [clipped.abs() - depth, slope * clipped.fast_max(trough).fast_min(crest) - clipped]
}

/// What one curve adds to the statistic.
pub fn evidence(covariance: Covariance) -> f64 {
    (covariance.chi_square() - THRESHOLD).max(0.0)
}

/// The curves' part of the statistic, for samplers that move values between rows.
pub struct NonlinearTerms {
    /// For each row, the mean of the permuted column and one over its standard deviation.
    scales: Vec<[f64; 2]>,
    /// Row by row, the response's residual in each of its columns.
    residuals: Vec<f64>,
    columns: usize,
    /// For each column and curve, the variance of exact permutations of labels. Otherwise each permutation's own squares give it.
    variances: Option<Vec<[f64; COUNT]>>,
}

impl NonlinearTerms {
    /// `None` if the permuted column has labels.
    #[inline(never)]
    pub fn new(data: &RegressionData, fits: &FittedModels, is_exact: bool) -> Option<Self> {
        let RegressionData { response, permuted, strata, people, .. } = data;
        if permuted.levels.is_some() {
            return None;
        }
        let columns = response.width();
        let distribution = &fits.distribution;
        let scale = |row: usize| {
            [distribution.mean[strata.of(row)][0], 1.0 / distribution.variance[strata.of(row)][0].sqrt()]
        };
        let scales: Vec<[f64; 2]> = (0..people.len()).map(scale).collect();
        let variances = (is_exact && !response.is_amount()).then(|| {
            let squares = strata.squares_about(response, &fits.response, people);
            let mut variances = vec![[0.0; COUNT]; columns];
            for curve in 0..COUNT {
                let value = |row: usize| of((permuted.values[row] - scales[row][0]) * scales[row][1])[curve];
                let [first, second] =
                    [1, 2].map(|power| strata.sum(|row| people[row] * value(row).powi(power)));
                for (stratum, size) in strata.people.iter().enumerate() {
                    let variance = (second[stratum][0] / size - (first[stratum][0] / size).powi(2)).max(0.0);
                    for (variances, squares) in variances.iter_mut().zip(&squares[stratum]) {
                        variances[curve] += variance * squares;
                    }
                }
            }
            variances
        });
        Some(Self { scales, residuals: response_residuals(data, &fits.response), columns, variances })
    }

    /// The evidence in `L` permutations at once.
    #[inline(never)]
    pub fn of<const L: usize>(&self, entries: impl Iterator<Item = Entry<L>>) -> [f64; L] {
        // V8 rebuilds a vector constant from scalars at every use. Hidden from it, they stay in registers.
        let shape = std::hint::black_box(SHAPE.map(f64x2::splat));
        // For each column, and each two permutations: each curve's sums of terms and of their squares.
        let lane_pairs = L.div_ceil(2);
        let mut sums = vec![[[f64x2::ZERO; 2]; COUNT]; self.columns * lane_pairs];
        for (row, values, people) in entries {
            let [centre, scale] = self.scales[row as usize].map(f64x2::splat);
            let residuals = &self.residuals[row as usize * self.columns..];
            for (sums, residual) in sums.chunks_exact_mut(lane_pairs).zip(residuals) {
                let [weight, per_person] = [residual * people, 1.0 / people.max(1.0)].map(f64x2::splat);
                for (lane_pair, sums) in sums.iter_mut().enumerate() {
                    let two = f64x2::from([0, 1].map(|at| f64::from(values[(2 * lane_pair + at) % L])));
                    for ([terms, squares], curve) in
                        sums.iter_mut().zip(of_two((two - centre) * scale, &shape))
                    {
                        let product = curve * weight;
                        *terms += product;
                        *squares += product * product * per_person;
                    }
                }
            }
        }
        std::array::from_fn(|lane| {
            let of_curve = |at: usize| {
                let (column, curve) = (at / COUNT, at % COUNT);
                let [sum, squares] =
                    sums[column * lane_pairs + lane / 2][curve].map(|two| two.to_array()[lane % 2]);
                let variance = self.variances.as_ref().map_or(squares, |known| known[column][curve]);
                evidence(Covariance { sum, variance })
            };
            (0..self.columns * COUNT).map(of_curve).sum()
        })
    }
}
