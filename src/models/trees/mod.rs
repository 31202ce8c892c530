//! Gradient-boosted trees (Friedman 2001), grown leaf by leaf on histograms (Ke and others 2017).
//!
//! The settings are the defaults of scikit-learn's `HistGradientBoostingClassifier`, so that results can be compared.
//! There is no early stopping, so training is deterministic.

mod bins;
mod grower;

use super::{FeatureMatrix, Progress};
use crate::stats::{logit, sigmoid};
use bins::{BinSet, Binned, Binning};
use grower::{GradientSums, Grower};

const ROUNDS: usize = 100;
/// A tree's leaves are the bits of one word.
const MAX_LEAVES: usize = 31;

#[derive(Clone, Debug)]
pub struct Trees {
    binnings: Vec<Binning>,
    initial_score: f64,
    trees: Vec<Tree>,
}

/// Leaves are numbered from left to right.
#[derive(Clone, Debug)]
struct Tree {
    splits: Vec<Split>,
    leaves: [f64; MAX_LEAVES + 1],
}

#[derive(Clone, Debug)]
struct Split {
    feature: usize,
    goes_left: BinSet,
    /// A bit for each leaf on its left.
    left_leaves: u32,
}

impl Trees {
    pub fn fit(rows: &FeatureMatrix, labels: &[bool], weights: Option<&[f64]>, progress: Progress) -> Self {
        let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
        let binnings: Vec<Binning> =
            (0..rows.features.len()).map(|feature| Binning::of(rows, feature)).collect();
        let binned = Binned::new(&binnings, rows);
        let members: Vec<u32> = (0..labels.len() as u32).filter(|&row| weight(row as usize) > 0.0).collect();
        let total: f64 = (0..labels.len()).map(weight).sum();
        let positive: f64 = (0..labels.len()).filter(|&row| labels[row]).map(weight).sum();
        let initial_score = logit((positive / total).clamp(1e-12, 1.0 - 1e-12));

        // Odds in place of scores, so that a round takes one exponential for each leaf, and none for each row.
        let mut odds = vec![sigmoid(initial_score) / sigmoid(-initial_score); labels.len()];
        let mut gradients = vec![GradientSums::ZERO; labels.len()];
        let mut grower = Grower::new(&binnings, &binned, members);
        let mut trees = Vec::with_capacity(ROUNDS);
        for round in 0..ROUNDS {
            progress(round as f64 / ROUNDS as f64);
            for (row, (gradient, &odds)) in gradients.iter_mut().zip(&odds).enumerate() {
                let complement = 1.0 / (1.0 + odds);
                let prob = odds * complement;
                let error = if labels[row] { -complement } else { prob };
                *gradient = GradientSums::of_row(weight(row) * error, weight(row) * prob * complement);
            }
            trees.push(grower.grow(&gradients, |rows, step| {
                let factor = libm::exp(step);
                rows.iter()
                    .for_each(|&row| odds[row as usize] = (odds[row as usize] * factor).clamp(1e-100, 1e100));
            }));
        }
        Self { binnings, initial_score, trees }
    }

    /// Log odds. No tree is walked: a row's leaf is the leftmost that none of its bins rules out (Lucchese and others
    /// 2015), which takes no branch.
    pub fn scores(&self, rows: &FeatureMatrix) -> Vec<f64> {
        let mut allowed: Vec<Vec<[u32; ROUNDS]>> =
            self.binnings.iter().map(|binning| vec![[u32::MAX; ROUNDS]; binning.count()]).collect();
        for (at, tree) in self.trees.iter().enumerate() {
            for Split { feature, goes_left, left_leaves } in &tree.splits {
                let right =
                    allowed[*feature].iter_mut().enumerate().filter(|(bin, _)| !goes_left.has(*bin as u8));
                right.for_each(|(_, leaves)| leaves[at] &= !left_leaves);
            }
        }
        let binned = Binned::new(&self.binnings, rows);
        let score = |row: usize| {
            let mut open = [u32::MAX; ROUNDS];
            for (by_bin, &bin) in allowed.iter().zip(binned.row(row)) {
                open.iter_mut().zip(&by_bin[bin as usize]).for_each(|(open, allowed)| *open &= allowed);
            }
            let leaf = |(tree, open): (&Tree, u32)| tree.leaves[open.trailing_zeros() as usize & MAX_LEAVES];
            self.initial_score + self.trees.iter().zip(open).map(leaf).sum::<f64>()
        };
        (0..rows.row_count()).map(score).collect()
    }
}
