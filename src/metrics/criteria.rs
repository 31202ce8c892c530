//! The four group criteria, each as the largest gap between any two groups.

use super::Rate;
use crate::stats::extent;
use serde::Serialize;
use tsify::Tsify;

/// Each is `null` when fewer than two groups have the rates that it needs.
#[derive(Clone, Copy, Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Criteria {
    /// Demographic parity difference: the highest selection rate minus the lowest.
    pub parity: Option<f64>,
    /// Equal opportunity difference: the highest TPR minus the lowest.
    pub opportunity: Option<f64>,
    /// Equalised odds difference: the larger of the TPR and FPR differences.
    pub odds: Option<f64>,
    /// Sufficiency (predictive value) difference: the larger of the PPV and NPV differences.
    pub sufficiency: Option<f64>,
}

impl Criteria {
    /// The largest gaps among the groups that have each rate.
    pub fn of<G>(groups: &[G], rate_of: impl Fn(&G, Rate) -> Option<f64>) -> Self {
        let gap = |rate: Rate| {
            let defined = || groups.iter().filter_map(|group| rate_of(group, rate));
            let (low, high) = extent(defined());
            (defined().count() > 1).then_some(high - low)
        };
        let larger = |first: Rate, second: Rate| Some(gap(first)?.max(gap(second)?));
        Self {
            parity: gap(Rate::Selection),
            opportunity: gap(Rate::Tpr),
            odds: larger(Rate::Tpr, Rate::Fpr),
            sufficiency: larger(Rate::Ppv, Rate::Npv),
        }
    }
}
