//! A table's rows by group, from which an audit and a comparison of models both start.

use super::adjusted_gaps::{Adjustment, Amount};
use super::gap::mark_adjusted_significant;
use super::group_comparison::GroupReport;
use super::regression_errors::Amounts;
use super::sorted_scores::ScoredRows;
use super::survey_design::Design;
use super::{GroupCounts, Scores};
use crate::error::{Result, Warning};
use crate::stats::{GroupScores, Labels, Variable, argmax};
use crate::table::{Columns, Direction, Requirements, Sample, Table, Treatment};

/// A sample with its rows sorted into groups.
pub(super) struct Grouped {
    pub sample: Sample,
    pub design: Design,
    pub names: Vec<String>,
    pub members: Vec<Vec<u32>>,
    pub reference: usize,
}

impl Grouped {
    pub fn select(table: &Table, options: &Columns, reference: Option<&str>) -> Result<Self> {
        Self::of(Sample::select(table, options, Requirements::ALL)?, &[], options, reference)
    }

    /// Whether an outcome is known may depend on the sample's prediction, or on some `others`.
    pub fn of(
        mut sample: Sample,
        others: &[Variable],
        options: &Columns,
        reference: Option<&str>,
    ) -> Result<Self> {
        let weights =
            sample.outcome_weights(&Vec::from_iter([&sample.prediction].into_iter().chain(others)), options);
        let blanks: Vec<Warning> = sample.blank_warnings().collect();
        sample.warnings.extend(blanks);
        sample.warnings.extend(weights.as_ref().map(|_| sample.weighting_warning(Treatment::Resolve)));
        let labels = sample.group.labels().expect("a numeric group was not allowed");
        let (names, members) = (labels.names.clone(), labels.members());
        let design = Design::of(&sample, weights);
        let reference = match reference {
            Some(name) => sample.find_group("reference", name)?,
            None => argmax(members.iter().map(|rows| design.people_in(rows))),
        };
        Ok(Self { names, design, sample, members, reference })
    }

    pub fn outcome_classes(&self) -> Option<&Labels> {
        self.sample.outcome.as_ref().and_then(Variable::labels)
    }

    pub fn scores(&self, direction: Direction) -> Option<Scores> {
        let scores = self.sample.prediction.numbers()?;
        let outcome = self.outcome_classes();
        let design = &self.design;
        let known = |rows: &Vec<u32>| {
            let rows = if design.represents(rows.iter().copied()) {
                design.with_outcomes(rows)
            } else {
                Vec::new().into()
            };
            self.sorted(&rows, direction, &|row| design.of_outcomes().row_weight(row))
        };
        let everyone = |rows: &Vec<u32>| self.sorted(rows, direction, &|row| design.row_weight(row));
        Some(Scores {
            names: self.names.clone(),
            groups: self.members.iter().map(known).collect(),
            everyone: design.lacks_outcomes().then(|| self.members.iter().map(everyone).collect()),
            direction,
            has_outcome: outcome.is_some(),
            reference: self.reference,
            tolerance: None,
            places: None,
            rows: (!design.is_simple_random_sample() || design.lacks_outcomes()).then(|| ScoredRows {
                design: self.design.clone(),
                members: self.members.clone(),
                groups: self.sample.group.iter().map(|code| code as u32).collect(),
                scores: scores.to_vec(),
                outcomes: (0..scores.len() as u32).map(|row| is_positive(outcome, row)).collect(),
            }),
        })
    }

    /// The signed scores of some rows.
    #[inline(never)]
    pub fn sorted(&self, rows: &[u32], direction: Direction, weight: &dyn Fn(u32) -> f64) -> GroupScores {
        let (scores, outcome) = (&self.sample.prediction, self.outcome_classes());
        let entry =
            |&row: &u32| (direction.sign() * scores.at(row as usize), is_positive(outcome, row), weight(row));
        GroupScores::new(&rows.iter().map(entry).collect::<Vec<_>>())
    }

    /// Each group's, and everyone's.
    pub fn counts(&self, decision: Option<&Labels>) -> (Vec<GroupCounts>, GroupCounts) {
        let outcome = self.outcome_classes();
        let cell = |row| (is_positive(outcome, row), is_positive(decision, row));
        self.design.counts(&self.members, &cell, [outcome.is_some(), decision.is_some()])
    }

    /// Gives each group its adjusted gaps, if there are controls, and returns the warnings on them.
    pub fn adjust(&self, reports: &mut [GroupReport], amount: Amount) -> Result<Vec<Warning>> {
        let Self { sample, design, names, members, reference } = self;
        if sample.controls.is_empty() {
            return Ok(Vec::new());
        }
        let mut adjustment = Adjustment::new(sample, design, names.len())?;
        for (at, report) in reports.iter_mut().enumerate().filter(|(at, _)| at != reference) {
            report.adjusted =
                Some(adjustment.gaps(&names[at], [&members[at], &members[*reference]], amount)?);
        }
        mark_adjusted_significant(reports);
        Ok(adjustment.warnings(&names[*reference]))
    }

    pub fn amounts(&self, predictions: Option<&[f64]>) -> Option<Vec<Amounts>> {
        let outcomes = self.sample.outcome.as_ref()?.numbers()?;
        Some(Amounts::of_groups(&self.members, self.reference, outcomes, predictions, &self.design))
    }
}

fn is_positive(labels: Option<&Labels>, row: u32) -> bool {
    labels.is_some_and(|labels| labels.codes[row as usize] == 1)
}
