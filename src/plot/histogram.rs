//! Counts values into even bins, telling apart those that reach a cutoff.

use crate::stats::extent;
use serde::Serialize;
use tsify::Tsify;

#[derive(Debug, Serialize, Tsify)]
pub struct Histogram {
    pub edges: Vec<f64>,
    /// In each bin, the values under the cutoff.
    pub below: Vec<u32>,
    /// In each bin, the values at or above it.
    pub reaching: Vec<u32>,
}

impl Histogram {
    /// The bins span `range`, or else the values. Each holds its upper edge, as a level of 0.05 holds p = 0.05.
    pub fn new(
        values: impl Iterator<Item = f64> + Clone,
        bins: usize,
        range: Option<(f64, f64)>,
        cutoff: f64,
    ) -> Self {
        let (low, high) = range.unwrap_or_else(|| extent(values.clone()));
        let (low, high) = match high - low {
            span if span > 1e-9 * high.abs().max(1e-6) => (low, high),
            _ if low.is_finite() => (low - 0.5 * low.abs().max(1.0), low + 0.5 * low.abs().max(1.0)),
            _ => (0.0, 1.0),
        };
        let width = (high - low) / bins as f64;
        let edges = (0..=bins).map(|edge| low + edge as f64 * width).collect();
        let mut histogram = Self { edges, below: vec![0; bins], reaching: vec![0; bins] };
        for value in values {
            let bin = (((value - low) / width - 1e-9) as usize).min(bins - 1);
            (if value >= cutoff { &mut histogram.reaching } else { &mut histogram.below })[bin] += 1;
        }
        histogram
    }
}
