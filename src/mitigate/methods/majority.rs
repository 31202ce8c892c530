//! A baseline that predicts the majority class, weighted by cost. It has no gaps, and a useful model must beat its
//! accuracy.

use super::random::ConstantRate;
use super::{Metadata, Predictor, Result, Stage, Task, TrainingLog};

pub fn metadata() -> Metadata {
    let base = Metadata::new("majority", "Majority class", Stage::Baseline);
    Metadata { fixed: true, unscored: true, unranked: true, ..base }
}

pub fn train(task: &Task, _log: &mut TrainingLog) -> Result<Box<dyn Predictor>> {
    let positives = task.data.positives();
    let negatives = task.data.count() - positives;
    // Balanced costs tie, apart from rounding.
    let is_cheaper = task.policy.miss_cost * positives as f64 > negatives as f64 + 1e-6;
    Ok(Box::new(ConstantRate(f64::from(is_cheaper))))
}
