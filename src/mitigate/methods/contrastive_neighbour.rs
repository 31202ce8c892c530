//! Contrastive examples in which a row's counterpart is the nearest row of another group.

use super::{Metadata, OutputKind, Predictor, Result, Stage, Task, TrainingLog};
use crate::mitigate::contrastive_examples::{Neighbours, learn_augmented, other_groups};

pub fn metadata() -> Metadata {
    let base = Metadata::new("contrastive-neighbour", "Contrastive neighbours", Stage::Represent);
    Metadata { product: OutputKind::Contrastive, learner: true, distance: true, ..base }
}

pub fn train(task: &Task, log: &mut TrainingLog) -> Result<Box<dyn Predictor>> {
    let data = task.data;
    let mut rng = task.rng();
    let neighbours = Neighbours::new(data, &task.options.distance_metric(&data.rows.features), &mut rng);
    let groups = other_groups(&data.group, &data.present_groups(), &mut rng);
    let contrastives = data.rows.select(&neighbours.nearest(&data.rows, &groups));
    Ok(Box::new(learn_augmented(task, &contrastives, &groups, task.strength(), log)))
}
