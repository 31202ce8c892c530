//! Gradient-boosted trees (Friedman 2001), grown leaf by leaf on histograms (Ke and others 2017).
//!
//! The default settings are those of scikit-learn's `HistGradientBoostingClassifier`, so that results can be compared.
//! There is no early stopping, so training is deterministic.

mod bins;
mod grower;
mod shapley;

use super::{FeatureMatrix, Progress};
use crate::stats::{Scale, logit, sigmoid};
use bins::{BinSet, Binned, Binning};
use grower::{GradientSums, Grower};

/// Some of a tree's leaves, one bit for each from left to right.
pub type Leaves = u64;

/// Bounds the Newton step on the log odds, where the loss is almost flat.
const MAX_LOG_ODDS_STEP: f64 = 10.0;
const ROWS_PER_REPORT: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub struct TreeSettings {
    pub rounds: usize,
    /// At most the bits of `Leaves`.
    pub leaves: usize,
    pub depth: usize,
    pub min_leaf_rows: u32,
    pub learning_rate: f64,
}

impl TreeSettings {
    pub const DEFAULT: Self =
        Self { rounds: 100, leaves: 31, depth: usize::MAX, min_leaf_rows: 20, learning_rate: 0.1 };
}

/// What is learnt: labels by the log loss, or amounts by the squared error.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    Labels(&'a [bool]),
    Amounts(&'a [f64]),
}

#[derive(Clone, Debug)]
pub struct Trees {
    pub is_regression: bool,
    binnings: Vec<Binning>,
    initial_score: f64,
    trees: Vec<Tree>,
}

#[derive(Clone, Debug)]
struct Tree {
    /// Each comes after those above it.
    splits: Vec<Split>,
    /// Their values, from left to right.
    leaves: Vec<f64>,
    /// The training rows in each.
    sizes: Vec<u32>,
}

#[derive(Clone, Debug)]
struct Split {
    feature: usize,
    goes_left: BinSet,
    /// Those on its left, and those on its right.
    sides: [Leaves; 2],
}

impl Split {
    /// All leaves but those on the side that a bin does not go to.
    fn allows(&self, bin: u8) -> Leaves {
        !self.sides[usize::from(self.goes_left.has(bin))]
    }
}

impl Trees {
    pub fn fit(
        rows: &FeatureMatrix,
        target: Target,
        weights: Option<&[f64]>,
        settings: TreeSettings,
        progress: Progress,
    ) -> Self {
        let count = rows.row_count();
        let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
        let binnings: Vec<Binning> =
            (0..rows.features.len()).map(|feature| Binning::of(rows, feature)).collect();
        let binned = Binned::new(&binnings, rows);
        let members: Vec<u32> = (0..count as u32).filter(|&row| weight(row as usize) > 0.0).collect();
        // For labels, each row has odds in place of a score, so that a round takes one exponential for each leaf, and
        // none for each row.
        let (initial_score, initial_state) = match target {
            Target::Labels(labels) => {
                let total: f64 = (0..count).map(weight).sum();
                let positive: f64 = (0..count).filter(|&row| labels[row]).map(weight).sum();
                let score = logit((positive / total).clamp(1e-12, 1.0 - 1e-12));
                (score, sigmoid(score) / sigmoid(-score))
            }
            Target::Amounts(amounts) => [Scale::weighted(amounts, weight).mean; 2].into(),
        };
        let mut states = vec![initial_state; count];
        let mut gradients = vec![GradientSums::ZERO; count];
        let mut grower = Grower::new(&binnings, &binned, members, settings);
        let mut trees = Vec::with_capacity(settings.rounds);
        for round in 0..settings.rounds {
            progress(round as f64 / settings.rounds as f64);
            let terms = gradients.iter_mut().zip(&states).enumerate();
            trees.push(match target {
                Target::Labels(labels) => {
                    for (row, (gradient, &odds)) in terms {
                        let complement = 1.0 / (1.0 + odds);
                        let prob = odds * complement;
                        let error = if labels[row] { -complement } else { prob };
                        *gradient =
                            GradientSums::of_row(weight(row) * error, weight(row) * prob * complement);
                    }
                    grower.grow(&gradients, MAX_LOG_ODDS_STEP, &mut |rows, step| {
                        let factor = libm::exp(step);
                        for &row in rows {
                            states[row as usize] = (states[row as usize] * factor).clamp(1e-100, 1e100);
                        }
                    })
                }
                Target::Amounts(amounts) => {
                    for (row, (gradient, &prediction)) in terms {
                        *gradient =
                            GradientSums::of_row(weight(row) * (prediction - amounts[row]), weight(row));
                    }
                    grower.grow(&gradients, f64::MAX, &mut |rows, step| {
                        rows.iter().for_each(|&row| states[row as usize] += step)
                    })
                }
            });
        }
        Self { is_regression: matches!(target, Target::Amounts(_)), binnings, initial_score, trees }
    }

