//! The classic sampler slowed down for teaching: the GAM, and single swaps with their odds.

use super::report::{FitCurve, curve_points};
use crate::stats::gam::{GaussianFit, Shape};
use crate::stats::{Purpose, extent, sigmoid, stream};
use rand::RngExt;
use serde::Serialize;
use tsify::Tsify;

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Proposal {
    pub first: usize,
    pub second: usize,
    /// How many times as likely the data are under the model after the swap as before it.
    pub odds: f64,
    /// The terms of the log odds: each row's log density with the other's value, then with its own.
    pub log_densities: [f64; 4],
    /// The acceptance probability.
    pub chance: f64,
    pub swapped: bool,
}

/// The classic method's model and a few of its swaps, for the lecture.
#[derive(Debug, Serialize, Tsify)]
pub struct Demonstration {
    /// The fitted mean of the permuted column.
    pub curve: FitCurve,
    /// The residuals' standard deviation.
    pub sigma: f64,
    /// The fit's effective degrees of freedom.
    pub edof: f64,
    /// In order; each starts from what those before it left.
    pub proposals: Vec<Proposal>,
}

impl Demonstration {
    /// Fits the model, and proposes some swaps.
    pub fn new(condition: &[f64], permuted: &[f64], proposals: usize, seed: u64) -> Self {
        let fit = GaussianFit::new(Shape::Spline, condition, permuted);
        let mut values = permuted.to_vec();
        let rng = &mut stream(seed, Purpose::Demonstration, 0);
        let log_density = |value: f64, given: f64| {
            let distance = (value - fit.mean(given)) / fit.sigma;
            -distance * distance / 2.0 - libm::log(fit.sigma * std::f64::consts::TAU.sqrt())
        };
        let propose = |_| {
            let rows = values.len() as u32;
            let first = rng.random_range(0..rows);
            let second = ((first + rng.random_range(1..rows)) % rows) as usize;
            let first = first as usize;
            let mean_gap = fit.mean(condition[first]) - fit.mean(condition[second]);
            let log_odds = (values[second] - values[first]) * mean_gap / (fit.sigma * fit.sigma);
            let log_densities = [(second, first), (first, second), (first, first), (second, second)]
                .map(|(from, to)| log_density(values[from], condition[to]));
            let prob = sigmoid(log_odds);
            let swapped = rng.random::<f64>() < prob;
            if swapped {
                values.swap(first, second);
            }
            Proposal { first, second, odds: libm::exp(log_odds), log_densities, chance: prob, swapped }
        };
        let proposals = (0..proposals).map(propose).collect();
        let at = curve_points(extent(condition.iter().copied()));
        let curve = FitCurve::normal(at.map(|at| (at, fit.mean(at), fit.sigma)));
        Self { curve, sigma: fit.sigma, edof: fit.edof, proposals }
    }
}
