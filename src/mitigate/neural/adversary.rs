//! An adversary that learns the group from a representation, and trains the encoder to hide it by gradient reversal.

use super::gradients::reverse_gradient;
use super::layers::{Mlp, concat_columns};
use super::losses::cross_entropy;
use super::training::Adam;
use crate::error::Result;
use candle_core::Tensor;

pub struct Adversary {
    network: Mlp,
    lambda: f64,
    adam: Adam,
}

impl Adversary {
    pub fn new(network: Mlp, lambda: f64, learning_rate: f64) -> Result<Self> {
        Ok(Self { adam: Adam::adversarial(network.weights(), learning_rate)?, lambda, network })
    }

    /// One step for itself, and one for the encoder on its own loss plus the reversed one. Returns the adversary's loss.
    /// It also sees the `outcomes`, if they are given.
    pub fn step(
        &mut self,
        (code, outcomes): (&Tensor, Option<&Tensor>),
        groups: &Tensor,
        (encoder_loss, encoder_adam): (&Tensor, &mut Adam),
        progress: f64,
    ) -> Result<Tensor> {
        // λ rises over the first third of a run, so that the adversary learns something before it affects the encoder.
        let mut input = reverse_gradient(code, self.lambda * (3.0 * progress).min(1.0))?;
        if let Some(outcomes) = outcomes {
            input = concat_columns(&input, outcomes)?;
        }
        let loss = cross_entropy(&self.network.forward(&input)?, groups)?;
        let gradients = (encoder_loss + &loss)?.backward()?;
        encoder_adam.step(&gradients, progress)?;
        self.adam.step(&gradients, progress)?;
        Ok(loss)
    }
}
