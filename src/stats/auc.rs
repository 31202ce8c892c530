//! Sorted scores with cumulative counts, and the area under their ROC curve.

use super::{checked_div, sort_indexed};
use serde::{Deserialize, Serialize};

/// One group's distinct scores, from the highest down.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupScores {
    /// The distinct scores, from the highest down.
    pub scores: Vec<f64>,
    /// `positives[k]` people with a positive outcome have one of the `k` highest scores.
    positives: Vec<f64>,
    negatives: Vec<f64>,
}

impl GroupScores {
    /// From each row's score, outcome and weight.
    pub fn new(rows: &[(f64, bool, f64)]) -> Self {
        let mut group = Self { scores: Vec::new(), positives: vec![0.0], negatives: vec![0.0] };
        let mut positives = 0.0;
        let mut negatives = 0.0;
        for tied in sort_indexed(rows.iter().map(|row| row.0)).chunk_by(|a, b| a.0 == b.0).rev() {
            for &(_, at) in tied {
                let (_, outcome, weight) = rows[at as usize];
                *(if outcome { &mut positives } else { &mut negatives }) += weight;
            }
            group.scores.push(tied[0].0);
            group.positives.push(positives);
            group.negatives.push(negatives);
        }
        group
    }

    /// Each score with its people of positive and of negative outcome.
    pub fn levels(&self) -> impl Iterator<Item = (f64, f64, f64)> {
        let step = |sums: &[f64], at: usize| sums[at + 1] - sums[at];
        (0..self.scores.len())
            .map(move |at| (self.scores[at], step(&self.positives, at), step(&self.negatives, at)))
    }

    /// The area under the ROC curve: the probability that a positive outranks a negative, a tie counting half.
    #[inline(never)]
    pub fn auc(&self) -> Option<f64> {
        let above = |(at, (_, positives, negatives)): (usize, (f64, f64, f64))| {
            negatives * (self.positives[at] + positives / 2.0)
        };
        let [positives, negatives] = self.top(self.scores.len());
        checked_div(self.levels().enumerate().map(above).sum(), positives * negatives)
    }

    /// The people with a positive and with a negative outcome who have one of the `k` highest scores.
    pub fn top(&self, k: usize) -> [f64; 2] {
        [self.positives[k], self.negatives[k]]
    }
}

/// The area under the ROC curve, for unweighted rows. `None` unless both classes occur.
pub fn auc(scores: &[f64], labels: impl Iterator<Item = bool>) -> Option<f64> {
    let rows: Vec<_> = scores.iter().zip(labels).map(|(&score, label)| (score, label, 1.0)).collect();
    GroupScores::new(&rows).auc()
}
