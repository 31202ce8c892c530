//! Lack of fit: searches for a range of the condition where the fitted conditional distribution is clearly wrong.

use crate::cpt::model::{ConditionalDistribution, FittedModels};
use crate::stats::Scale;
use crate::stats::regression::RegressionData;

/// Added to the z-score that the best of all the windows reaches by chance.
const MARGIN: f64 = 0.6;

/// What is wrong, the level or the spread, and between which values of the condition.
pub fn find(
    data: &RegressionData,
    distribution: &ConditionalDistribution,
) -> Option<(&'static str, [f64; 2])> {
    let RegressionData { permuted, strata, .. } = data;
    let threshold = threshold(strata.count() * permuted.width());
    let scan = |residual: &dyn Fn(usize) -> f64, variance: &dyn Fn(usize) -> f64| {
        let (z_score, window) = worst_window(data, residual, variance);
        (z_score > threshold).then(|| window.map(|stratum| strata.values[stratum]))
    };
    let residual =
        |row: usize, column: usize| permuted.feature(row, column) - distribution.mean[strata.of(row)][column];
    let variance = |row: usize, column: usize| distribution.variance[strata.of(row)][column];
    let of_mean = (0..permuted.width())
        .find_map(|column| scan(&|row| residual(row, column), &|row| variance(row, column)));
    of_mean.map(|range| ("level", range)).or_else(|| {
        if permuted.levels.is_some() {
            return None;
        }
        // Absolute values rather than squares, so that heavy tails alone do not trigger it.
        let absolute_residuals: Vec<f64> =
            (0..permuted.values.len()).map(|row| residual(row, 0).abs() / variance(row, 0).sqrt()).collect();
        let scale = Scale::of(&absolute_residuals);
        scan(&|row| scale.standardise(absolute_residuals[row]), &|_| 1.0).map(|range| ("spread", range))
    })
}

/// Whether the response's fit is clearly wrong somewhere too.
pub fn is_in_response(data: &RegressionData, fits: &FittedModels) -> bool {
    let RegressionData { response, strata, people, .. } = data;
    let squares: f64 = strata.squares_about(response, &fits.response, people).values.iter().sum();
    let variance = squares / (people.len() * response.width()) as f64;
    (0..response.width()).any(|column| {
        let residual = |row: usize| response.feature(row, column) - fits.response[strata.of(row)][column];
        worst_window(data, &residual, &|_| variance).0
            > threshold(strata.count() * response.width()) - 2.0 * MARGIN
    })
}

fn threshold(comparisons: usize) -> f64 {
    (2.0 * libm::log(4.0 * comparisons as f64)).sqrt() + MARGIN
}

/// The highest standardised sum of residuals over windows of 1, 2, 4… strata, with the window's first and last.
fn worst_window(
    data: &RegressionData,
    residual: &dyn Fn(usize) -> f64,
    variance: &dyn Fn(usize) -> f64,
) -> (f64, [usize; 2]) {
    let strata = &data.strata;
    let mut cumulative = vec![[0.0; 3]];
    let mut sums = [0.0; 3];
    for stratum in 0..strata.count() {
        for row in strata.order[strata.span(stratum)].iter().map(|&row| row as usize) {
            let residual = residual(row);
            sums = [sums[0] + residual, sums[1] + residual * residual, sums[2] + variance(row)];
        }
        cumulative.push(sums);
    }
    let mut worst = (0.0, [0, 0]);
    for size in (0..usize::BITS).map(|power| 1 << power).take_while(|&size| size <= strata.count()) {
        for start in (0..=strata.count() - size).step_by((size / 2).max(1)) {
            let [sum, squares, expected] =
                [0, 1, 2].map(|term| cumulative[start + size][term] - cumulative[start][term]);
            // The larger of the two keeps one outlier, or one member of a rare group, from counting as lack of fit.
            let z_score = sum.abs() / squares.max(expected).max(1e-9).sqrt();
            if z_score > worst.0 {
                worst = (z_score, [start, start + size - 1]);
            }
        }
    }
    worst
}
