//! The confusion matrix of outcomes against decisions.

use serde::Serialize;
use tsify::Tsify;

/// People, or expected numbers of people.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Tsify)]
pub struct Confusion {
    /// True positives.
    pub tp: f64,
    /// False negatives.
    #[serde(rename = "fn")]
    pub fn_: f64,
    /// False positives.
    pub fp: f64,
    /// True negatives.
    pub tn: f64,
}

impl Confusion {
    /// Counts this many people in their cell.
    pub fn add(&mut self, outcome: bool, decision: bool, count: f64) {
        *match (outcome, decision) {
            (true, true) => &mut self.tp,
            (true, false) => &mut self.fn_,
            (false, true) => &mut self.fp,
            (false, false) => &mut self.tn,
        } += count;
    }

    /// This table plus `factor` times another.
    pub fn plus(&self, factor: f64, other: &Self) -> Self {
        Self {
            tp: self.tp + factor * other.tp,
            fn_: self.fn_ + factor * other.fn_,
            fp: self.fp + factor * other.fp,
            tn: self.tn + factor * other.tn,
        }
    }

    /// Everyone.
    pub fn total(&self) -> f64 {
        self.tp + self.fn_ + self.fp + self.tn
    }
}
