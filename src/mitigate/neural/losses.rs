//! Losses, each averaged over the rows of a batch.

use candle_core::{Result, Tensor};
use candle_nn::ops::log_softmax;

/// Sums within a row, and averages over the rows.
pub fn batch_mean(terms: &Tensor) -> Result<Tensor> {
    terms.sum_all()? / terms.dim(0)? as f64
}

/// `classes` is one-hot.
pub fn cross_entropy(logits: &Tensor, classes: &Tensor) -> Result<Tensor> {
    batch_mean(&(log_softmax(logits, 1)? * classes)?)?.neg()
}

pub fn squared_distance(first: &Tensor, second: &Tensor) -> Result<Tensor> {
    batch_mean(&(first - second)?.sqr()?)
}

pub fn absolute_distance(first: &Tensor, second: &Tensor) -> Result<Tensor> {
    batch_mean(&(first - second)?.abs()?)
}
