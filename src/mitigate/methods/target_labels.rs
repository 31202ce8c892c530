//! Learns a hidden label that has the same rate t in every group, of which the recorded label is a noisy copy
//! (Kehrenberg, Chen and Quadrianto 2020).

use super::{Metadata, Predictor, Result, Stage, Task, TrainingLog, parameters};
use crate::mitigate::method::GroupCells;
use crate::models::{Lbfgs, NoisyLabel};
use crate::stats::checked_div;
use std::ops::RangeInclusive;

parameters! {
    target: Option<f64> = None, TARGETS;
}

pub const TARGETS: RangeInclusive<f64> = 0.01..=0.99;

/// Each training row's label, under the fewest flips that turn the target rate into its group's base rate.
pub fn noisy_labels(task: &Task, target: Option<f64>, log: &mut TrainingLog) -> Vec<NoisyLabel> {
    let data = task.data;
    let sizes = task.data.sizes();
    let rates: Vec<Option<f64>> =
        sizes.iter().map(|[negatives, positives]| checked_div(*positives, negatives + positives)).collect();
    let mean = rates.iter().flatten().sum::<f64>() / rates.iter().flatten().count() as f64;
    let mut by_cell = Vec::new();
    for ((name, before), rate) in data.names.iter().zip(sizes).zip(rates) {
        let rate = rate.unwrap_or(mean);
        let target = target.unwrap_or(rate + task.strength() * (mean - rate));
        let given_positive = if rate < target { rate / target } else { 1.0 };
        let given_negative = if rate > target { (rate - target) / (1.0 - target) } else { 0.0 };
        by_cell.extend([
            NoisyLabel { given_positive: 1.0 - given_positive, given_negative: 1.0 - given_negative },
            NoisyLabel { given_positive, given_negative },
        ]);
        let after = [1.0 - target, target].map(|part| part * (before[0] + before[1]));
        log.mechanism.cells.push(GroupCells { name: name.clone(), before, after });
    }
    (0..data.count()).map(|row| by_cell[data.cell(row)]).collect()
}

pub fn metadata() -> Metadata {
    let base = Metadata::new("target-labels", "Target labels", Stage::During);
    Metadata { parameters: Parameters::declared(), ..base }
}

pub fn train(task: &Task, log: &mut TrainingLog) -> Result<Box<dyn Predictor>> {
    let parameters = Parameters::of(task);
    let model = Lbfgs::on(&task.data.rows).minimise(&noisy_labels(task, parameters.target, log));
    Ok(Box::new(log.record_fit(model)))
}
