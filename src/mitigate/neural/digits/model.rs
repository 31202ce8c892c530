//! The interface of a method for images, and the adversary of the two null-samplers.

use super::data::{CLASSES, Digits};
use crate::error::Result;
use crate::mitigate::neural::gradients::reverse_gradient;
use crate::mitigate::neural::layers::Mlp;
use crate::mitigate::neural::losses::cross_entropy;
use crate::mitigate::neural::training::{Adam, Losses, ramp};
use crate::stats::SeededRng;
use candle_core::Tensor;

pub const HIDDEN_DIM: usize = 64;

pub struct Settings {
    /// The weight of the method's penalty.
    pub lambda: f64,
    pub rate: f64,
}

pub trait ImageModel {
    /// Trains on one batch. `progress` runs from 0 to 1.
    fn step(&mut self, digits: &Digits, progress: f64, rng: &mut SeededRng) -> Result<Losses>;

    /// The images that a classifier is given in place of these. `colours` is one-hot; only a twin is made from it.
    fn output(&self, images: &Tensor, colours: &Tensor) -> Result<Tensor>;

    /// What that leaves out.
    fn removed(&self, images: &Tensor, colours: &Tensor) -> Result<Tensor> {
        Ok((images - self.output(images, colours)?)?)
    }
}

/// Learns the colour from a representation, and trains the encoder to hide it.
pub struct Adversary {
    network: Mlp,
    lambda: f64,
    adam: Adam,
}

impl Adversary {
    pub fn new(width: usize, settings: &Settings, rng: &mut SeededRng) -> Result<Self> {
        let network = Mlp::new(&[width, HIDDEN_DIM, CLASSES], rng)?;
        Ok(Self {
            adam: Adam::adversarial(network.weights(), settings.rate)?,
            lambda: settings.lambda,
            network,
        })
    }

    /// One step for itself, and one for the encoder on its own loss plus the reversed one. Returns the adversary's loss.
    pub fn step(
        &mut self,
        code: &Tensor,
        colours: &Tensor,
        (encoder_loss, encoder_adam): (&Tensor, &mut Adam),
        progress: f64,
    ) -> Result<Tensor> {
        let reversed = reverse_gradient(code, self.lambda * ramp(progress))?;
        let loss = cross_entropy(&self.network.forward(&reversed)?, colours)?;
        let gradients = (encoder_loss + &loss)?.backward()?;
        encoder_adam.step(&gradients, progress)?;
        self.adam.step(&gradients, progress)?;
        Ok(loss)
    }
}
