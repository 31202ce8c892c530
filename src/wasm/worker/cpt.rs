//! A permutation test in pieces that workers can share.

use super::{from_js, plain, to_js, unpack};
use crate::analysis::{TestJob, TestResult};
use crate::cpt::Draws;
use crate::error::Result;
use crate::metrics::{Power, PowerOptions};
use js_sys::{Array, Float64Array};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct PreparedTest(TestJob);

#[wasm_bindgen]
impl PreparedTest {
    #[wasm_bindgen(constructor)]
    pub fn new(packed: &[u8]) -> Result<Self> {
        TestJob::new(unpack(packed)).map(Self)
    }

    /// Prepares the report, and gives its observed statistic.
    pub fn observe(&mut self) -> f64 {
        self.0.report().statistic
    }

    /// The statistic and the R² of each permutation in the batches from `start` up to `end`.
    #[wasm_bindgen(unchecked_return_type = "[Float64Array, Float64Array]")]
    pub fn draw(&self, start: usize, end: usize) -> Array {
        let draws = self.0.draw(start..end);
        Array::of2(&Float64Array::from(&draws.statistic[..]), &Float64Array::from(&draws.r2[..]))
    }

    pub fn finish(&mut self, statistic: Vec<f64>, r2: Vec<f64>) -> Ts<TestResult> {
        to_js(&self.0.finish(Draws { statistic, r2 }))
    }

    /// All three steps at once, for a test of so many batches: its result, and each permutation's statistic.
    #[wasm_bindgen(unchecked_return_type = "[TestResult, Float64Array]")]
    pub fn run(&mut self, batches: usize) -> Array {
        self.observe();
        let draws = self.0.draw(0..batches);
        let result = self.0.finish(draws);
        Array::of2(&plain(&result), &Float64Array::from(&result.null[..]))
    }
}

#[wasm_bindgen]
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    crate::stats::holm(p_values)
}

#[wasm_bindgen]
pub fn power(options: &Ts<PowerOptions>) -> Result<Ts<Power>> {
    Ok(to_js(&from_js(options)?.run()?))
}
