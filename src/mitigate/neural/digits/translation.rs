//! Translation in the data domain (Quadrianto, Sharmanska and Thomas 2019), by a network that sees one pixel at a time.
//! HSIC is measured on the representative set, since in training colour and digit cannot be told apart. The paper's
//! reward for the residual is left out: with it, the colour can still be read from the translation.

use super::data::{CLASSES, Digits, IMAGE, PIXELS};
use super::model_trait::ImageModel;
use crate::error::Result;
use crate::mitigate::neural::hsic_mmd::debiased_hsic;
use crate::mitigate::neural::layers::Mlp;
use crate::mitigate::neural::losses::{cross_entropy, squared_distance};
use crate::mitigate::neural::training::{Adam, Losses};
use crate::stats::SeededRng;
use candle_core::Tensor;

const GAMMA: f64 = 0.1;
const DISTANCE_WEIGHT: f64 = 0.1;

pub struct Translation {
    network: Mlp,
    classifier: Mlp,
    lambda: f64,
    adam: Adam,
}

impl Translation {
    pub fn new(lambda: f64, learning_rate: f64, rng: &mut SeededRng) -> Result<Self> {
        let network = Mlp::new(&[3, 8, 3], rng)?;
        let classifier = Mlp::new(&[IMAGE, CLASSES], rng)?;
        let adam = Adam::new([network.weights(), classifier.weights()].concat(), learning_rate)?;
        Ok(Self { network, classifier, lambda, adam })
    }

    fn translate(&self, images: &Tensor) -> Result<Tensor> {
        let count = images.dim(0)?;
        let pixels = images.reshape((count, 3, PIXELS))?.t()?.reshape((count * PIXELS, 3))?;
        let shifts =
            self.network.forward(&pixels)?.reshape((count, PIXELS, 3))?.t()?.reshape((count, IMAGE))?;
        Ok((images + shifts)?)
    }
}

impl ImageModel for Translation {
    fn step(&mut self, digits: &Digits, progress: f64, rng: &mut SeededRng) -> Result<Losses> {
        let (labelled, labels) = digits.training.draw(rng)?;
        let digit = cross_entropy(&self.classifier.forward(&self.translate(&labelled)?)?, &labels)?;
        let (images, colours) = digits.draw_representative(rng)?;
        let translated = self.translate(&images)?;
        let distance = (squared_distance(&translated, &images)? * DISTANCE_WEIGHT)?;
        let dependence = (debiased_hsic(&translated, &colours, GAMMA)? * self.lambda)?;
        self.adam.step(&((&digit + &distance)? + &dependence)?.backward()?, progress)?;
        Ok(vec![("Digit", digit), ("Distance", distance), ("HSIC", dependence)])
    }

    fn output(&self, images: &Tensor, _colours: &Tensor) -> Result<Tensor> {
        self.translate(images)
    }
}
