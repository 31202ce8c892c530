//! A score that predicts the cost of care, used as if it measured illness. The patients are synthetic; the mechanism is
//! the one that Obermeyer, Powers, Vogeli and Mullainathan (2019) found.

use crate::stats::{bisect, linspace, normal_sf};
use serde::Serialize;
use tsify::Tsify;

/// A patient's expected number of chronic conditions is log-normal, and alike in both groups.
const MEDIAN_CONDITIONS: f64 = 2.0;
const LOG_STD_DEV: f64 = 0.6;
/// Dollars a year, for a patient who gets all the care that they need.
const COST_OF_CONDITION: f64 = 3000.0;

/// The means among patients with one score: for the underserved group, then the other.
#[derive(Debug, Serialize, Tsify)]
pub struct Patients {
    /// The share of all patients with a lower score.
    pub rank: f64,
    pub cost: [f64; 2],
    pub conditions: [f64; 2],
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ProxyLabel {
    pub by_score: Vec<Patients>,
    pub at_threshold: Patients,
    /// The underserved group's share of those who are picked. It is half of all patients.
    pub share_of_places: f64,
}

impl ProxyLabel {
    /// One group gets a `shortfall` less care for the same illness. The score is a patient's expected label, which is
    /// cost or else illness, and the share `picked` with the highest scores get a place.
    pub fn new(shortfall: f64, picked: f64, label_is_cost: bool) -> Self {
        let care = [1.0 - shortfall, 1.0];
        let recorded = if label_is_cost { care } else { [1.0; 2] };
        // Each group's log illness at a score, in standard deviations.
        let illness = |score: f64| recorded.map(|part| score - libm::log(part) / LOG_STD_DEV);
        let above = |score: f64| illness(score).map(normal_sf);
        let score_at =
            |rank: f64| bisect(-10.0, 10.0, |score| above(score).iter().sum::<f64>() / 2.0 > 1.0 - rank).0;
        let patients = |rank: f64| {
            let conditions =
                illness(score_at(rank)).map(|by| MEDIAN_CONDITIONS * libm::exp(LOG_STD_DEV * by));
            let cost = [0, 1].map(|group| COST_OF_CONDITION * care[group] * conditions[group]);
            Patients { rank, cost, conditions }
        };
        let [underserved, other] = above(score_at(1.0 - picked));
        Self {
            by_score: linspace(0.02, 0.98, 24).map(patients).collect(),
            at_threshold: patients(1.0 - picked),
            share_of_places: underserved / (underserved + other),
        }
    }
}
