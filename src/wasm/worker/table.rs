//! A parsed table, and what can be asked of it.

use super::{from_js, pack, plain, seed_or_random, to_js};
use crate::analysis::{
    Exploration, ExploreOptions, RuleAudit, ThresholdOptions, audit_with_rule, explore, find_thresholds,
    new_column_name,
};
use crate::cpt::{BATCH, TestOptions, TestRequest};
use crate::error::Result;
use crate::metrics::{Audit, CompareOptions, ModelComparison, audit, compare, scores_of};
use crate::table::{
    self, ColumnTexts, Columns, Header, Preparation, Preview, ReadOptions, RecentTables, Table,
};
use js_sys::{JsString, Uint8Array};
use serde::Serialize;
use std::cell::RefCell;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type TextEncoder;
    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;
    #[wasm_bindgen(method)]
    fn encode(this: &TextEncoder, text: &JsString) -> Vec<u8>;
}

/// For a whole file. The bindings would copy a `&str` in JavaScript, one letter at a time.
fn copied_in(text: &JsString) -> String {
    String::from_utf8(TextEncoder::new().encode(text)).expect_throw("the encoder writes UTF-8")
}

#[wasm_bindgen]
pub struct ParsedTable(pub(super) Table, RefCell<RecentTables>);

impl ParsedTable {
    /// The table as a call's options prepare it, and the roles that they give its columns.
    pub(super) fn assign_roles(&self, options: &Ts<Columns>) -> Result<(Table, Columns)> {
        let preparation = from_js(&Ts::<Preparation>::new_unchecked(options.js_value()))?;
        Ok((self.1.borrow_mut().prepared(&self.0, preparation)?, from_js(options)?))
    }
}

#[wasm_bindgen]
impl ParsedTable {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &JsString, options: &Ts<ReadOptions>) -> Result<Self> {
        Table::read(&copied_in(text), &from_js(options)?).map(|table| Self(table, RefCell::default()))
    }

    pub fn join(&mut self, text: &str, is_written: bool, on: Vec<String>) -> Result<()> {
        let with_header = ReadOptions { header: Some(Header::Line(1.0)), ..ReadOptions::default() };
        let other = if is_written { Table::read(text, &with_header) } else { Table::parse_partner(text) };
        self.1.take();
        self.0.join(&other?, &on)
    }

    pub fn add(&mut self, name: &str, values: &[f64]) -> Result<()> {
        self.1.take();
        self.0.add_numbers(name, values)
    }

    /// The nearest name that no column has at any step.
    #[wasm_bindgen(js_name = freeName)]
    pub fn free_name(&self, name: &str, preparation: Option<Ts<Preparation>>) -> Result<String> {
        new_column_name(&self.0, name, preparation.as_ref().map(from_js).transpose()?.as_ref())
    }

    /// If `is_lenient`, a step of `prepare` that does not fit is skipped, and its error is in `steps`.
    pub fn preview(&self, preparation: &Ts<Preparation>, is_lenient: Option<bool>) -> Result<Ts<Preview>> {
        let preparation = from_js(preparation)?;
        let (table, steps) = self.0.prepared_with_reports(&preparation, is_lenient == Some(true))?;
        Ok(to_js(&Preview { steps, ..Preview::as_read_by(&table, &preparation) }))
    }

    /// The last `spare` columns are not written.
    pub fn csv(&self, preparation: &Ts<Preparation>, is_inert: bool, spare: Option<usize>) -> Result<String> {
        Ok(self.0.prepared(&from_js(preparation)?)?.to_csv(is_inert, spare.unwrap_or(0)))
    }

    pub fn texts(&self, preparation: &Ts<Preparation>, column: &str) -> Result<Ts<ColumnTexts>> {
        Ok(to_js(&self.0.prepared(&from_js(preparation)?)?.texts(column)?))
    }

    pub fn audit(&self, options: &Ts<Columns>, reference: Option<String>) -> Result<Ts<Audit>> {
        let (table, columns) = self.assign_roles(options)?;
        Ok(to_js(&audit(&table, &columns, reference.as_deref())?))
    }

    pub fn explore(&self, options: &Ts<Columns>, plot: &Ts<ExploreOptions>) -> Result<Ts<Exploration>> {
        let (table, columns) = self.assign_roles(options)?;
        Ok(to_js(&explore(&table, &columns, &from_js(plot)?)?))
    }

    pub fn compare(&self, options: &Ts<Columns>, models: &Ts<CompareOptions>) -> Result<Ts<ModelComparison>> {
        let (table, columns) = self.assign_roles(options)?;
        Ok(to_js(&compare(&table, &columns, &from_js(models)?)?))
    }

    /// Packed for a `ScoreExplorer`.
    pub fn scores(&self, options: &Ts<Columns>, reference: Option<String>) -> Result<Vec<u8>> {
        let (table, columns) = self.assign_roles(options)?;
        Ok(pack(&scores_of(&table, &columns, reference.as_deref())?))
    }

    /// Each group's name and threshold.
    #[wasm_bindgen(unchecked_return_type = "[string, number][]")]
    pub fn thresholds(&self, columns: &Ts<Columns>, rule: &Ts<ThresholdOptions>) -> Result<JsValue> {
        let (table, columns) = self.assign_roles(columns)?;
        Ok(plain(&find_thresholds(&table, &columns, &from_js(rule)?)?))
    }

    #[wasm_bindgen(js_name = auditWithRule)]
    pub fn audit_with_rule(
        &self,
        columns: &Ts<Columns>,
        reference: Option<String>,
        rule: &Ts<ThresholdOptions>,
    ) -> Result<Ts<RuleAudit>> {
        let (table, columns) = self.assign_roles(columns)?;
        Ok(to_js(&audit_with_rule(&table, &columns, reference.as_deref(), &from_js(rule)?)?))
    }

    #[wasm_bindgen(js_name = testRequest)]
    pub fn test_request(
        &self,
        columns: &Ts<Columns>,
        options: &Ts<TestOptions>,
        seed: Option<f64>,
    ) -> Result<Ts<PackedTest>> {
        let settings = from_js(options)?.check(seed_or_random(seed))?;
        let (table, columns) = self.assign_roles(columns)?;
        let request = TestRequest::new(&table, &columns, settings)?;
        let bytes = Uint8Array::from(&pack(&request)[..]);
        Ok(to_js(&PackedTest {
            bytes,
            permutations: settings.permutations,
            batch_size: BATCH,
            rows: request.input.people.len(),
        }))
    }
}

/// The columns that a formula names.
#[wasm_bindgen(js_name = formulaColumns)]
pub fn formula_columns(formula: &str) -> Vec<String> {
    table::formula_columns(formula)
}

#[wasm_bindgen(js_name = renameInFormula)]
pub fn rename_in_formula(formula: &str, old_name: &str, new_name: &str) -> String {
    table::rename_in_formula(formula, old_name, new_name)
}

/// The columns and settings for a `PreparedTest`, and the size of the job.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PackedTest {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    bytes: Uint8Array,
    permutations: usize,
    batch_size: usize,
    rows: usize,
}