    /// Log odds, or predictions. No tree is walked: a row's leaf is the one that none of its bins rules out (Lucchese
    /// and others 2015), which takes no branch.
    pub fn scores(&self, rows: &FeatureMatrix) -> Vec<f64> {
        let binned = Binned::new(&self.binnings, rows);
        let allowed = self.allowed_leaves(&binned, rows.row_count());
        let mut open = self.all_leaves();
        let score = |row: usize| {
            open.fill(Leaves::MAX);
            for (by_bin, &bin) in allowed.iter().zip(binned.row(row)) {
                open.iter_mut().zip(&by_bin[bin as usize]).for_each(|(open, allowed)| *open &= allowed);
            }
            self.score(open.iter().copied())
        };
        (0..rows.row_count()).map(score).collect()
    }

    /// The scores after each of some shuffles: a feature, and for each row the one whose value it gets there. The other
    /// features are read once for all the shuffles. The rows have just the features of training.
    pub fn shuffled_scores(
        &self,
        rows: &FeatureMatrix,
        shuffles: &[(usize, Vec<u32>)],
        progress: Progress,
    ) -> Vec<Vec<f64>> {
        let binned = Binned::new(&self.binnings, rows);
        let allowed = self.allowed_leaves(&binned, rows.row_count());
        let allowed_for = |feature: usize, row: usize| &allowed[feature][binned.at(row, feature) as usize];
        let mut scores = vec![Vec::with_capacity(rows.row_count()); shuffles.len()];
        // The leaves that no feature rules out, and those that at most one does.
        let (mut open, mut nearly_open) = (self.all_leaves(), self.all_leaves());
        for row in 0..rows.row_count() {
            if row % ROWS_PER_REPORT == 0 {
                progress(row as f64 / rows.row_count() as f64);
            }
            open.fill(Leaves::MAX);
            nearly_open.fill(Leaves::MAX);
            for feature in 0..allowed.len() {
                for ((open, nearly), own) in
                    open.iter_mut().zip(&mut nearly_open).zip(allowed_for(feature, row))
                {
                    *nearly &= *open | own;
                    *open &= own;
                }
            }
            for ((feature, sources), scores) in shuffles.iter().zip(&mut scores) {
                let changes =
                    allowed_for(*feature, row).iter().zip(allowed_for(*feature, sources[row] as usize));
                let leaves = open.iter().zip(&nearly_open).zip(changes);
                scores.push(
                    self.score(leaves.map(|((open, nearly), (old, new))| (open | (nearly & !old)) & new)),
                );
            }
        }
        scores
    }

    /// From the first leaf that is open in each tree.
    fn score(&self, open: impl Iterator<Item = Leaves>) -> f64 {
        let leaf = |(tree, open): (&Tree, Leaves)| tree.leaves[open.trailing_zeros() as usize];
        self.initial_score + self.trees.iter().zip(open).map(leaf).sum::<f64>()
    }

    /// By feature and bin, what `leaves_for` gives. It is empty for a bin that none of the rows has.
    fn allowed_leaves(&self, binned: &Binned, rows: usize) -> Vec<Vec<Vec<Leaves>>> {
        let mut allowed: Vec<_> =
            self.binnings.iter().map(|binning| vec![Vec::new(); binning.count()]).collect();
        for row in 0..rows {
            for (by_bin, &bin) in allowed.iter_mut().zip(binned.row(row)) {
                by_bin[bin as usize].resize(self.trees.len(), Leaves::MAX);
            }
        }
        for (at, tree) in self.trees.iter().enumerate() {
            for split in &tree.splits {
                for (bin, open) in
                    allowed[split.feature].iter_mut().enumerate().filter(|(_, open)| !open.is_empty())
                {
                    open[at] &= split.allows(bin as u8);
                }
            }
        }
        allowed
    }

    /// For each tree.
    pub fn all_leaves(&self) -> Vec<Leaves> {
        self.trees.iter().map(|tree| Leaves::MAX >> (Leaves::BITS as usize - tree.leaves.len())).collect()
    }

    /// The bin of a feature's entry. Entries in one bin always get the same score.
    pub fn bin(&self, feature: usize, entry: (u16, f64)) -> u8 {
        self.binnings[feature].bin(entry)
    }

    /// For each tree, the leaves that one feature's bin does not rule out.
    pub fn leaves_for(&self, feature: usize, bin: u8) -> Vec<Leaves> {
        let of_tree = |tree: &Tree| {
            let own = tree.splits.iter().filter(|split| split.feature == feature);
            own.fold(Leaves::MAX, |open, split| open & split.allows(bin))
        };
        self.trees.iter().map(of_tree).collect()
    }

    /// The most that `sign` times the score can be, with some leaves open in each tree.
    pub fn upper_bound(&self, open: &[Leaves], sign: f64) -> f64 {
        let mut total = sign * self.initial_score;
        for (tree, &(mut open)) in self.trees.iter().zip(open) {
            let mut best = f64::NEG_INFINITY;
            while open != 0 {
                best = best.max(sign * tree.leaves[open.trailing_zeros() as usize]);
                open &= open - 1;
            }
            total += best;
        }
        total
    }
}
