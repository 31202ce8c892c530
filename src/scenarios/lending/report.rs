//! One round of lending, as results and as curves to draw.

use super::{Bank, Loans, MAX_SCORE, MIN_SCORE};
use serde::Serialize;
use tsify::Tsify;

/// A change in score that shows as 0.0 counts as none.
const NO_CHANGE: f64 = 0.05;
const BINS: usize = 22;

/// The change in a group's mean score, against no lending at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum ImpactRegion {
    ActiveHarm,
    Stagnation,
    Improvement,
}

/// The same, against lending for maximum profit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum RelativeImpact {
    RelativeHarm,
    RelativeImprovement,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct GroupImpact {
    pub name: String,
    /// Its share of all applicants.
    pub share: f64,
    pub selection: f64,
    pub tpr: f64,
    /// The lowest score that gets a loan, if anyone does.
    pub threshold: Option<f64>,
    /// Over the whole group, borrowers or not.
    pub mean_score_change: f64,
    pub region: ImpactRegion,
    pub relative: Option<RelativeImpact>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct DelayedImpact {
    pub groups: Vec<GroupImpact>,
    /// The bank's, per applicant, where a repaid loan earns 1.
    pub profit: f64,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct OutcomeCurve {
    pub selection: Vec<f64>,
    pub change: Vec<f64>,
    pub peak_selection: f64,
    pub peak_change: f64,
    /// The selection rate past which the mean score falls.
    pub harm_begins: Option<f64>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ScoreSpread {
    pub edges: Vec<f64>,
    pub shares: Vec<f64>,
    pub mean: f64,
}

impl Bank<'_> {
    pub fn impact(&self) -> DelayedImpact {
        let loans = self.lend(self.terms.policy);
        let groups = (0..2).map(|group| self.describe(group, loans[group])).collect();
        DelayedImpact { groups, profit: self.profit(&loans) }
    }

    /// What lending to a chosen share of one group would do, whatever the policy.
    pub fn impact_at(&self, group: usize, selection: f64) -> GroupImpact {
        self.describe(group, self.curves[group].reaching(|loans| loans.selection, selection))
    }

    fn describe(&self, group: usize, loans: Loans) -> GroupImpact {
        let advantage = loans.change - self.curves[group].best(|loans| loans.profit).change;
        GroupImpact {
            name: self.tables.0[group].name.clone(),
            share: self.shares[group],
            selection: loans.selection,
            tpr: loans.tpr,
            threshold: (loans.selection > 0.0).then_some(loans.threshold),
            mean_score_change: loans.change,
            region: match loans.change {
                change if change.abs() < NO_CHANGE => ImpactRegion::Stagnation,
                change if change < 0.0 => ImpactRegion::ActiveHarm,
                _ => ImpactRegion::Improvement,
            },
            relative: match advantage {
                advantage if advantage.abs() < NO_CHANGE => None,
                advantage if advantage < 0.0 => Some(RelativeImpact::RelativeHarm),
                _ => Some(RelativeImpact::RelativeImprovement),
            },
        }
    }

    pub fn outcome_curve(&self, group: usize) -> OutcomeCurve {
        let curve = &self.curves[group];
        let peak = curve.best(|loans| loans.change);
        OutcomeCurve {
            selection: curve.0.iter().map(|loans| loans.selection).collect(),
            change: curve.0.iter().map(|loans| loans.change).collect(),
            peak_selection: peak.selection,
            peak_change: peak.change,
            harm_begins: curve.harm_begins(),
        }
    }

    /// A histogram. Each row is spread up to the next score, since rows are too unevenly spaced to be binned whole.
    pub fn spread(&self, group: usize) -> ScoreSpread {
        let edge = |at: usize| MIN_SCORE + (MAX_SCORE - MIN_SCORE) * at as f64 / BINS as f64;
        let above = |at: usize| match at {
            BINS => 0.0,
            _ => self.curves[group].reaching(|loans| -loans.threshold, -edge(at)).selection,
        };
        ScoreSpread {
            edges: (0..=BINS).map(edge).collect(),
            shares: (0..BINS).map(|at| above(at) - above(at + 1)).collect(),
            mean: self.tables.0[group].rows.iter().map(|row| row.share * row.score).sum(),
        }
    }
}
