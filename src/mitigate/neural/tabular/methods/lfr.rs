//! Learning fair representations (Zemel, Wu, Swersky, Pitassi and Dwork 2013). A row's representation is its soft
//! assignment to K prototypes, which every group should use alike, and each of which votes on the outcome.

use super::prelude::*;
use crate::mitigate::neural::hsic_mmd::{group_contrasts, squared_distances};
use crate::mitigate::neural::layers::{noise, values};
use crate::mitigate::neural::losses::{batch_mean, squared_distance};
use candle_core::Var;
use candle_nn::ops::softmax;

/// The groups' means are measured within a batch, so it must be large.
const LARGE_BATCH: usize = 512;

parameters! {
    k: usize = 10, 2..=50;
    az: Option<f64> = None, 0..=1000;
    ax: f64 = 0.06, 0..=1000;
    learning_rate: f64 = 0.015, LEARNING_RATES;
    steps: usize = 800, STEPS;
}

struct Prototypes {
    centres: Var,
    /// Each prototype's logits of the two outcomes.
    outcome_logits: Var,
    parity_weight: f64,
    reconstruction_weight: f64,
    adam: Adam,
}

pub fn metadata() -> Metadata {
    let base = Metadata::new("lfr", "Prototypes", Stage::Represent);
    Metadata { product: OutputKind::Code, parameters: Parameters::declared(), ..base }
}

pub fn start(task: &Task, layout: &Layout, rng: &mut SeededRng) -> Result<Untrained> {
    let parameters = Parameters::of(task);
    let count = parameters.k;
    let centres = Var::from_tensor(&(noise(count, layout.width, rng)? * 0.05)?)?;
    let outcome_logits = Var::from_tensor(&(noise(count, 2, rng)? * 0.5)?)?;
    let model = Prototypes {
        adam: Adam::new(vec![centres.clone(), outcome_logits.clone()], parameters.learning_rate)?,
        parity_weight: penalty_weight(task, parameters.az, 0.35),
        reconstruction_weight: parameters.ax,
        centres,
        outcome_logits,
    };
    Ok((Box::new(model), parameters.steps))
}

impl Model for Prototypes {
    fn step(&mut self, batches: &mut Batches, progress: f64) -> Result<Losses> {
        let batch = batches.draw(LARGE_BATCH)?;
        let assignments = self.output(&batch)?;
        let probs = (assignments.matmul(&softmax(&self.outcome_logits, 1)?)? + 1e-7)?;
        let outcome = batch_mean(&(probs.log()? * &batch.outcomes)?)?.neg()?;
        // With two groups this is Σ |one's mean assignment − the other's|.
        let (contrasts, groups) = group_contrasts(&batch.groups)?;
        let parity = (contrasts.t()?.matmul(&assignments)?.abs()?.sum_all()? * (2.0 / groups))?;
        let reconstruction = (squared_distance(&assignments.matmul(&self.centres)?, &batch.rows)?
            * self.reconstruction_weight)?;
        let total = ((&outcome + (&parity * self.parity_weight)?)? + &reconstruction)?;
        self.adam.step(&total.backward()?, progress)?;
        Ok(vec![("Outcome", outcome), ("Reconstruction", reconstruction), ("Disparity", parity)])
    }

    fn output(&self, batch: &Batch) -> Result<Tensor> {
        Ok(softmax(&squared_distances(&batch.rows, &self.centres)?.neg()?, 1)?)
    }

    fn head(&self) -> Result<Option<Vec<f64>>> {
        let probs = values(&softmax(&self.outcome_logits, 1)?.narrow(1, 1, 1)?)?;
        Ok(Some(probs.into_iter().map(f64::from).chain([-0.5]).collect()))
    }
}
