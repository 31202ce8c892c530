//! Flips, all at once, each training label that fewer than a share τ of its k nearest neighbours have. This treats
//! similar people similarly; it need not close a gap between groups.

use super::{Metadata, Predictor, Result, Stage, Task, TrainingLog, parameters};

/// Neighbours are searched among this many rows, so that the time is linear in the table's size.
const MAX_CANDIDATES: usize = 2_000;

parameters! {
    k: usize = 15, 1..=200;
    tau: Option<f64> = None, 0..=1;
}

pub fn metadata() -> Metadata {
    let base = Metadata::new("neighbour-flip", "Label flipping", Stage::Before);
    Metadata { learner: true, distance: true, parameters: Parameters::declared(), ..base }
}

pub fn train(task: &Task, log: &mut TrainingLog) -> Result<Box<dyn Predictor>> {
    let parameters = Parameters::of(task);
    let rows = &task.data.rows;
    let outcome = &task.data.outcome;
    let tau = parameters.tau.unwrap_or(0.3 * task.strength());
    let candidates = task
        .options
        .distance_metric(&rows.features)
        .index(rows, task.data.sample(MAX_CANDIDATES, &mut task.rng()));
    let is_outvoted = |&row: &usize| {
        let neighbours = candidates.nearest(rows, row, parameters.k);
        let agreeing =
            neighbours.iter().filter(|(other, _)| outcome[*other as usize] == outcome[row]).count();
        (agreeing as f64 / neighbours.len() as f64) < tau
    };
    let mut labels = outcome.clone();
    for row in (0..labels.len()).filter(|row| tau > 0.0 && is_outvoted(row)) {
        labels[row] = !labels[row];
        log.mechanism.flipped.push(row as u32);
    }
    Ok(Box::new(task.learn_labels(rows, &labels, None, log)))
}
