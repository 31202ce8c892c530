//! One condition, and the terms that can be made of it.

use crate::stats::regression::least_squares::Block;
use crate::stats::regression::{LinearSpline, Strata};
use crate::stats::{Scale, Variable};
use std::slice::from_ref;

/// A condition with its rows in order.
pub struct Covariate {
    pub strata: Strata,
    pub is_numeric: bool,
}

impl Covariate {
    pub fn new(variable: &Variable) -> Self {
        let strata = Strata::new(from_ref(variable), false, &vec![1.0; variable.row_count()]);
        Self { strata, is_numeric: variable.numbers().is_some() }
    }

    fn row_strata(&self) -> impl Iterator<Item = usize> {
        (0..self.strata.order.len()).map(|row| self.strata.of(row))
    }

    /// How many cells it has when a number is cut into `bins`.
    pub fn cell_count(&self, bins: usize) -> usize {
        if self.is_numeric { bins.min(self.strata.count()) } else { self.strata.count() }
    }

    /// Each row's cell: its label, or the quantile bin of its number.
    pub fn cells(&self, bins: usize) -> Vec<u32> {
        if self.cell_count(bins) == self.strata.count() {
            return self.row_strata().map(|stratum| stratum as u32).collect();
        }
        let per_rank = bins as f64 / self.strata.order.len() as f64;
        let bin = |stratum: usize| {
            let span = self.strata.span(stratum);
            ((span.start + span.end) as f64 / 2.0 * per_rank) as u32
        };
        self.row_strata().map(bin).collect()
    }

    /// The number itself, or an indicator for each label.
    pub fn linear(&self) -> Block {
        if !self.is_numeric {
            return Block::indicators(self.strata.count(), self.row_strata());
        }
        let values = &self.strata.values;
        let scale = Scale::weighted(values, |stratum| self.strata.people[stratum]);
        let entries =
            self.row_strata().map(|stratum| (0, scale.standardise(values[stratum]) as f32)).collect();
        Block { terms: 1, per_row: 1, entries }
    }

    /// Linear splines, with further knots at the strata in `jumps`; or an indicator for each of a few values.
    pub fn splines(&self, intervals: usize, jumps: &[usize]) -> Block {
        if self.cell_count(intervals + 1) == self.strata.count() {
            return Block::indicators(self.strata.count(), self.row_strata());
        }
        let spline = LinearSpline::spaced(&self.strata, intervals, jumps);
        let last = spline.knots - 1;
        let pair = |stratum: usize| {
            let (knot, fraction) = spline.positions[stratum];
            // Rounded so that the two sum to 1 exactly.
            let behind = (1.0 - fraction) as f32;
            [(knot as u32, behind), ((knot + 1).min(last) as u32, 1.0 - behind)]
        };
        Block { terms: spline.knots, per_row: 2, entries: self.row_strata().flat_map(pair).collect() }
    }
}
