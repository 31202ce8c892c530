//! What follows from a choice of columns. These calls are quick, so the lab makes them on the page's own thread.

use super::{from_js, plain, to_js};
use crate::analysis::{
    self, AuditVerdicts, DEFAULT_BANDS, DEFAULT_SEED, Roles, TestPlanOptions, TestVerdict,
};
use crate::error::Result;
use crate::table::{ColumnSummary, Columns};
use tsify::Ts;
use wasm_bindgen::prelude::*;

/// Read by the build, which generates the options' declarations from it.
#[wasm_bindgen]
pub fn signatures() -> JsValue {
    plain(&analysis::signatures())
}

#[wasm_bindgen(js_name = defaultBands)]
pub fn default_bands() -> f64 {
    DEFAULT_BANDS
}

#[wasm_bindgen(js_name = defaultSeed)]
pub fn default_seed() -> u32 {
    DEFAULT_SEED
}

#[wasm_bindgen(unchecked_return_type = "Disagreement | null")]
pub fn disagreement(audit: &Ts<AuditVerdicts>, test: &Ts<TestVerdict>) -> Result<JsValue> {
    Ok(plain(&analysis::disagreement(&from_js(audit)?, &from_js(test)?)))
}

#[wasm_bindgen]
pub struct ChosenRoles {
    columns: Columns,
    summaries: Vec<ColumnSummary>,
}

#[wasm_bindgen]
impl ChosenRoles {
    #[wasm_bindgen(constructor)]
    pub fn new(columns: &Ts<Columns>, summaries: Vec<Ts<ColumnSummary>>) -> Result<Self> {
        Ok(Self {
            columns: from_js(columns)?,
            summaries: summaries.iter().map(from_js).collect::<Result<_>>()?,
        })
    }

    fn roles(&self) -> Roles<'_> {
        Roles { columns: &self.columns, summaries: &self.summaries }
    }

    #[wasm_bindgen(js_name = isNumeric)]
    pub fn is_numeric(&self, column: &Ts<ColumnSummary>) -> Result<bool> {
        Ok(self.roles().is_numeric(&from_js(column)?))
    }

    #[wasm_bindgen(js_name = isScore)]
    pub fn is_score(&self) -> bool {
        self.roles().is_score()
    }

    #[wasm_bindgen(js_name = defaultCuts, unchecked_return_type = "[string, number][]")]
    pub fn default_cuts(&self, predictions: Vec<String>) -> JsValue {
        plain(&self.roles().default_cuts(&predictions))
    }

    #[wasm_bindgen(js_name = classColumn)]
    pub fn class_column(&self) -> Option<String> {
        self.roles().class_column().map(|column| column.name.clone())
    }

    #[wasm_bindgen(js_name = withDefaults)]
    pub fn with_defaults(&self, has_rule: bool) -> Ts<Columns> {
        to_js(&self.roles().with_defaults(has_rule))
    }

    #[wasm_bindgen(js_name = possibleTests, unchecked_return_type = "Hypothesis[]")]
    pub fn possible_tests(&self) -> JsValue {
        plain(&self.roles().possible_tests())
    }

    #[wasm_bindgen(js_name = chosenTests, unchecked_return_type = "Hypothesis[]")]
    pub fn chosen_tests(&self, options: &Ts<TestPlanOptions>) -> Result<JsValue> {
        Ok(plain(&self.roles().chosen_tests(&from_js(options)?)))
    }

    #[wasm_bindgen(js_name = planTests, unchecked_return_type = "PlannedTest[]")]
    pub fn plan_tests(&self, options: &Ts<TestPlanOptions>) -> Result<JsValue> {
        Ok(plain(&self.roles().plan_tests(&from_js(options)?)))
    }
}
