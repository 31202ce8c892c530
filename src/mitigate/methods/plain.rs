//! The base learner, with no mitigation.

use super::{Metadata, Method, Predictor, Result, Stage, Task, TrainingLog};

pub struct Plain;

impl Method for Plain {
    fn metadata(&self) -> Metadata {
        Metadata {
            id: "plain",
            name: "No mitigation",
            stage: Stage::Baseline,
            learner: true,
            fixed: true,
            ..Metadata::default()
        }
    }

    fn train(&self, task: &Task, log: &mut TrainingLog) -> Result<Box<dyn Predictor>> {
        Ok(Box::new(task.learn(&task.data.rows, None, log)))
    }
}
