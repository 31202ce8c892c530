//! Finds discontinuities in the response along the condition.
//!
//! A spline smooths over a jump. If the permuted variable jumps at the same place, the two errors line up and look like
//! dependence. A knot on either side lets both fits follow it.

use super::{Standardised, Strata};
use crate::stats::mean;

/// Rows compared on each side of a boundary.
const WINDOW: usize = 8;
/// The two-sample t that marks a jump. Noise reaches it at about one boundary in a thousand, at the cost of two knots.
const THRESHOLD: f64 = 4.1;
/// Below this sum of squares, in standard units, differences are rounding.
const MIN_SUM_OF_SQUARES: f64 = 1e-10;

/// The strata on both sides of each jump.
pub fn find(response: &Standardised, strata: &Strata) -> Vec<usize> {
    (0..response.width()).flat_map(|column| in_column(&response.column(column), strata)).collect()
}

/// The same for one column of values.
pub fn in_column(values: &[f64], strata: &Strata) -> Vec<usize> {
    let condition: Vec<f64> =
        strata.order.iter().map(|&row| strata.values[strata.of(row as usize)]).collect();
    let values: Vec<f64> = strata.order.iter().map(|&row| values[row as usize]).collect();
    let score = |stratum: usize| {
        let boundary = strata.span(stratum).start;
        let rows = boundary.checked_sub(WINDOW)?..boundary + WINDOW;
        jump_score(values.get(rows.clone())?, &condition[rows])
    };
    let scores: Vec<f64> = (0..strata.count()).map(|stratum| score(stratum).unwrap_or(0.0)).collect();
    let mut knots = Vec::new();
    for (stratum, &score) in scores.iter().enumerate().filter(|&(_, &score)| score > 0.0) {
        let near = &scores[stratum.saturating_sub(WINDOW / 2)..(stratum + WINDOW / 2 + 1).min(scores.len())];
        if near.iter().all(|&other| other <= score) {
            knots.extend([stratum - 1, stratum]);
        }
    }
    knots
}

/// The sum of products of two columns about their means.
fn products(first: &[f64], second: &[f64]) -> f64 {
    let means = (mean(first), mean(second));
    first.iter().zip(second).map(|(a, b)| (a - means.0) * (b - means.1)).sum()
}

/// The two-sample t between the halves of a window, if it is high and a step fits them better than a slope does.
fn jump_score(values: &[f64], condition: &[f64]) -> Option<f64> {
    let (before, after) = values.split_at(WINDOW);
    let about_step = products(before, before) + products(after, after) + MIN_SUM_OF_SQUARES;
    let t = (mean(after) - mean(before)).abs() / (about_step / (WINDOW * (WINDOW - 1)) as f64).sqrt();
    let about_line =
        || products(values, values) - products(values, condition).powi(2) / products(condition, condition);
    (t > THRESHOLD && about_step < about_line()).then_some(t)
}
