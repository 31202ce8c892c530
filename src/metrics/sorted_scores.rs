//! Scores sorted once, so that any threshold's confusion matrix is a binary search away.

use super::places::PlaceLimit;
use super::survey_design::Design;
use super::{Comparison, Confusion, GroupCounts, Rate, Rates};
use crate::stats::{GroupScores, checked_div, extent};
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
    #[inline(never)]
    pub fn brier(&self) -> Option<f64> {
        let loss = |(score, positives, negatives): (f64, f64, f64)| {
            positives * (1.0 - score).powi(2) + negatives * score * score
        };
        checked_div(self.levels().map(loss).sum(), self.table(0).total())
    }
}

/// Every group's scores, for trying thresholds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scores {
    /// The groups' names.
    pub names: Vec<String>,
    /// In the same order, and multiplied by the direction's sign. These are of the people whose outcome is known, and
    /// empty if those cannot stand for their group.
    pub groups: Vec<GroupScores>,
    /// The same of all people, if some outcomes are unknown. Only their totals mean anything.
    pub(super) everyone: Option<Vec<GroupScores>>,
    /// Which end of a score means the positive label.
    pub direction: Direction,
    /// Whether the true outcomes are known.
    pub has_outcome: bool,
    /// The index of the group that others are compared with.
    pub reference: usize,
    /// The largest gap that does not matter.
    pub(super) tolerance: Option<f64>,
    /// What a rule has to give out, with `top`.
    pub(super) places: Option<PlaceLimit>,
    /// Present with weights, clusters or unknown outcomes, whose intervals cannot be read from the sorted scores.
    pub(super) rows: Option<ScoredRows>,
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
    /// For independent people whose outcomes are known, where a higher score is better.
    pub fn new(names: Vec<String>, groups: Vec<GroupScores>, reference: usize) -> Self {
        let direction = Direction::Higher;
        Self {
            names,
            groups,
            everyone: None,
            direction,
            has_outcome: true,
            reference,
            tolerance: None,
            places: None,
            rows: None,
        }
    }

    /// Each group's scores, whether or not the outcome is known.
    pub(super) fn everyone(&self) -> &[GroupScores] {
        self.everyone.as_ref().unwrap_or(&self.groups)
    }

    /// The lowest and the highest score.
    pub fn extent(&self) -> (f64, f64) {
        let ends = self.everyone().iter().flat_map(|group| [group.scores.first(), group.scores.last()]);
        extent(ends.flatten().map(|score| self.direction.sign() * score + 0.0))
    }

    /// Of everyone together.
    pub fn auc(&self) -> Option<f64> {
        self.pooled().auc().filter(|_| self.has_outcome)
    }

    pub(super) fn pooled(&self) -> GroupScores {
        pooled(&self.groups)
    }

    /// Everyone as one group, if there are several and each has outcomes that can stand for it.
    pub(super) fn together(&self) -> Option<Self> {
        (self.groups.len() > 1 && self.groups.iter().all(|group| !group.scores.is_empty())).then(|| Self {
            everyone: self.everyone.as_ref().map(|groups| vec![pooled(groups)]),
            direction: self.direction,
            has_outcome: self.has_outcome,
            rows: self
                .rows
                .as_ref()
                .map(|rows| ScoredRows { members: vec![rows.members.concat()], ..rows.clone() }),
            ..Self::new(vec!["Everyone".to_owned()], vec![self.pooled()], 0)
        })
    }

    /// A group's rates at some signed thresholds, and NaN where one is unknown.
    pub(super) fn rates_at(&self, group: usize, thresholds: &[Option<f64>]) -> Rates<Vec<f64>> {
        Rates::from_fn(|rate| {
            let scores = if rate == Rate::Selection { &self.everyone()[group] } else { &self.groups[group] };
            let value = |threshold: &Option<f64>| {
                scores
                    .table_at((*threshold)?)
                    .rate(rate)
                    .filter(|_| self.has_outcome || rate == Rate::Selection)
            };
            thresholds.iter().map(|threshold| value(threshold).unwrap_or(f64::NAN)).collect()
        })
    }

    /// Whether every score lies from 0 to 1.
    #[inline(never)]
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
        comparison.headline.judge(self.tolerance);
        comparison
    }
}

fn pooled(groups: &[GroupScores]) -> GroupScores {
    let levels = groups.iter().flat_map(GroupScores::levels);
    let rows = levels
        .flat_map(|(score, positives, negatives)| [(score, true, positives), (score, false, negatives)]);
    GroupScores::new(&Vec::from_iter(rows))
}
