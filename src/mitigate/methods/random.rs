//! A baseline that decides at random. It meets parity and equalised odds, but is useless.

use super::{Metadata, Predictor, Result, Stage, Task, TrainingLog, parameters};
use crate::models::FeatureMatrix;

parameters! {
    rate: f64 = 0.5, 0..=1;
}

/// Gives everyone the same probability of a positive decision.
pub struct ConstantRate(pub f64);

impl Predictor for ConstantRate {
    fn decision_probs(&self, rows: &FeatureMatrix, _groups: &[u32]) -> Vec<f64> {
        vec![self.0; rows.row_count()]
    }
}

pub fn metadata() -> Metadata {
    let base = Metadata::new("random", "Random decisions", Stage::Baseline);
    Metadata { fixed: true, unscored: true, parameters: Parameters::declared(), ..base }
}

pub fn train(task: &Task, _log: &mut TrainingLog) -> Result<Box<dyn Predictor>> {
    let parameters = Parameters::of(task);
    Ok(Box::new(ConstantRate(task.policy.top_fraction.unwrap_or(parameters.rate))))
}
