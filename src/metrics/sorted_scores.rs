//! Scores sorted once, so that any threshold's confusion matrix is a binary search away.

use super::survey_design::Design;
use super::{Comparison, Confusion, GroupCounts, Rate, Rates};
use crate::stats::{GroupScores, extent};
use crate::table::Direction;
use serde::{Deserialize, Serialize};

impl GroupScores {
    /// The confusion matrix when the `k` highest scores are selected.
    pub fn table(&self, k: usize) -> Confusion {
        let [tp, fp] = self.top(k);
        let [positives, negatives] = self.top(self.scores.len());
        Confusion { tp, fp, fn_: positives - tp, tn: negatives - fp }
    }

    /// The confusion matrix when scores from `threshold` up are selected.
    pub fn table_at(&self, threshold: f64) -> Confusion {
        self.table(self.scores.partition_point(|&score| score >= threshold))
    }

    /// The Brier score: the mean of (score − outcome)².
    pub fn brier(&self) -> f64 {
        let loss = |(score, positives, negatives): (f64, f64, f64)| {
            positives * (1.0 - score).powi(2) + negatives * score * score
        };
        self.levels().map(loss).sum::<f64>() / self.table(0).total()
    }
}

/// Every group's scores, for trying thresholds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scores {
    /// The groups' names.
    pub names: Vec<String>,
    /// In the same order, and multiplied by the direction's sign.
    pub groups: Vec<GroupScores>,
    /// Which end of a score means the positive label.
    pub direction: Direction,
    /// Whether the true outcomes are known.
    pub has_outcome: bool,
    /// The index of the group that others are compared with.
    pub reference: usize,
    /// Present with weights or clusters, whose intervals cannot be read from the sorted scores.
    pub rows: Option<ScoredRows>,
}

/// The rows behind some scores.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScoredRows {
    pub(super) design: Design,
    pub(super) members: Vec<Vec<u32>>,
    pub(super) groups: Vec<u32>,
    pub(super) scores: Vec<f64>,
    pub(super) outcomes: Vec<bool>,
}

impl Scores {
    /// The lowest and the highest score.
    pub fn extent(&self) -> (f64, f64) {
        let ends = self.groups.iter().flat_map(|group| [group.scores.first(), group.scores.last()]);
        extent(ends.flatten().map(|score| self.direction.sign() * score + 0.0))
    }

    /// Of everyone together.
    pub fn auc(&self) -> Option<f64> {
        self.pooled().auc()
    }

    pub(super) fn pooled(&self) -> GroupScores {
        let levels = self.groups.iter().flat_map(GroupScores::levels);
        let rows: Vec<_> = levels
            .flat_map(|(score, positives, negatives)| [(score, true, positives), (score, false, negatives)])
            .collect();
        GroupScores::new(&rows)
    }

    /// Each rate in each table, and NaN where it is unknown.
    pub(super) fn rates_of(&self, tables: &[Option<Confusion>]) -> Rates<Vec<f64>> {
        Rates::from_fn(|rate| {
            let value = |table: &Option<Confusion>| {
                (*table)?.rate(rate).filter(|_| self.has_outcome || rate == Rate::Selection)
            };
            tables.iter().map(|table| value(table).unwrap_or(f64::NAN)).collect()
        })
    }

    /// Whether every score lies from 0 to 1.
    pub fn are_chances(&self) -> bool {
        let (low, high) = self.extent();
        low >= 0.0 && high <= 1.0
    }

    /// The groups side by side, each cut at its own threshold.
    pub fn compare(&self, thresholds: &[f64]) -> Comparison {
        let sign = self.direction.sign();
        let mut comparison = match &self.rows {
            Some(ScoredRows { design, members, groups, scores, outcomes }) => {
                let cell = |row: u32| {
                    let row = row as usize;
                    (outcomes[row], sign * scores[row] >= sign * thresholds[groups[row] as usize])
                };
                let (counts, overall) = design.counts(members, &cell, [self.has_outcome, true]);
                Comparison::with_overall(&self.names, &counts, &overall, self.reference)
            }
            None => {
                let counts = |(group, &threshold): (&GroupScores, &f64)| {
                    GroupCounts::unweighted(group.table_at(sign * threshold), self.has_outcome)
                };
                let counts: Vec<GroupCounts> = self.groups.iter().zip(thresholds).map(counts).collect();
                Comparison::new(&self.names, &counts, self.reference)
            }
        };
        for (report, &threshold) in comparison.groups.iter_mut().zip(thresholds) {
            report.threshold = Some(threshold);
        }
        comparison
    }
}
