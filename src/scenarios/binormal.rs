//! The simplest classification problem: one feature is standard normal, centred at +d′/2 for positives and
//! −d′/2 for negatives.

use crate::metrics::Confusion;
use crate::stats::{linspace, logit, normal_pdf, normal_sf};
use serde::Serialize;
use tsify::Tsify;

/// Beyond this no one's feature lies, so it stands for "everyone" or "no one" as a threshold.
pub const EXTREME_VALUE: f64 = 40.0;
const MAX_SHOWN: f64 = 5.0;

#[derive(Clone, Copy)]
pub struct Binormal {
    /// How far apart the two classes are, in standard deviations.
    pub d_prime: f64,
    pub base_rate: f64,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Densities {
    pub at: Vec<f64>,
    /// Each is scaled by its class's share.
    pub positive: Vec<f64>,
    pub negative: Vec<f64>,
}

pub fn shown_values() -> impl Iterator<Item = f64> + Clone {
    linspace(-MAX_SHOWN, MAX_SHOWN, 100)
}

impl Binormal {
    /// The feature's value at which a person's probability of being positive is `prob`.
    pub fn threshold(&self, prob: f64) -> f64 {
        let log_odds = logit(prob.clamp(0.0, 1.0)) - logit(self.base_rate);
        let limit = EXTREME_VALUE + self.d_prime;
        if log_odds == 0.0 { 0.0 } else { (log_odds / self.d_prime).clamp(-limit, limit) }
    }

    /// In shares of the group.
    pub fn table(&self, threshold: f64) -> Confusion {
        let half = self.d_prime / 2.0;
        let positives = self.base_rate;
        let negatives = 1.0 - self.base_rate;
        Confusion {
            tp: positives * normal_sf(threshold - half),
            fn_: positives * normal_sf(half - threshold),
            fp: negatives * normal_sf(threshold + half),
            tn: negatives * normal_sf(-half - threshold),
        }
    }

    pub fn densities(&self) -> Densities {
        let curve =
            |prior: f64, centre: f64| shown_values().map(|at| prior * normal_pdf(at - centre)).collect();
        Densities {
            at: shown_values().collect(),
            positive: curve(self.base_rate, self.d_prime / 2.0),
            negative: curve(1.0 - self.base_rate, -self.d_prime / 2.0),
        }
    }
}
