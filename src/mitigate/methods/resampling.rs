//! Draws n·P(group)·P(outcome) rows from each cell, for learners that take no weights (Kamiran and Calders 2012).

use super::reweighing::balanced_cells;
use super::{Metadata, Predictor, Result, Stage, Task, TrainingLog};
use rand::seq::SliceRandom;

pub fn metadata() -> Metadata {
    Metadata { learner: true, ..Metadata::new("resampling", "Resampling", Stage::Before) }
}

pub fn train(task: &Task, log: &mut TrainingLog) -> Result<Box<dyn Predictor>> {
    let data = task.data;
    let mut cells = balanced_cells(task);
    let mut rng = task.rng();
    let mut members = vec![Vec::new(); 2 * cells.len()];
    (0..data.count()).for_each(|row| members[data.cell(row)].push(row));
    // A row drawn twice is the same to the learner as a row of weight 2.
    let mut repeats = vec![0.0; data.count()];
    for (cell, rows) in members.iter_mut().enumerate().filter(|(_, rows)| !rows.is_empty()) {
        let sample_size = &mut cells[cell / 2].after[cell % 2];
        *sample_size = sample_size.round().max(1.0);
        rows.shuffle(&mut rng);
        // No row is drawn again until all have been, which adds the least noise.
        rows.iter().cycle().take(*sample_size as usize).for_each(|&row| repeats[row] += 1.0);
    }
    log.mechanism.cells = cells;
    let model = task.learn(&data.rows, Some(&repeats), log);
    log.weights = Some(repeats);
    Ok(Box::new(model))
}
