//! Two ways in which data mislead a model that is as accurate as it can be.

use super::binormal::{Binormal, Densities, shown_values};
use crate::metrics::Rate;
use crate::stats::{linspace, sigmoid};
use serde::Serialize;
use tsify::Tsify;

/// Bias amplification: a skew in the data is larger in the predictions (Zhao and others 2017).
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Amplification {
    /// The feature among the pictures.
    pub densities: Densities,
    pub threshold: f64,
    /// The share of pictures that the model calls positive.
    pub predicted: f64,
    /// The shares of positives and of negatives that it gets wrong.
    pub positives_missed: f64,
    pub negatives_missed: f64,
    /// `predicted` for every share.
    pub shares: Vec<f64>,
    pub curve: Vec<f64>,
}

impl Amplification {
    /// A `share` of the pictures are positive. A `balanced` model was trained on as many of each.
    pub fn new(share: f64, d_prime: f64, balanced: bool) -> Self {
        let threshold =
            |base_rate: f64| if balanced { 0.0 } else { Binormal { d_prime, base_rate }.threshold(0.5) };
        let table = |base_rate: f64| Binormal { d_prime, base_rate }.table(threshold(base_rate));
        let rate = |base_rate: f64, rate: Rate| table(base_rate).rate(rate).unwrap_or(0.0);
        let shares = linspace(0.0, 1.0, 200);
        Self {
            densities: Binormal { d_prime, base_rate: share }.densities(),
            threshold: threshold(share),
            predicted: rate(share, Rate::Selection),
            positives_missed: 1.0 - rate(share, Rate::Tpr),
            negatives_missed: rate(share, Rate::Fpr),
            curve: shares.clone().map(|share| rate(share, Rate::Selection)).collect(),
            shares: shares.collect(),
        }
    }
}

/// Label bias: two groups are alike, but some of one's successes were recorded as failures.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct WrongLabels {
    pub at: Vec<f64>,
    /// The probability of success at each value of the feature, and the probability that one is recorded for the
    /// mislabelled group.
    pub truth: Vec<f64>,
    pub recorded: Vec<f64>,
    /// For the mislabelled group, then the other.
    pub thresholds: [f64; 2],
    pub tpr: [f64; 2],
    /// The model's accuracy, by the records and in truth.
    pub recorded_accuracy: f64,
    pub true_accuracy: f64,
}

impl WrongLabels {
    pub fn new(flip_rate: f64, d_prime: f64, mislabelled_share: f64) -> Self {
        let model = Binormal { d_prime, base_rate: 0.5 };
        let thresholds = [model.threshold(0.5 / (1.0 - flip_rate)), model.threshold(0.5)];
        let [mislabelled, other] = thresholds.map(|threshold| model.table(threshold));
        let overall = |in_mislabelled: f64| {
            mislabelled_share * in_mislabelled + (1.0 - mislabelled_share) * (other.tp + other.tn)
        };
        let prob = |at: f64| sigmoid(d_prime * at);
        Self {
            at: shown_values().collect(),
            truth: shown_values().map(prob).collect(),
            recorded: shown_values().map(|at| (1.0 - flip_rate) * prob(at)).collect(),
            thresholds,
            tpr: [mislabelled, other].map(|table| table.rate(Rate::Tpr).unwrap_or(0.0)),
            recorded_accuracy: overall(
                (1.0 - flip_rate) * mislabelled.tp + mislabelled.tn + flip_rate * mislabelled.fn_,
            ),
            true_accuracy: overall(mislabelled.tp + mislabelled.tn),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::Confusion;
    use crate::testing::{near, seeded};
    use rand::RngExt;
    use rand_distr::StandardNormal;

    #[test]
    fn a_skew_of_two_thirds_is_amplified_and_an_even_split_is_not() {
        near(Amplification::new(2.0 / 3.0, 1.0, false).predicted, 0.7813, 5e-5);
        near(Amplification::new(0.5, 1.0, false).predicted, 0.5, 1e-12);
        near(Amplification::new(0.6, 0.0, false).predicted, 1.0, 1e-12);
        let balanced = Amplification::new(0.8, 1.0, true);
        near(balanced.positives_missed, balanced.negatives_missed, 1e-12);
    }

    #[test]
    fn wrong_labels_agree_with_a_simulation() {
        let flip_rate = 0.3;
        let d_prime = 2.0;
        let rng = &mut seeded(1);
        let mut truth = Confusion::default();
        let mut records = Confusion::default();
        for _ in 0..200_000 {
            let succeeds: bool = rng.random();
            let feature = rng.sample::<f64, _>(StandardNormal) + if succeeds { 1.0 } else { -1.0 };
            let selected = (1.0 - flip_rate) / (1.0 + (-d_prime * feature).exp()) >= 0.5;
            truth.add(succeeds, selected, 1.0);
            records.add(succeeds && !rng.random_bool(flip_rate), selected, 1.0);
        }
        let model = WrongLabels::new(flip_rate, d_prime, 1.0);
        near(model.tpr[0], truth.rate(Rate::Tpr).unwrap(), 0.006);
        near(model.true_accuracy, truth.rate(Rate::Accuracy).unwrap(), 0.004);
        near(model.recorded_accuracy, records.rate(Rate::Accuracy).unwrap(), 0.004);
    }
}
