//! A plain model's folds, kept in a worker so that a person's row can be changed and scored again.

use super::table::ParsedTable;
use super::{from_js, pack, report_progress, seed_or_random, to_js, unpack};
use crate::analysis::{TrainAnswers, TrainQuestions};
use crate::error::Result;
use crate::models::train::{
    Applied, ExplainOptions, ExplainedRows, TrainOptions, TrainReport, Trained, WhatIf, WhatIfOptions,
};
use crate::table::{Columns, Examples, Preparation, RowsToScore};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl ParsedTable {
    /// Packed for `Folds`.
    #[wasm_bindgen(js_name = foldExamples)]
    pub fn fold_examples(&self, columns: &Ts<Columns>, features: Option<Vec<String>>) -> Result<Vec<u8>> {
        let (table, columns) = self.assign_roles(columns)?;
        Ok(pack(&Examples::for_folds(&table, &columns, features.as_deref())?))
    }

    /// Packed for `Folds.apply`. The options are those of training, and `schema` is what its `Folds` gave.
    #[wasm_bindgen(js_name = rowsToScore)]
    pub fn rows_to_score(&self, columns: &Ts<Columns>, schema: &[u8]) -> Result<Vec<u8>> {
        let preparation = from_js(&Ts::<Preparation>::new_unchecked(columns.js_value()))?;
        Ok(pack(&RowsToScore::read(&self.0, &preparation, &from_js(columns)?, &unpack(schema))?))
    }
}

#[wasm_bindgen(js_name = randomSeed)]
pub fn random_seed() -> f64 {
    seed_or_random(None) as f64
}

#[wasm_bindgen(js_name = checkQuestions)]
pub fn check_questions(questions: &Ts<TrainQuestions>, has_other_table: bool) -> Result<()> {
    from_js(questions)?.check(has_other_table)
}

#[wasm_bindgen]
pub struct Folds {
    examples: Examples,
    trained: Trained,
}

#[wasm_bindgen]
impl Folds {
    /// Trains. A worker that is lost can be replaced: the next one reaches the same models.
    #[wasm_bindgen(constructor)]
    pub fn new(packed: &[u8], options: &Ts<TrainOptions>, seed: f64) -> Result<Self> {
        let examples = unpack(packed);
        let trained =
            Trained::new(&examples, &from_js(options)?, seed_or_random(Some(seed)), &report_progress)?;
        Ok(Self { examples, trained })
    }

    pub fn report(&self) -> Ts<TrainReport> {
        to_js(&self.trained.report)
    }

    pub fn scores(&self) -> Vec<f64> {
        self.trained.scores(&self.examples)
    }

    /// What another table needs to be scored, packed.
    pub fn schema(&self) -> Vec<u8> {
        pack(&self.trained.schema(&self.examples))
    }

    pub fn apply(&self, rows: &[u8]) -> Ts<Applied> {
        to_js(&self.trained.apply(&self.examples, &unpack(rows), &report_progress))
    }

    /// Of the table's own rows, or of those packed by `rowsToScore`.
    pub fn explain(
        &self,
        options: &Ts<ExplainOptions>,
        by_group: bool,
        rows: Option<Vec<u8>>,
    ) -> Result<Ts<ExplainedRows>> {
        let other = rows.map(|rows| unpack(&rows));
        Ok(to_js(&self.trained.explain(&self.examples, other.as_ref(), &from_js(options)?, by_group)?))
    }

    /// `rows` are another table's, from `rowsToScore`.
    pub fn answer(&self, questions: &Ts<TrainQuestions>, rows: Option<Vec<u8>>) -> Result<Ts<TrainAnswers>> {
        let other = rows.map(|rows| unpack(&rows));
        Ok(to_js(&from_js(questions)?.answer(
            &self.trained,
            &self.examples,
            other.as_ref(),
            &report_progress,
        )?))
    }

    #[wasm_bindgen(js_name = whatIf)]
    pub fn what_if(&self, options: &Ts<WhatIfOptions>) -> Result<Ts<WhatIf>> {
        let WhatIfOptions { person, changes } = from_js(options)?;
        Ok(to_js(&self.trained.what_if(&self.examples, person, &changes)?))
    }
}
