//! What follows from lending to more and more of a group, best scores first.

use super::{Borrowers, LendingOptions, MAX_SCORE, MIN_SCORE};
use crate::stats::argmax;

/// Loans to the top of a group. Values are means over the whole group, borrowers or not.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loans {
    pub selection: f64,
    /// The share of those who would repay that get a loan.
    pub tpr: f64,
    pub profit: f64,
    pub change: f64,
    /// The lowest score that gets a loan.
    pub threshold: f64,
}

/// One knot for no loans, and one after each score. A score may be served in part, so the curve is straight between.
pub(super) struct Curve(pub Vec<Loans>);

impl Curve {
    pub fn new(group: &Borrowers, terms: &LendingOptions) -> Self {
        let repayers: f64 = group.rows.iter().map(|row| row.share * row.repays).sum();
        let mut loans = Loans { threshold: MAX_SCORE, ..Loans::default() };
        let mut knots = vec![loans];
        for row in &group.rows {
            let expected = |gain: f64, loss: f64| row.repays * gain - (1.0 - row.repays) * loss;
            let moved = row.score + expected(terms.score_gain, terms.score_loss);
            loans.selection += row.share;
            loans.tpr += row.share * row.repays / repayers;
            loans.profit += row.share * expected(1.0, terms.loss_per_profit);
            loans.change += row.share * (moved.clamp(MIN_SCORE, MAX_SCORE) - row.score);
            loans.threshold = row.score;
            knots.push(loans);
        }
        Self(knots)
    }

    /// The first point at which `measure`, which must never fall along the curve, reaches `value`.
    pub fn reaching(&self, measure: fn(&Loans) -> f64, value: f64) -> Loans {
        // Rounding must not push a value that lies on a knot on to the next score.
        let at = self.0.partition_point(|knot| measure(knot) < value - 1e-12).min(self.0.len() - 1);
        let from = self.0[at.saturating_sub(1)];
        let to = self.0[at];
        let step = measure(&to) - measure(&from);
        let fraction = if step > 0.0 { ((value - measure(&from)) / step).min(1.0) } else { 1.0 };
        let between = |from: f64, to: f64| from + fraction * (to - from);
        Loans {
            selection: between(from.selection, to.selection).min(1.0),
            tpr: between(from.tpr, to.tpr).min(1.0),
            profit: between(from.profit, to.profit),
            change: between(from.change, to.change),
            threshold: to.threshold,
        }
    }

    pub fn best(&self, measure: fn(&Loans) -> f64) -> Loans {
        self.0[argmax(self.0.iter().map(measure))]
    }

    /// The selection rate at which the mean change first falls below zero.
    pub fn harm_begins(&self) -> Option<f64> {
        let pair = self.0.windows(2).find(|pair| pair[1].change < 0.0)?;
        let fraction = pair[0].change / (pair[0].change - pair[1].change);
        Some(pair[0].selection + fraction * (pair[1].selection - pair[0].selection))
    }
}
