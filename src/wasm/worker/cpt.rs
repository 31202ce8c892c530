//! A permutation test in pieces that workers can share.

use super::{from_js, plain, to_js, unpack};
use crate::cpt::{self, PermutationTest, ReadSummary, Significance, TestReport, TestRequest};
use crate::error::Result;
use crate::metrics::{Power, PowerOptions};
use js_sys::{Array, Float64Array};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct PreparedTest {
    test: PermutationTest,
    source: ReadSummary,
}

#[wasm_bindgen]
impl PreparedTest {
    #[wasm_bindgen(constructor)]
    pub fn new(packed: &[u8]) -> Result<Self> {
        let TestRequest { input, settings, source } = unpack(packed);
        Ok(Self { test: PermutationTest::new(input, settings)?, source })
    }

    pub fn report(&self) -> Ts<TestReport> {
        to_js(&self.test.report(&self.source))
    }

    /// The statistic and the R² of each permutation in the batches from `start` up to `end`.
    #[wasm_bindgen(unchecked_return_type = "[Float64Array, Float64Array]")]
    pub fn draw(&self, start: usize, end: usize) -> Array {
        let draws = self.test.draw(start..end);
        Array::of2(&Float64Array::from(&draws.statistic[..]), &Float64Array::from(&draws.r2[..]))
    }
}

/// The p-value, and the R² to be expected under the null if the permutations have one.
#[wasm_bindgen(unchecked_return_type = "[Significance, Estimate | undefined]")]
pub fn conclude(cutoff: f64, statistics: &[f64], r2: &[f64]) -> JsValue {
    let expected = r2.iter().all(|r2| !r2.is_nan()).then(|| cpt::null_range(r2));
    plain(&(Significance::of(cutoff, statistics), expected))
}

#[wasm_bindgen]
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    crate::stats::holm(p_values)
}

#[wasm_bindgen]
pub fn power(options: &Ts<PowerOptions>) -> Result<Ts<Power>> {
    Ok(to_js(&from_js(options)?.run()?))
}
