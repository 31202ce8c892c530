//! What `train` is asked of its models besides their scores, and the answers.

use crate::error::{ErrorCode, Result};
use crate::models::Progress;
use crate::models::train::{Applied, ExplainOptions, ExplainedRows, Trained, WhatIf};
use crate::table::{Examples, Named, Preparation, RowsToScore, Table};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Options of `train`. One that is left out asks nothing, while an empty list of rows still asks for the groups' means.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct TrainQuestions {
    person: Option<f64>,
    changes: Option<Named<String>>,
    explain: Option<Vec<f64>>,
    explain_applied: Option<Vec<f64>>,
    changeable: Option<Vec<String>>,
}

/// What joins a model's report.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TrainAnswers {
    /// If `person` or `changes` is given.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub what_if: Option<WhatIf>,
    /// If `explain` is given.
    #[tsify(type = "ExplainedRows | null")]
    pub explained: Option<ExplainedRows>,
    /// If there is another table.
    #[tsify(type = "Applied | null")]
    pub applied: Option<Applied>,
    /// If `explainApplied` is given.
    #[tsify(type = "ExplainedRows | null")]
    pub applied_explained: Option<ExplainedRows>,
}

impl TrainQuestions {
    /// Refuses what cannot be answered, before any model is trained.
    pub fn check(&self, has_other_table: bool) -> Result<()> {
        let has_recourse = self.changeable.as_ref().is_some_and(|names| !names.is_empty());
        for rows in self.explain.iter().chain(&self.explain_applied) {
            ExplainOptions::check_count(rows.len(), has_recourse)?;
        }
        let (option, lack) = match (&self.explain, &self.explain_applied) {
            (_, Some(_)) if !has_other_table => ("explainApplied", "another table to score"),
            (None, None) if self.changeable.is_some() => ("changeable", "a row to explain"),
            _ => return Ok(()),
        };
        Err(ErrorCode::BadOption.error(format!("The option `{option}` needs {lack}.")).option(option))
    }

    /// Also scores the `other` table, if there is one.
    pub fn answer(
        self,
        trained: &Trained,
        examples: &Examples,
        other: Option<&RowsToScore>,
        progress: Progress,
    ) -> Result<TrainAnswers> {
        let Self { person, changes, explain, explain_applied, changeable } = self;
        let is_changed = person.is_some() || changes.is_some();
        let what_if = is_changed.then(|| trained.what_if(examples, person, &changes.unwrap_or_default()));
        let explained = |explain: Vec<f64>, other: Option<&RowsToScore>| {
            let options = ExplainOptions { explain, changeable: changeable.clone().unwrap_or_default() };
            trained.explain(examples, other, &options, true)
        };
        Ok(TrainAnswers {
            what_if: what_if.transpose()?,
            explained: explain.map(|rows| explained(rows, None)).transpose()?,
            applied: other.map(|other| trained.apply(examples, other, progress)),
            applied_explained: explain_applied.map(|rows| explained(rows, other)).transpose()?,
        })
    }
}

/// The name for a new column: the nearest to `name` that no column has at any step of the `preparation`.
pub fn new_column_name(table: &Table, name: &str, preparation: Option<&Preparation>) -> Result<String> {
    let Some(preparation) = preparation else { return Ok(table.free_name(name)) };
    Ok(table.prepared_with_reports(preparation, true)?.0.free_name(name))
}
