//! One condition, and the terms that can be made of it.

use crate::stats::regression::block::Block;
use crate::stats::regression::{LinearSpline, Strata};
use crate::stats::{Scale, Variable};
use std::cell::OnceCell;

/// A condition with its rows in order.
pub struct Covariate {
    pub strata: Strata,
    pub is_numeric: bool,
    linear: OnceCell<Block>,
}

impl Covariate {
    pub fn new(variable: &Variable) -> Self {
        let strata = Strata::of_one(variable);
        Self { strata, is_numeric: variable.numbers().is_some(), linear: OnceCell::new() }
    }

    pub fn row_strata(&self) -> impl Iterator<Item = usize> {
        self.strata.of_rows().iter().map(|&stratum| stratum as usize)
    }

    /// How many cells it has when a number is cut into `bins`.
    pub fn cell_count(&self, bins: usize) -> usize {
        if self.is_numeric { bins.min(self.strata.count()) } else { self.strata.count() }
    }

    /// A stratum's cell: its label, or the quantile bin of its number.
    pub fn cell(&self, stratum: usize, bins: usize) -> usize {
        if self.cell_count(bins) == self.strata.count() {
            return stratum;
        }
        let per_rank = bins as f64 / self.strata.order.len() as f64;
        let span = self.strata.span(stratum);
        ((span.start + span.end) as f64 / 2.0 * per_rank) as usize
    }

    /// The number itself, or an indicator for each label.
    pub fn linear(&self) -> &Block {
        self.linear.get_or_init(|| {
            if !self.is_numeric {
                return Block::indicators(self.strata.count(), self.row_strata());
            }
            let values = &self.strata.values;
            let scale = Scale::weighted(values, |stratum| self.strata.people[stratum]);
            Block::dense(self.row_strata().map(|stratum| scale.standardise(values[stratum]) as f32).collect())
        })
    }

    /// The one column that a number or two labels need beside a constant: the number, or the rarer label's indicator.
    pub fn column(&self) -> Vec<f32> {
        if self.is_numeric {
            return self.linear().values.clone();
        }
        let rarer = usize::from(self.strata.people[1] < self.strata.people[0]);
        self.row_strata().map(|stratum| f32::from(stratum == rarer)).collect()
    }

    /// Linear splines, with further knots at the strata in `jumps`; or an indicator for each of a few values.
    pub fn splines(&self, intervals: usize, jumps: &[usize]) -> Block {
        if self.cell_count(intervals + 1) == self.strata.count() {
            return Block::indicators(self.strata.count(), self.row_strata());
        }
        let spline = LinearSpline::spaced(&self.strata, intervals, jumps);
        let size = 2 * self.strata.order.len();
        let (mut of_value, mut values) = (vec![0; size], vec![0.0; size]);
        let rows = of_value.as_chunks_mut().0.iter_mut().zip(values.as_chunks_mut().0);
        for ((terms, values), stratum) in rows.zip(self.row_strata()) {
            let (knot, fraction) = spline.positions[stratum];
            // The last knot ends an interval, since none follows it.
            let (knot, fraction) = if knot + 1 == spline.knots { (knot - 1, 1.0) } else { (knot, fraction) };
            let behind = (1.0 - fraction) as f32;
            (*terms, *values) = ([knot as u32, knot as u32 + 1], [behind, 1.0 - behind]);
        }
        Block { terms: spline.knots, per_row: 2, is_paired: true, of_value, values }
    }
}
