//! The interface of a method for images.

use super::data::Digits;
use crate::error::Result;
use crate::mitigate::neural::training::Losses;
use crate::stats::SeededRng;
use candle_core::Tensor;

pub const HIDDEN_DIM: usize = 64;

/// Each is made from λ, the weight of its penalty, and a learning rate.
pub trait ImageModel {
    /// Trains on one batch. `progress` runs from 0 to 1.
    fn step(&mut self, digits: &Digits, progress: f64, rng: &mut SeededRng) -> Result<Losses>;

    /// The images that a classifier is given in place of these. `colours` is one-hot; only a contrastive example
    /// depends on it.
    fn output(&self, images: &Tensor, colours: &Tensor) -> Result<Tensor>;

    /// What that leaves out.
    fn removed(&self, images: &Tensor, colours: &Tensor) -> Result<Tensor> {
        Ok((images - self.output(images, colours)?)?)
    }
}
