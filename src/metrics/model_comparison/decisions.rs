//! Each model's decisions for the same people, and the paired differences between them.

use super::{AttributeReport, ComparedModel, GapDifference, ModelDifference};
use crate::error::{ErrorCode, Result, Warning};
use crate::metrics::gap::{LEVEL, mark_family};
use crate::metrics::rows_by_group::Grouped;
use crate::metrics::warnings::{reversal_warning, size_warnings};
use crate::metrics::{Comparison, Rate, Scores};
use crate::table::{Columns, Table};
use crate::wording::quoted;

/// With more models than this, each is compared with the first alone.
const MAX_PAIRED: usize = 10;

/// One model's decisions.
pub struct ModelDecisions {
    name: String,
    pub threshold: Option<f64>,
    auc: Option<f64>,
    is_selected: Vec<bool>,
}

/// The people, who are the same for every model.
pub struct SharedRows {
    pub attributes: Vec<Grouped>,
    outcome: Option<Vec<bool>>,
}

impl ModelDecisions {
    pub fn of(table: &Table, mut columns: Columns, warnings: &mut Vec<Warning>) -> Result<Self> {
        let mut grouped = Grouped::select(table, &columns, None)?;
        grouped.sample.set_positive(&columns, true)?;
        // Thresholds do not apply to a column of decisions.
        if grouped.sample.prediction.labels().is_some() {
            columns = Columns { threshold: None, top: None, direction: Default::default(), ..columns };
        }
        let name = grouped.sample.prediction.name.clone();
        let thresholds = grouped.sample.thresholds(&columns, true).map_err(|error| error.column(&name))?;
        let auc = grouped.scores(columns.direction).as_ref().and_then(Scores::auc);
        match &thresholds {
            Some(thresholds) => grouped.sample.decide(thresholds, columns.direction),
            None => grouped.sample.check_decisions(),
        }
        warnings.append(&mut grouped.sample.warnings);
        if let Some(warning) = reversal_warning([auc].into_iter()) {
            warnings.push(warning.adding(&format!("That is in column {}.", quoted(&name))).column(&name));
        }
        let is_selected = grouped.sample.prediction.iter().map(|code| code == 1.0).collect();
        Ok(Self { name, threshold: thresholds.map(|thresholds| thresholds[0]), auc, is_selected })
    }
}

impl SharedRows {
    pub fn of(attributes: Vec<Grouped>) -> Result<Self> {
        let outcome = attributes[0].sample.outcome.as_ref();
        if let Some(amounts) = outcome.filter(|outcome| outcome.numbers().is_some()) {
            let message = format!(
                "Column {} is numeric, but models are compared on a binary outcome. Make two labels of it with \
                 `merge`.",
                quoted(&amounts.name)
            );
            return Err(ErrorCode::BadOption.error(message).option("outcome").column(&amounts.name));
        }
        Ok(Self {
            outcome: outcome.map(|outcome| outcome.iter().map(|code| code == 1.0).collect()),
            attributes,
        })
    }

    fn is_positive(&self, row: u32) -> bool {
        self.outcome.as_ref().is_some_and(|outcome| outcome[row as usize])
    }

    pub fn report(&self, model: &ModelDecisions, warnings: &mut Vec<Warning>) -> ComparedModel {
        let cell = |row: u32| (self.is_positive(row), model.is_selected[row as usize]);
        let mut everyone = None;
        let mut attributes = Vec::new();
        for Grouped { sample, design, names, members, reference } in &self.attributes {
            let (counts, overall) = design.counts(members, &cell, [self.outcome.is_some(), true]);
            let Comparison { reference, groups, criteria, .. } =
                Comparison::with_overall(names, &counts, &overall, *reference);
            warnings.extend(size_warnings(names, &counts));
            attributes.push(AttributeReport {
                column: sample.group.name.clone(),
                reference,
                criteria,
                groups,
            });
            everyone = Some(overall);
        }
        let estimate = |rate: Rate| everyone.as_ref()?.estimate(rate);
        ComparedModel {
            name: model.name.clone(),
            threshold: model.threshold,
            auc: model.auc,
            selection: estimate(Rate::Selection),
            accuracy: estimate(Rate::Accuracy),
            balanced_accuracy: estimate(Rate::BalancedAccuracy),
            attributes,
        }
    }

    pub fn differences(&self, models: &[ModelDecisions]) -> Vec<ModelDifference> {
        let firsts = if models.len() > MAX_PAIRED { 1 } else { models.len() };
        let pairs =
            (0..firsts).flat_map(|first| (first + 1..models.len()).map(move |second| (first, second)));
        let mut all: Vec<_> =
            pairs.map(|(first, second)| self.difference(&models[second], &models[first])).collect();
        let mut accuracies = Vec::new();
        let mut gaps = Vec::new();
        for difference in &mut all {
            accuracies
                .extend([&mut difference.accuracy, &mut difference.balanced_accuracy].into_iter().flatten());
            for GapDifference { selection, tpr, fpr, .. } in &mut difference.gaps {
                gaps.extend([selection, tpr, fpr].into_iter().flatten());
            }
        }
        mark_family(accuracies, LEVEL);
        mark_family(gaps, LEVEL);
        all
    }

    fn difference(&self, model: &ModelDecisions, against: &ModelDecisions) -> ModelDifference {
        let design = &self.attributes[0].design;
        let difference = |row: u32| {
            f64::from(model.is_selected[row as usize]) - f64::from(against.is_selected[row as usize])
        };
        let in_accuracy = |row| if self.is_positive(row) { difference(row) } else { -difference(row) };
        let contrast = |rows: &[u32], others: &[u32], factor| {
            design.paired_contrast([rows, others], &difference, factor)
        };
        let with = |rows: &[u32], outcome: bool| -> Vec<u32> {
            let has_outcome = |&row: &u32| self.outcome.is_some() && self.is_positive(row) == outcome;
            rows.iter().copied().filter(has_outcome).collect()
        };
        let mut gaps = Vec::new();
        for Grouped { sample, names, members, reference, .. } in &self.attributes {
            let others = &members[*reference];
            let [negatives, positives] = [false, true].map(|outcome| with(others, outcome));
            for (at, rows) in members.iter().enumerate().filter(|(at, _)| at != reference) {
                gaps.push(GapDifference {
                    column: sample.group.name.clone(),
                    group: names[at].clone(),
                    reference: names[*reference].clone(),
                    selection: contrast(rows, others, 1.0),
                    tpr: contrast(&with(rows, true), &positives, 1.0),
                    fpr: contrast(&with(rows, false), &negatives, 1.0),
                });
            }
        }
        let everyone: Vec<u32> = (0..design.frequencies.len() as u32).collect();
        ModelDifference {
            model: model.name.clone(),
            against: against.name.clone(),
            accuracy: self.outcome.as_ref().map(|_| design.paired_mean(&everyone, &in_accuracy)),
            balanced_accuracy: contrast(&with(&everyone, true), &with(&everyone, false), 0.5),
            gaps,
        }
    }
}
