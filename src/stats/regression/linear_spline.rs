//! Piecewise-linear splines of the condition. Their least squares is tridiagonal, so a fit costs O(n).

use super::{ByStratum, Strata};
use std::f64::consts::PI;

pub struct LinearSpline<'a> {
    strata: &'a Strata,
    /// How many there are.
    pub knots: usize,
    /// For each stratum, the knot at or before it, and how far it lies toward the next.
    pub positions: Vec<(usize, f64)>,
}

impl<'a> LinearSpline<'a> {
    /// A knot at each stratum: a fit level by level.
    pub fn at_every(strata: &'a Strata) -> Self {
        Self {
            strata,
            knots: strata.count(),
            positions: (0..strata.count()).map(|knot| (knot, 0.0)).collect(),
        }
    }

    /// Knots at Chebyshev's quantiles, which are dense in the tails, and at the `extra` strata.
    pub fn spaced(strata: &'a Strata, intervals: usize, extra: &[usize]) -> Self {
        let last_row = (strata.order.len() - 1) as f64;
        let pick = |k: usize| {
            let rank = (last_row * (1.0 - libm::cos(PI * k as f64 / intervals as f64)) / 2.0).round();
            strata.of(strata.order[rank as usize] as usize)
        };
        let mut is_knot = vec![false; strata.count()];
        let mut previous = None;
        for stratum in (0..=intervals).map(pick) {
            // A value that many rows share may well stand apart from its neighbours, as a zero does.
            let reach = usize::from(previous.replace(stratum) == Some(stratum));
            is_knot[stratum.saturating_sub(reach)..(stratum + reach + 1).min(strata.count())].fill(true);
        }
        extra.iter().for_each(|&stratum| is_knot[stratum] = true);
        let knots: Vec<usize> = (0..strata.count()).filter(|&stratum| is_knot[stratum]).collect();
        let mut positions = Vec::with_capacity(strata.count());
        for (knot, ends) in knots.windows(2).enumerate() {
            let from = strata.values[ends[0]];
            let to = strata.values[ends[1]];
            positions.extend(
                strata.values[ends[0]..ends[1]].iter().map(|value| (knot, (value - from) / (to - from))),
            );
        }
        positions.push((knots.len() - 1, 0.0));
        Self { strata, knots: knots.len(), positions }
    }

    /// The least-squares means, from each stratum's sums.
    pub fn least_squares(&self, sums: &ByStratum) -> ByStratum {
        let mut diagonal = vec![0.0; self.knots + 1];
        let mut off_diagonal = vec![0.0; self.knots];
        for (&(knot, fraction), weight) in self.positions.iter().zip(&self.strata.people) {
            diagonal[knot] += weight * (1.0 - fraction) * (1.0 - fraction);
            diagonal[knot + 1] += weight * fraction * fraction;
            off_diagonal[knot] += weight * fraction * (1.0 - fraction);
        }
        // Every knot has a row of its own, so the matrix is positive definite and needs no pivoting.
        let mut coefficients = self.gather(sums);
        for knot in 1..self.knots {
            let factor = off_diagonal[knot - 1] / diagonal[knot - 1];
            diagonal[knot] -= factor * off_diagonal[knot - 1];
            (0..sums.width)
                .for_each(|column| coefficients[knot][column] -= factor * coefficients[knot - 1][column]);
        }
        for knot in (0..self.knots).rev() {
            for column in 0..sums.width {
                coefficients[knot][column] = (coefficients[knot][column]
                    - off_diagonal[knot] * coefficients[knot + 1][column])
                    / diagonal[knot];
            }
        }
        self.interpolate(&coefficients)
    }

    /// Local averages, each pulled toward the overall mean by `prior` pseudo-observations. They stay within the range
    /// of the data, as a variance or a probability must.
    pub fn smooth(&self, sums: &ByStratum, prior: f64) -> ByStratum {
        let mut coefficients = self.gather(sums);
        let total = self.strata.total();
        let weights = self.gather(&ByStratum::column(self.strata.people.clone())).values;
        for column in 0..sums.width {
            let overall = (0..self.knots).map(|knot| coefficients[knot][column]).sum::<f64>() / total;
            for (knot, weight) in weights[..self.knots].iter().enumerate() {
                coefficients[knot][column] =
                    (coefficients[knot][column] + prior * overall) / (weight + prior);
            }
        }
        self.interpolate(&coefficients)
    }

    /// Shares each stratum's sums between its two knots. A spare knot at the end saves a special case.
    fn gather(&self, sums: &ByStratum) -> ByStratum {
        let mut gathered = ByStratum::zeros(self.knots + 1, sums.width);
        for (stratum, &(knot, fraction)) in self.positions.iter().enumerate() {
            for (column, sum) in sums[stratum].iter().enumerate() {
                gathered[knot][column] += (1.0 - fraction) * sum;
                gathered[knot + 1][column] += fraction * sum;
            }
        }
        gathered
    }

    fn interpolate(&self, coefficients: &ByStratum) -> ByStratum {
        let between = |&(knot, fraction): &(usize, f64)| {
            coefficients[knot]
                .iter()
                .zip(&coefficients[knot + 1])
                .map(move |(from, to)| from + fraction * (to - from))
        };
        ByStratum { width: coefficients.width, values: self.positions.iter().flat_map(between).collect() }
    }
}
