//! How a method that rewrites rows has changed them, in the table's own units and labels.

use super::dense_layout::{Block, Layout};
use crate::models::{Dataset, Decoding, FeatureMatrix};
use serde::Serialize;
use tsify::Tsify;

/// A number counts as changed once it has moved by this many standard deviations.
const MIN_CHANGE: f64 = 0.25;

#[derive(Debug, Serialize, Tsify)]
#[serde(untagged)]
pub enum CellValue {
    Amount(f64),
    Label(String),
}

#[derive(Debug, Serialize, Tsify)]
pub struct ShownCell {
    value: CellValue,
    /// Whether it differs from the version that it is compared with.
    changed: bool,
}

/// One person: their own row, and then each version of it, feature by feature.
#[derive(Debug, Serialize, Tsify)]
pub struct ShownPerson {
    group: u32,
    outcome: bool,
    versions: Vec<Vec<ShownCell>>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct FeatureChanges {
    name: String,
    /// For each group, the share of its rows in which this feature changed.
    changed: Vec<f64>,
    /// Empty for a numeric feature.
    labels: Vec<String>,
    /// For each group, how many rows went from each label to each.
    moves: Vec<Vec<Vec<u32>>>,
}

/// The position of a row's label. One that training never saw has none.
fn label_of(block: &Block, (column, value): (u16, f64)) -> Option<usize> {
    (value == 1.0).then(|| column as usize - block.first)
}

fn differs(block: &Block, before: (u16, f64), after: (u16, f64)) -> bool {
    if block.is_categorical() { before != after } else { (before.1 - after.1).abs() > MIN_CHANGE }
}

/// Each of `versions` is a row compared with another.
pub fn person(layout: &Layout, data: &Dataset, versions: &[[&FeatureMatrix; 2]], row: usize) -> ShownPerson {
    let cell = |[version, before]: [&FeatureMatrix; 2], block: &Block| {
        let entry = version.entry(row, block.feature);
        let value = match &block.decoding {
            Decoding::Amount(scale) => CellValue::Amount(scale.restore(entry.1)),
            Decoding::Labels(labels) => {
                CellValue::Label(label_of(block, entry).map_or("(unseen)", |at| &labels[at]).into())
            }
        };
        ShownCell { value, changed: differs(block, before.entry(row, block.feature), entry) }
    };
    let cells = |version| layout.blocks.iter().map(|block| cell(version, block)).collect();
    ShownPerson {
        group: data.group[row],
        outcome: data.outcome[row],
        versions: [[&data.rows; 2]].into_iter().chain(versions.iter().copied()).map(cells).collect(),
    }
}

pub fn by_feature(layout: &Layout, data: &Dataset, after: &FeatureMatrix) -> Vec<FeatureChanges> {
    let sizes = data.sizes();
    let describe = |block: &Block| {
        let labels = if let Decoding::Labels(labels) = &block.decoding { labels.clone() } else { Vec::new() };
        let mut changed = vec![0.0; sizes.len()];
        let mut moves = vec![vec![vec![0; labels.len()]; labels.len()]; sizes.len()];
        for (row, group) in data.group.iter().map(|&group| group as usize).enumerate() {
            let [from, to] = [&data.rows, after].map(|rows| rows.entry(row, block.feature));
            changed[group] += f64::from(differs(block, from, to)) / (sizes[group][0] + sizes[group][1]);
            if block.is_categorical()
                && let (Some(from), Some(to)) = (label_of(block, from), label_of(block, to))
            {
                moves[group][from][to] += 1;
            }
        }
        FeatureChanges { name: block.name.clone(), changed, labels, moves }
    };
    layout.blocks.iter().map(describe).collect()
}
