//! What the scores look like in each group: their distribution, ROC curve and calibration.

use super::sorted_scores::ScoredRows;
use super::{Rate, Rates, Scores};
use crate::stats::{Estimate, GroupScores, Proportion, linspace};
use crate::table::Direction;
use serde::Serialize;
use tsify::Tsify;

const HISTOGRAM_BINS: usize = 25;
const CALIBRATION_BINS: usize = 10;
/// Thresholds at which the rates are traced, for each bin of the histogram.
const THRESHOLDS_PER_BIN: usize = 4;
/// An ROC curve keeps a point each time that it has moved this far.
const ROC_RESOLUTION: f64 = 0.004;

#[derive(Debug, Serialize, Tsify)]
pub struct CalibrationBin {
    /// The mean score in the bin.
    pub score: f64,
    pub n: f64,
    /// The share with a positive outcome.
    pub rate: Estimate,
}

#[derive(Debug, Serialize, Tsify)]
pub struct GroupCurves {
    pub name: String,
    /// The share of the group in each bin.
    pub shares: Vec<f64>,
    /// The ROC curve; empty unless the group has both outcomes.
    pub fpr: Vec<f64>,
    pub tpr: Vec<f64>,
    /// The area under it; NaN if there is none.
    pub auc: f64,
    /// At each of the curves' thresholds; NaN where a rate's denominator is 0.
    pub rates: Rates<Vec<f64>>,
    pub calibration: Vec<CalibrationBin>,
}

/// Each group's scores, ready to plot.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Curves {
    /// The edges of the bins.
    pub edges: Vec<f64>,
    /// The distance between thresholds worth telling apart.
    pub step: f64,
    /// Those at which the rates are given.
    pub thresholds: Vec<f64>,
    /// Whether every score lies from 0 to 1.
    pub are_chances: bool,
    /// Which end of a score means the positive label.
    pub direction: Direction,
    /// In the order of the scores.
    pub groups: Vec<GroupCurves>,
}

struct Bins {
    low: f64,
    width: f64,
    count: usize,
    /// Whether each holds one whole number.
    are_whole: bool,
    direction: Direction,
}

impl Bins {
    /// One bin for each whole number where scores are few of those, else `count` even bins.
    fn over(scores: &Scores, count: usize) -> Self {
        let (low, high) = scores.extent();
        let direction = scores.direction;
        let whole = scores.groups.iter().flat_map(|group| &group.scores).all(|score| score.fract() == 0.0);
        if whole && high - low < HISTOGRAM_BINS as f64 {
            return Self {
                low: low - 0.5,
                width: 1.0,
                count: (high - low) as usize + 1,
                are_whole: true,
                direction,
            };
        }
        let (low, high) = match scores.are_chances() && high - low > 0.3 {
            true => (0.0, 1.0),
            false if high > low => (low, high),
            false => (low - 0.5, low + 0.5),
        };
        Self { low, width: (high - low) / count as f64, count, are_whole: false, direction }
    }

    fn of(&self, score: f64) -> usize {
        (((score - self.low) / self.width + 1e-9) as usize).min(self.count - 1)
    }

    /// Each whole number, or else a fine grid.
    fn thresholds(&self) -> Vec<f64> {
        if self.are_whole {
            // From the one that selects everyone to the one that selects no one, or the other way.
            let first = self.low + 0.5 * self.direction.sign();
            return (0..=self.count).map(|bin| first + bin as f64).collect();
        }
        linspace(self.low, self.low + self.width * self.count as f64, THRESHOLDS_PER_BIN * self.count)
            .collect()
    }

    /// One group's calibration.
    fn calibrate(&self, rows: &ScoredRows, group: usize) -> Vec<CalibrationBin> {
        let mut bins = vec![Vec::new(); self.count];
        rows.members[group].iter().for_each(|&row| bins[self.of(rows.scores[row as usize])].push(row));
        bins.iter().filter(|own| !own.is_empty()).map(|own| rows.calibration(own)).collect()
    }

    /// Each bin's people, positives and sum of scores.
    fn fill(&self, group: &GroupScores) -> Vec<[f64; 3]> {
        let mut bins = vec![[0.0; 3]; self.count];
        for (signed, positives, negatives) in group.levels() {
            let score = self.direction.sign() * signed;
            let bin = &mut bins[self.of(score)];
            let people = positives + negatives;
            *bin = [bin[0] + people, bin[1] + positives, bin[2] + people * score];
        }
        bins
    }
}

impl ScoredRows {
    /// Of one or more rows, with an interval at their effective size.
    pub(super) fn calibration(&self, rows: &[u32]) -> CalibrationBin {
        let Self { design, scores, outcomes, .. } = self;
        CalibrationBin {
            score: design.average(rows, &|row| scores[row as usize]).effective().value,
            n: rows.iter().map(|&row| design.people[row as usize]).sum(),
            rate: design
                .average(rows, &|row| outcomes[row as usize].into())
                .effective()
                .proportion()
                .estimate(),
        }
    }
}

impl Curves {
    /// Traces the curves.
    pub fn of(scores: &Scores) -> Self {
        let fine = Bins::over(scores, HISTOGRAM_BINS);
        let coarse = Bins::over(scores, CALIBRATION_BINS);
        let thresholds = fine.thresholds();
        let curves = |(at, (group, name)): (usize, (&GroupScores, &String))| {
            let calibrate = |[n, positives, sum]: [f64; 3]| {
                let rate = Proportion::new(positives, n).filter(|_| scores.has_outcome)?.estimate();
                Some(CalibrationBin { score: sum / n, n, rate })
            };
            let (fpr, tpr) = roc(group);
            let shares = fine.fill(group).iter().map(|bin| bin[0] / group.table(0).total()).collect();
            let calibration = match &scores.rows {
                Some(rows) if scores.has_outcome => coarse.calibrate(rows, at),
                _ => coarse.fill(group).into_iter().filter_map(calibrate).collect(),
            };
            let table_at = |&threshold: &f64| Some(group.table_at(scores.direction.sign() * threshold));
            let rates = scores.rates_of(&thresholds.iter().map(table_at).collect::<Vec<_>>());
            let auc = group.auc().unwrap_or(f64::NAN);
            GroupCurves { name: name.clone(), shares, fpr, tpr, auc, rates, calibration }
        };
        let span = fine.width * fine.count as f64;
        Self {
            edges: (0..=fine.count).map(|edge| fine.low + edge as f64 * fine.width).collect(),
            step: if fine.width == 1.0 { 1.0 } else { 10f64.powf((span / 500.0).log10().floor()) },
            are_chances: scores.are_chances(),
            direction: scores.direction,
            groups: scores.groups.iter().zip(&scores.names).enumerate().map(curves).collect(),
            thresholds,
        }
    }
}

fn roc(group: &GroupScores) -> (Vec<f64>, Vec<f64>) {
    let point = |depth: usize| group.table(depth).rate(Rate::Fpr).zip(group.table(depth).rate(Rate::Tpr));
    let mut travelled = f64::NEG_INFINITY;
    let is_far_enough = |&(fpr, tpr): &(f64, f64)| {
        let keep = fpr + tpr >= (travelled + ROC_RESOLUTION).min(2.0);
        if keep {
            travelled = fpr + tpr;
        }
        keep
    };
    (0..=group.scores.len()).filter_map(point).filter(is_far_enough).unzip()
}
