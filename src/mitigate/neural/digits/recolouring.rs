//! Contrastive examples by recolouring (Sharmanska, Hendricks, Darrell and Quadrianto 2020). For each wanted colour the
//! generator learns one matrix, which it applies to every pixel, so it can change a tint but not a shape.

use super::data::{CLASSES, Digits, IMAGE, PIXELS, random_colours};
use super::model::{HIDDEN_DIM, ImageModel, Settings};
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
    pub fn new(settings: &Settings, rng: &mut SeededRng) -> Result<Self> {
        let generator = Mlp::new(&[CLASSES, 9], rng)?;
        Ok(Self {
            adam: Adam::adversarial(generator.weights(), settings.rate)?,
            discriminator: Discriminator::new(IMAGE, HIDDEN_DIM, CLASSES, settings.rate, rng)?,
            lambda: settings.lambda,
            generator,
        })
    }
}

impl ImageModel for Recolouring {
    fn step(&mut self, digits: &Digits, progress: f64, rng: &mut SeededRng) -> Result<Losses> {
        let (images, colours) = digits.draw_representative(rng)?;
        let wanted = one_hot(&random_colours(rng), CLASSES)?;
        let twins = self.output(&images, &wanted)?;
        let discriminator_loss = self.discriminator.learn(&images, &colours, &twins, progress)?;
        let generator_loss = self.discriminator.generator_loss(&twins, &wanted)?;
        let cycle_loss = absolute_distance(&self.output(&twins, &colours)?, &images)?;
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
