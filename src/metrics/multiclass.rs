//! Each class against the rest, for a table with more than two.

use super::rows_by_group::Grouped;
use super::{Gap, Rate};
use crate::stats::{Estimate, Labels};
use serde::Serialize;
use tsify::Tsify;

/// Beyond this many classes, only the positive one is reported.
const MAX_REPORTED_CLASSES: usize = 30;

#[derive(Clone, Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct ClassRates {
    pub label: String,
    /// Selection rate: how often this class is predicted.
    pub selection: Option<Estimate>,
    /// Recall: how often it is predicted where it is the outcome.
    pub tpr: Option<Estimate>,
    /// Precision: how often it is right where it is predicted.
    pub ppv: Option<Estimate>,
    /// This group minus the reference.
    pub gaps: ClassGaps,
}

#[derive(Clone, Copy, Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct ClassGaps {
    pub selection: Option<Gap>,
    pub tpr: Option<Gap>,
    pub ppv: Option<Gap>,
}

impl Grouped {
    /// For each group, if more than two classes are predicted. The outcome and the prediction share their codes.
    pub fn class_rates(&self) -> Option<Vec<Vec<ClassRates>>> {
        const RATES: [Rate; 3] = [Rate::Selection, Rate::Tpr, Rate::Ppv];
        let Self { sample, members, design, reference, .. } = self;
        let prediction = sample
            .prediction
            .labels()
            .filter(|labels| (3..=MAX_REPORTED_CLASSES).contains(&labels.names.len()))?;
        let outcome = self.outcome_classes();
        let mut groups = vec![Vec::new(); members.len()];
        for (label, class) in prediction.names.iter().zip(0..) {
            let has_class = |labels: &Labels, row: u32| labels.codes[row as usize] == class;
            let cell =
                |row| (outcome.is_some_and(|outcome| has_class(outcome, row)), has_class(prediction, row));
            let counts: Vec<_> =
                members.iter().map(|rows| design.counts_of(rows, &cell, [outcome.is_some(), true])).collect();
            for (group, own) in counts.iter().enumerate() {
                let [selection, tpr, ppv] =
                    RATES.map(|rate| own.gap(&counts[*reference], rate, group == *reference));
                let gaps = ClassGaps { selection, tpr, ppv };
                let [selection, tpr, ppv] = RATES.map(|rate| own.estimate(rate));
                groups[group].push(ClassRates { label: label.clone(), selection, tpr, ppv, gaps });
            }
        }
        Some(groups)
    }
}
