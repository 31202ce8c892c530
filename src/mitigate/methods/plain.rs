//! The base learner, with no mitigation.

use super::{Metadata, Predictor, Result, Stage, Task, TrainingLog};

pub fn metadata() -> Metadata {
    Metadata { learner: true, fixed: true, ..Metadata::new("plain", "No mitigation", Stage::Baseline) }
}

pub fn train(task: &Task, log: &mut TrainingLog) -> Result<Box<dyn Predictor>> {
    Ok(Box::new(task.learn(&task.data.rows, None, log)))
}
