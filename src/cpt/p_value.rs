//! From the permutations' statistics to a p-value.

use crate::stats::{Estimate, mean, sort_indexed};
use serde::Serialize;
use statrs::function::beta::inv_beta_reg;
use tsify::Tsify;

#[derive(Clone, Copy, Debug, Serialize, Tsify)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

/// Where the observed statistic stands among the permutations.
#[derive(Clone, Copy, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Significance {
    /// Permutations at or above the observed statistic, ties within rounding included.
    pub exceed: usize,
    /// (exceed + 1)/(permutations + 1): the observed data count as one more permutation.
    pub p: f64,
    /// exceed/permutations, as much of the literature reports it. It can be 0, which no p-value should be.
    pub classic_p: f64,
    /// Where p would converge with unlimited permutations: the 95% Clopper–Pearson interval.
    pub p_interval: Interval,
}

impl Significance {
    /// Counts the permutations that reach `cutoff`.
    pub fn of(cutoff: f64, null: &[f64]) -> Self {
        let exceed = null.iter().filter(|&&statistic| statistic >= cutoff).count();
        let hits = exceed as f64;
        let count = null.len() as f64;
        let lower = |hits: f64| if hits == 0.0 { 0.0 } else { inv_beta_reg(hits, count - hits + 1.0, 0.025) };
        Self {
            exceed,
            p: (hits + 1.0) / (count + 1.0),
            classic_p: hits / count,
            p_interval: Interval { low: lower(hits), high: 1.0 - lower(count - hits) },
        }
    }
}

/// The mean of the permutations, and the range that holds the middle 95% of them.
pub fn null_range(null: &[f64]) -> Estimate {
    let sorted = sort_indexed(null.iter().copied());
    let at = |prob: f64| sorted[(prob * (null.len() - 1) as f64).round() as usize].0;
    Estimate { value: mean(null), low: at(0.025), high: at(0.975) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::near;

    #[test]
    fn the_interval_on_p_matches_statsmodels() {
        for (exceed, copies, low, high) in [
            (0, 1000, 0.0, 0.003_682_08),
            (7, 199, 0.014_257_39, 0.071_129_98),
            (500, 1000, 0.468_549_17, 0.531_450_83),
            (300_000, 1_000_000, 0.299_101_91, 0.300_899_25),
            (3, 1_000_000, 6.186_7e-7, 8.767_25e-6),
            (1000, 1000, 0.996_317_92, 1.0),
        ] {
            let null: Vec<f64> = (0..copies).map(|copy| if copy < exceed { 1.0 } else { 0.0 }).collect();
            let interval = Significance::of(0.5, &null).p_interval;
            near(interval.low, low, 1e-7);
            near(interval.high, high, 1e-7);
        }
    }
}
