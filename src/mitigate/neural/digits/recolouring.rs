//! Contrastive examples by recolouring (Sharmanska, Hendricks, Darrell and Quadrianto 2020). For each target colour the
//! generator learns one matrix, which it applies to every pixel, so it can change a tint but not a shape.

use super::data::{CLASSES, Digits, IMAGE, PIXELS, random_colours};
use super::model_trait::{HIDDEN_DIM, ImageModel};
use crate::error::Result;
use crate::mitigate::neural::discriminator::Discriminator;
use crate::mitigate::neural::layers::{Mlp, one_hot};
use crate::mitigate::neural::losses::absolute_distance;
use crate::mitigate::neural::training::{Adam, Losses};
use crate::stats::SeededRng;
use candle_core::Tensor;

pub struct Recolouring {
    generator: Mlp,
    discriminator: Discriminator,
    lambda: f64,
    adam: Adam,
}

impl Recolouring {
    pub fn new(lambda: f64, learning_rate: f64, rng: &mut SeededRng) -> Result<Self> {
        let generator = Mlp::new(&[CLASSES, 9], rng)?;
        Ok(Self {
            adam: Adam::adversarial(generator.weights(), learning_rate)?,
            discriminator: Discriminator::new([IMAGE, HIDDEN_DIM, CLASSES], learning_rate, rng)?,
            lambda,
            generator,
        })
    }
}

impl ImageModel for Recolouring {
    fn step(&mut self, digits: &Digits, progress: f64, rng: &mut SeededRng) -> Result<Losses> {
        let (images, colours) = digits.draw_representative(rng)?;
        let target_colours = one_hot(&random_colours(rng), CLASSES)?;
        let contrastives = self.output(&images, &target_colours)?;
        let discriminator_loss = self.discriminator.learn(&images, &colours, &contrastives, progress)?;
        let generator_loss = self.discriminator.generator_loss(&contrastives, &target_colours)?;
        let cycle_loss = absolute_distance(&self.output(&contrastives, &colours)?, &images)?;
        let distance = (cycle_loss * self.lambda)?;
        self.adam.step(&(&generator_loss + &distance)?.backward()?, progress)?;
        Ok(vec![
            ("Generator", generator_loss),
            ("Discriminator", discriminator_loss),
            ("Cycle consistency", distance),
        ])
    }

    fn output(&self, images: &Tensor, colours: &Tensor) -> Result<Tensor> {
        let count = images.dim(0)?;
        let matrices = self.generator.forward(colours)?.reshape((count, 3, 3))?;
        Ok((images + matrices.matmul(&images.reshape((count, 3, PIXELS))?)?.reshape((count, IMAGE))?)?)
    }
}
