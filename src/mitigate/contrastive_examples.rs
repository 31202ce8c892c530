//! Contrastive examples: each row gets a counterpart with another group and the same outcome, and a learner trains on
//! both (Sharmanska, Hendricks, Darrell and Quadrianto 2020).

use super::method::{GroupCells, Task, TrainingLog};
use crate::models::{Dataset, DistanceMetric, FeatureMatrix, Model, NeighbourIndex};
use crate::stats::{SeededRng, argmax};
use rand::seq::IndexedRandom;

/// Neighbours are searched among this many rows, so that the time is linear in the table's size.
const MAX_CANDIDATES: usize = 3_000;

/// For each of `groups`, another at random from those that have training rows. A lone group gets itself.
pub fn other_groups(groups: &[u32], present: &[u32], rng: &mut SeededRng) -> Vec<u32> {
    let other = |&own: &u32| {
        let others: Vec<u32> = present.iter().copied().filter(|&group| group != own).collect();
        others.choose(rng).copied().unwrap_or(present[0])
    };
    groups.iter().map(other).collect()
}

/// Finds a row's nearest training row in a given group.
pub struct Neighbours(Vec<NeighbourIndex>);

impl Neighbours {
    pub fn new(data: &Dataset, distance_metric: &DistanceMetric, rng: &mut SeededRng) -> Self {
        let shuffled = data.sample(usize::MAX, rng);
        let each = MAX_CANDIDATES / data.names.len();
        let pool = |group: u32| {
            let members = shuffled.iter().copied().filter(|&row| data.group[row as usize] == group);
            distance_metric.index(&data.rows, members.take(each).collect())
        };
        Self((0..data.names.len() as u32).map(pool).collect())
    }

    /// For each of `rows`, the nearest training row in its entry of `groups`.
    pub fn nearest(&self, rows: &FeatureMatrix, groups: &[u32]) -> Vec<u32> {
        let nearest = |(row, &group): (usize, &u32)| {
            let index = &self.0[group as usize];
            index.members
                [argmax(index.squared_distances(rows, row).iter().map(|&squared| -f64::from(squared)))]
        };
        groups.iter().enumerate().map(nearest).collect()
    }
}

/// The learner on the training rows and their `contrastives`, which belong to `groups` and each count for `weight`.
pub fn learn_augmented(
    task: &Task,
    contrastives: &FeatureMatrix,
    groups: &[u32],
    weight: f64,
    log: &mut TrainingLog,
) -> Model {
    let data = task.data;
    let mut after = data.sizes();
    for (&group, &outcome) in groups.iter().zip(&data.outcome) {
        after[group as usize][usize::from(outcome)] += weight;
    }
    let cells = data.names.iter().zip(data.sizes()).zip(after);
    log.mechanism.cells =
        cells.map(|((name, before), after)| GroupCells { name: name.clone(), before, after }).collect();

    let mut rows = data.rows.clone();
    rows.append(contrastives);
    let weights = [vec![1.0; data.count()], vec![weight; data.count()]].concat();
    task.learn_labels(&rows, &data.outcome.repeat(2), Some(&weights), log)
}
