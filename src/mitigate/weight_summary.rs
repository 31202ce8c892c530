//! A summary of the weights that a method gave the training rows, and what they do to each group's base rate.

use crate::models::Split;
use crate::stats::checked_div;
use serde::Serialize;
use tsify::Tsify;

/// What the training rows weigh.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Weights {
    /// The zero-based data rows that were trained on.
    pub training_rows: Vec<u32>,
    /// The weight of each.
    pub values: Vec<f64>,
    pub groups: Vec<GroupWeights>,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct GroupWeights {
    pub name: String,
    /// The mean weight of its rows with a positive outcome.
    pub positive: Option<f64>,
    pub negative: Option<f64>,
    pub base_rate: Option<f64>,
    pub weighted_base_rate: Option<f64>,
}

impl Weights {
    pub(super) fn of(values: Vec<f64>, split: &Split) -> Self {
        let data = &split.training;
        let sums = data.cell_sums(|row| values[row]);
        let group = |((name, sizes), &[no, yes]): ((&String, [f64; 2]), &[f64; 2])| GroupWeights {
            name: name.clone(),
            positive: checked_div(yes, sizes[1]),
            negative: checked_div(no, sizes[0]),
            base_rate: checked_div(sizes[1], sizes[0] + sizes[1]),
            weighted_base_rate: checked_div(yes, no + yes),
        };
        let groups = data.names.iter().zip(data.sizes()).zip(sums.as_chunks().0).map(group).collect();
        Self { training_rows: split.training_rows.clone(), values, groups }
    }
}
