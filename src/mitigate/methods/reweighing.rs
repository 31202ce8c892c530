//! Weighs each row by P(group)·P(outcome)/P(group, outcome), so that the outcome no longer depends on the group
//! (Kamiran and Calders 2012).

use super::{Metadata, Predictor, Result, Stage, Task, TrainingLog};
use crate::mitigate::method::GroupCells;

/// What each cell should weigh in all. A group that lacks an outcome cannot be balanced, and stays as it is.
pub fn balanced_cells(task: &Task) -> Vec<GroupCells> {
    let sizes = task.data.sizes();
    let has_both_outcomes = |cells: &[f64; 2]| cells.iter().all(|&size| size > 0.0);
    let totals = [0, 1]
        .map(|at| sizes.iter().filter(|cells| has_both_outcomes(cells)).map(|cells| cells[at]).sum::<f64>());
    let balance = |(name, &before): (&String, &[f64; 2])| {
        let expected = |at: usize| (before[0] + before[1]) * totals[at] / (totals[0] + totals[1]);
        let moved = |at: usize| before[at] + task.strength() * (expected(at) - before[at]);
        GroupCells {
            name: name.clone(),
            before,
            after: if has_both_outcomes(&before) { [0, 1].map(moved) } else { before },
        }
    };
    task.data.names.iter().zip(&sizes).map(balance).collect()
}

pub fn metadata() -> Metadata {
    Metadata { learner: true, ..Metadata::new("reweighing", "Reweighing", Stage::Before) }
}

pub fn train(task: &Task, log: &mut TrainingLog) -> Result<Box<dyn Predictor>> {
    let data = task.data;
    let cells = balanced_cells(task);
    let weight = |cell: usize| cells[cell / 2].after[cell % 2] / cells[cell / 2].before[cell % 2];
    let weights: Vec<f64> = (0..data.count()).map(|row| weight(data.cell(row))).collect();
    log.mechanism.cells = cells;
    let model = task.learn(&data.rows, Some(&weights), log);
    log.weights = Some(weights);
    Ok(Box::new(model))
}
