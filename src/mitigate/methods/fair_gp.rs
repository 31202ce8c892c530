//! Target labels with a Gaussian process in place of the linear model (Kehrenberg, Chen and Quadrianto 2020).

use super::target_labels::{TARGETS, noisy_labels};
use super::{Metadata, Predictor, Result, Stage, Task, TrainingLog, parameters};
use crate::error::ErrorCode;
use crate::models::{FeatureMatrix, GaussianProcess};

parameters! {
    target: Option<f64> = None, TARGETS;
    length_scale: Option<f64> = None, 0.05..=100.0;
    inducing: usize = 64, 2..=256;
    rows: usize = 5_000, 10..=20_000;
}

impl Predictor for GaussianProcess {
    /// f is symmetric about its mean, so the expected probability passes a half where the mean passes 0.
    fn scores(&self, rows: &FeatureMatrix) -> Option<Vec<f64>> {
        Some(self.means(rows))
    }

    fn std_devs(&self, rows: &FeatureMatrix) -> Option<Vec<f64>> {
        Some(GaussianProcess::std_devs(self, rows))
    }
}

pub fn metadata() -> Metadata {
    let base = Metadata::new("fair-gp", "Gaussian process", Stage::During);
    Metadata { parameters: Parameters::declared(), ..base }
}

pub fn train(task: &Task, log: &mut TrainingLog) -> Result<Box<dyn Predictor>> {
    let parameters = Parameters::of(task);
    let rows = &task.data.rows;
    let all_labels = noisy_labels(task, parameters.target, log);
    let chosen = task.data.sample(parameters.rows, &mut task.rng());
    let labels: Vec<_> = chosen.iter().map(|&row| all_labels[row as usize]).collect();
    // About the distance between two rows taken at random.
    let length_scale = parameters.length_scale.unwrap_or((2.0 * rows.features.len().max(1) as f64).sqrt());
    let process = GaussianProcess::fit(rows, &chosen, &labels, parameters.inducing, length_scale)
        .ok_or_else(|| {
            ErrorCode::CannotCompute.error("The kernel is singular. Try a shorter “lengthScale”.")
        })?;
    log.not_converged |= !process.converged;
    Ok(Box::new(process))
}
