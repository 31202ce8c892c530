//! Gaps between groups in the mean of some value of each row, as weights on the cells of group and outcome.

use super::options::Constraint;
use crate::models::Dataset;
use crate::stats::argmax;

/// What a group's mean is compared with.
#[derive(Clone, Copy, PartialEq)]
pub enum Baseline {
    Everyone,
    Largest,
}

pub struct Moment {
    /// The gap is the sum over rows of the value times this weight of the row's cell.
    pub weights: Vec<f64>,
    /// The group's proportion of the rows that are compared.
    pub proportion: f64,
}

pub struct Moments(pub Vec<Moment>);

impl Moments {
    /// For each group, the others' mean minus its own: among everyone, the positives, or each outcome in turn.
    /// A group with no such rows has no gap.
    pub fn new(data: &Dataset, constraint: Constraint, baseline: Baseline) -> Self {
        let events: &[[f64; 2]] = match constraint {
            Constraint::Parity => &[[1.0, 1.0]],
            Constraint::Opportunity => &[[0.0, 1.0]],
            Constraint::Odds => &[[0.0, 1.0], [1.0, 0.0]],
        };
        let cells = data.sizes();
        let mut moments = Vec::new();
        for event in events {
            let sizes: Vec<f64> = cells.iter().map(|cell| cell[0] * event[0] + cell[1] * event[1]).collect();
            let total = sizes.iter().sum::<f64>();
            let largest = argmax(sizes.iter().copied());
            for (group, &size) in sizes.iter().enumerate() {
                if size == 0.0 || size == total || (baseline == Baseline::Largest && group == largest) {
                    continue;
                }
                let weight = |cell: usize| {
                    let other = match baseline {
                        Baseline::Everyone => 1.0 / total,
                        Baseline::Largest => f64::from(cell / 2 == largest) / sizes[largest],
                    };
                    event[cell % 2] * (other - f64::from(cell / 2 == group) / size)
                };
                moments.push(Moment {
                    weights: (0..2 * sizes.len()).map(weight).collect(),
                    proportion: size / total,
                });
            }
        }
        Self(moments)
    }

    pub fn gaps(&self, data: &Dataset, value: impl Fn(usize) -> f64) -> Vec<f64> {
        let sums = data.cell_sums(value);
        self.0.iter().map(|moment| dot(&moment.weights, &sums)).collect()
    }

    /// For each cell, what one row's value adds to n × Σ multiplier × gap.
    pub fn cell_costs(&self, data: &Dataset, multipliers: &[f64]) -> Vec<f64> {
        let cost = |cell: usize| dot(multipliers, self.0.iter().map(|moment| &moment.weights[cell]));
        (0..2 * data.names.len()).map(|cell| data.count() as f64 * cost(cell)).collect()
    }
}

pub fn dot<'a>(first: &[f64], second: impl IntoIterator<Item = &'a f64>) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

/// The largest absolute value, or 0 of none.
pub fn max_abs(gaps: &[f64]) -> f64 {
    gaps.iter().fold(0.0, |max, gap| gap.abs().max(max))
}
