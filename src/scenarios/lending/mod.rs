//! Delayed impact (Liu, Dean, Rolf, Simchowitz and Hardt 2018): what a lending rule does to each group's scores.

mod credit_scores;
mod outcome_curve;
mod policy;
mod report;
mod rounds;

pub use credit_scores::{Borrowers, CreditTables, ScoreRow};
pub use outcome_curve::Loans;
pub use policy::{Bank, GroupShares, LendingOptions, LendingPolicy};
pub use report::{DelayedImpact, GroupImpact, ImpactRegion, OutcomeCurve, RelativeImpact, ScoreSpread};
pub use rounds::Round;

const MIN_SCORE: f64 = 300.0;
const MAX_SCORE: f64 = 850.0;

#[cfg(test)]
mod tests;
