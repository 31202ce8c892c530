//! The interface of a neural method. It is shown batches of training rows, and never a held-out one.

use super::batches::{Batch, Batches};
use crate::error::Result;
use crate::mitigate::method::Task;
use crate::mitigate::neural::training::Losses;
use crate::stats::SeededRng;
use candle_core::Tensor;
use serde::Serialize;
use std::ops::RangeInclusive;
use tsify::Tsify;

pub const HIDDEN_DIM: usize = 32;
/// The size of a latent representation.
pub const LATENT_DIM: usize = 8;
/// The ranges of the two parameters that every network takes.
pub const LEARNING_RATES: RangeInclusive<f64> = 1e-6..=100.0;
pub const STEPS: RangeInclusive<u32> = 1..=20_000;

/// An untrained model, and its number of training steps.
pub type Untrained = (Box<dyn Model>, usize);

pub trait Model {
    /// Trains on one batch. `progress` runs from 0 to 1.
    fn step(&mut self, batches: &mut Batches, progress: f64) -> Result<Losses>;

    /// Its output for each row. For contrastive examples, the batch's groups are the targets.
    fn output(&self, batch: &Batch) -> Result<Tensor>;

    /// The output that users get. A stochastic model samples it.
    fn sample_output(&self, batch: &Batch, _rng: &mut SeededRng) -> Result<Tensor> {
        self.output(batch)
    }

    /// How it decides from that output. Without this, a learner is trained on the output.
    fn head(&self) -> Result<Option<Vec<f64>>> {
        Ok(None)
    }

    /// The rows as it would rebuild them for other groups, if it can.
    fn reconstruct(&self, _batch: &Batch, _groups: &Tensor) -> Result<Option<Tensor>> {
        Ok(None)
    }

    fn arrows(&self) -> Option<Arrows> {
        None
    }
}

/// A step's gradients, in the plane that they span, with the adversary's along the first axis.
#[derive(Clone, Copy, Debug, Serialize, Tsify)]
pub struct Arrows {
    pub adversary: [f64; 2],
    pub prediction: [f64; 2],
    pub combined: [f64; 2],
}

/// A penalty's weight: the parameter if it is given, or else the strength's share of the recommended one.
pub fn penalty_weight(task: &Task, given: Option<f64>, recommended: f64) -> f64 {
    given.unwrap_or(task.strength() * recommended)
}
