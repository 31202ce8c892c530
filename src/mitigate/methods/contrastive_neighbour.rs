//! Contrastive examples in which a row's twin is the nearest row of another group.

use super::{Metadata, Method, OutputKind, Predictor, Result, Stage, Task, TrainingLog};
use crate::mitigate::contrastive::{Neighbours, learn_doubled, other_groups};

pub struct ContrastiveNeighbour;

impl Method for ContrastiveNeighbour {
    fn metadata(&self) -> Metadata {
        Metadata {
            id: "contrastive-neighbour",
            name: "Nearest twins",
            stage: Stage::Represent,
            product: OutputKind::Twin,
            learner: true,
            distance: true,
            ..Metadata::default()
        }
    }

    fn train(&self, task: &Task, log: &mut TrainingLog) -> Result<Box<dyn Predictor>> {
        let data = task.data;
        let mut rng = task.rng();
        let neighbours = Neighbours::new(data, &task.options.distance_metric(&data.rows.features), &mut rng);
        let groups = other_groups(&data.group, &data.present_groups(), &mut rng);
        let nearest =
            groups.iter().enumerate().map(|(row, &group)| neighbours.nearest(&data.rows, row, group));
        let twins = data.rows.select(&nearest.collect::<Vec<_>>());
        Ok(Box::new(learn_doubled(task, &twins, &groups, task.strength(), log)))
    }
}
