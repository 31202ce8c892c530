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
    let values: Vec<f64> = strata.order.iter().map(|&row| values[row as usize]).collect();
    let scored = |stratum: usize| {
        let first = strata.span(stratum).start - WINDOW;
        let condition: [f64; 2 * WINDOW] =
            std::array::from_fn(|at| strata.values[strata.of(strata.order[first + at] as usize)]);
        Some((stratum, jump_score(&values[first..][..2 * WINDOW], &condition)?))
    };
    let scores: Vec<(usize, f64)> = candidates(&values, strata).into_iter().filter_map(scored).collect();
    let mut knots = Vec::new();
    for (at, &(stratum, score)) in scores.iter().enumerate() {
        let near = &scores[at.saturating_sub(WINDOW / 2)..(at + WINDOW / 2 + 1).min(scores.len())];
        if near.iter().all(|&(place, other)| place.abs_diff(stratum) > WINDOW / 2 || other <= score) {
            knots.extend([stratum - 1, stratum]);
        }
    }
    knots
}

/// The strata at whose start the t may pass the threshold. Running sums give it quickly, but with more rounding.
#[inline(never)]
fn candidates(values: &[f64], strata: &Strata) -> Vec<usize> {
    let mut running = vec![[0.0; 2]; values.len() + 1];
    values.iter().zip(&mut running[1..]).fold([0.0; 2], |[sum, squares], (value, sums)| {
        *sums = [sum + value, squares + value * value];
        *sums
    });
    let rounding = 1e-12 * running[values.len()][1];
    let may_jump = |&stratum: &usize| {
        let boundary = strata.span(stratum).start;
        if boundary < WINDOW || boundary + WINDOW > values.len() {
            return false;
        }
        let [first, middle, last] = [boundary - WINDOW, boundary, boundary + WINDOW].map(|at| running[at]);
        let (before, after, rows) = (middle[0] - first[0], last[0] - middle[0], WINDOW as f64);
        let about_step = last[1] - first[1] - (before * before + after * after) / rows;
        (after - before).powi(2) * ((rows - 1.0) / rows) > THRESHOLD * THRESHOLD * (about_step - rounding)
    };
    (0..strata.count()).filter(may_jump).collect()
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::{Variable, normal};
    use crate::testing::seeded;

    #[test]
    fn every_boundary_with_a_jump_is_a_candidate() {
        let condition: Vec<f64> = (0..4000).map(f64::from).collect();
        let strata = Strata::of_one(&Variable::numeric("", condition.clone()));
        for noise in [0.0, 1e-6, 0.3, 1.0] {
            let rng = &mut seeded(1);
            let values: Vec<f64> =
                (0..4000).map(|row| f64::from(row / 50 % 2) + noise * normal(rng)).collect();
            let windows = values.windows(2 * WINDOW).zip(condition.windows(2 * WINDOW)).zip(WINDOW..);
            let jumps: Vec<usize> = windows
                .filter_map(|((values, condition), at)| jump_score(values, condition).map(|_| at))
                .collect();
            let candidates = candidates(&values, &strata);
            assert!(!jumps.is_empty() && jumps.iter().all(|jump| candidates.contains(jump)));
        }
    }
}
