//! Group metrics: confusion tables, rates with intervals, the fairness criteria, and what scores add.

mod adjusted;
mod amounts;
mod audit;
mod chance;
mod classes;
mod comparison;
mod confusion;
mod criteria;
mod curves;
mod design;
mod gap;
mod grouped;
mod hgr;
mod impact;
mod interval;
mod models;
mod paired;
mod power;
mod scores;
mod thresholds;
mod warnings;

pub use audit::{Audit, audit, scores_of};
pub use comparison::{Comparison, GroupCounts};
pub use confusion::{Confusion, Rate, Rates};
pub use criteria::Criteria;
pub use curves::Curves;
pub use gap::Gap;
pub use hgr::hgr;
pub use impact::ImpactRatio;
pub use interval::{Estimate, Proportion, Z_95};
pub use models::{CompareOptions, ModelComparison, compare};
pub use power::{Power, PowerOptions};
pub(crate) use scores::auc;
pub use scores::{GroupScores, Scores};
pub use thresholds::ThresholdRule;
