//! Null-sampling with a conditional VAE (Kehrenberg, Bartlett, Thomas and Quadrianto 2020). The decoder is told the
//! colour, as z_b, so the representation z_u need not hold it. With z_b zeroed it draws the digit in no colour.

use super::data::{CLASSES, Digits, IMAGE};
use super::model_trait::{HIDDEN_DIM, ImageModel};
use crate::error::Result;
use crate::mitigate::neural::adversary::Adversary;
use crate::mitigate::neural::layers::{Gaussian, Mlp, concat_columns};
use crate::mitigate::neural::losses::squared_distance;
use crate::mitigate::neural::training::{Adam, Losses};
use crate::stats::SeededRng;
use candle_core::Tensor;

const LATENT_DIM: usize = 12;
const KL_WEIGHT: f64 = 0.1;

pub struct Vae {
    encoder: Mlp,
    decoder: Mlp,
    adversary: Adversary,
    adam: Adam,
}

impl Vae {
    pub fn new(lambda: f64, learning_rate: f64, rng: &mut SeededRng) -> Result<Self> {
        let encoder = Mlp::new(&[IMAGE, HIDDEN_DIM, 2 * LATENT_DIM], rng)?;
        let decoder = Mlp::new(&[LATENT_DIM + CLASSES, HIDDEN_DIM, IMAGE], rng)?;
        let adam = Adam::adversarial([encoder.weights(), decoder.weights()].concat(), learning_rate)?;
        let network = Mlp::new(&[LATENT_DIM, HIDDEN_DIM, CLASSES], rng)?;
        Ok(Self { adversary: Adversary::new(network, lambda, learning_rate)?, encoder, decoder, adam })
    }

    fn encode(&self, images: &Tensor) -> Result<Gaussian> {
        Ok(Gaussian::new(&self.encoder.forward(images)?)?)
    }

    fn decode(&self, unbiased: &Tensor, biased: &Tensor) -> Result<Tensor> {
        Ok(self.decoder.forward(&concat_columns(unbiased, biased)?)?)
    }
}

/// z_b. It is centred, so that zero stands for the mean of the colours, which the decoder has been trained around.
fn biased(colours: &Tensor) -> Result<Tensor> {
    Ok((colours - 1.0 / CLASSES as f64)?)
}

impl ImageModel for Vae {
    fn step(&mut self, digits: &Digits, progress: f64, rng: &mut SeededRng) -> Result<Losses> {
        let (images, colours) = digits.draw_representative(rng)?;
        let posterior = self.encode(&images)?;
        let code = posterior.sample(rng)?;
        let reconstruction = squared_distance(&self.decode(&code, &biased(&colours)?)?, &images)?;
        let negative_elbo = (reconstruction + (posterior.kl_from_standard()? * KL_WEIGHT)?)?;
        let adversary_loss =
            self.adversary.step((&code, None), &colours, (&negative_elbo, &mut self.adam), progress)?;
        Ok(vec![("Reconstruction + KL", negative_elbo), ("Adversary", adversary_loss)])
    }

    fn output(&self, images: &Tensor, colours: &Tensor) -> Result<Tensor> {
        self.decode(&self.encode(images)?.mean, &colours.zeros_like()?)
    }

    fn removed(&self, images: &Tensor, colours: &Tensor) -> Result<Tensor> {
        self.decode(&self.encode(images)?.mean.zeros_like()?, &biased(colours)?)
    }
}
