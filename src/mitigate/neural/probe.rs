//! A probe: a new classifier that evaluates a representation. The adversary cannot, since the encoder was trained
//! against it.

use super::layers::{Mlp, one_hot};
use super::losses::cross_entropy;
use super::training::{Adam, Training};
use crate::error::Result;
use crate::stats::{Purpose, stream};
use candle_core::{Device, Tensor};
use rand::RngExt;

const HIDDEN_DIM: usize = 32;
const BATCH_SIZE: usize = 64;
const LEARNING_RATE: f64 = 0.01;

pub struct Probe {
    network: Mlp,
    mean: Tensor,
    std_dev: Tensor,
}

impl Probe {
    /// Learns labels from 0 to `classes` − 1. The same inputs and seed give the same probe.
    pub fn fit(inputs: &Tensor, labels: &[u32], classes: usize, steps: usize, seed: u64) -> Result<Self> {
        let mut rng = stream(seed, Purpose::Probe, 0);
        // Inputs are centred and rescaled, so that a representation cannot hide the group by shrinking. One scale
        // serves all columns, since a column that hardly varies in training would otherwise dominate the rest when it
        // does.
        let mean = inputs.detach().mean_keepdim(0)?;
        let std_dev = (inputs.detach().broadcast_sub(&mean)?.sqr()?.mean_all()?.sqrt()? + 1e-6)?;
        let network = Mlp::new(&[inputs.dim(1)?, HIDDEN_DIM, classes], &mut rng)?;
        let probe = Self { network, mean, std_dev };
        let inputs = probe.standardise(inputs)?;
        let targets = one_hot(labels, classes)?;
        let mut adam = Adam::new(probe.network.weights(), LEARNING_RATE)?;
        Training::new(steps, rng).advance(100, |progress, rng| {
            let rows = (0..BATCH_SIZE).map(|_| rng.random_range(0..labels.len() as u32));
            let rows = Tensor::from_iter(rows, &Device::Cpu)?;
            let logits = probe.network.forward(&inputs.index_select(&rows, 0)?)?;
            adam.step(&cross_entropy(&logits, &targets.index_select(&rows, 0)?)?.backward()?, progress)?;
            Ok(Vec::new())
        })?;
        Ok(probe)
    }

    fn standardise(&self, inputs: &Tensor) -> Result<Tensor> {
        Ok(inputs.detach().broadcast_sub(&self.mean)?.broadcast_div(&self.std_dev)?)
    }

    /// Each row's log probability of each class.
    pub fn log_probs(&self, inputs: &Tensor) -> Result<Tensor> {
        Ok(candle_nn::ops::log_softmax(&self.network.forward(&self.standardise(inputs)?)?, 1)?)
    }
}
