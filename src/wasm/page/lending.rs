//! Lending on the page's own thread, so that it keeps up with a slider. Groups are 0 for white and 1 for black.

use super::{from_js, to_js, unpack};
use crate::error::Result;
use crate::scenarios::lending::{
    Bank, CreditTables, DelayedImpact, GroupImpact, LendingOptions, OutcomeCurve, Round,
};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
pub struct LendingHistory {
    rounds: Vec<Round>,
}

#[wasm_bindgen]
pub struct Lender(CreditTables);

#[wasm_bindgen]
impl Lender {
    #[wasm_bindgen(constructor)]
    pub fn new(packed: &[u8]) -> Self {
        Self(unpack(packed))
    }

    pub fn impact(&self, terms: &Ts<LendingOptions>) -> Result<Ts<DelayedImpact>> {
        Ok(to_js(&Bank::new(&self.0, from_js(terms)?)?.impact()))
    }

    #[wasm_bindgen(js_name = impactAt)]
    pub fn impact_at(
        &self,
        terms: &Ts<LendingOptions>,
        group: usize,
        selection: f64,
    ) -> Result<Ts<GroupImpact>> {
        Ok(to_js(&Bank::new(&self.0, from_js(terms)?)?.impact_at(group, selection)))
    }

    pub fn curve(&self, terms: &Ts<LendingOptions>, group: usize) -> Result<Ts<OutcomeCurve>> {
        Ok(to_js(&Bank::new(&self.0, from_js(terms)?)?.outcome_curve(group)))
    }

    pub fn simulate(
        &self,
        terms: &Ts<LendingOptions>,
        rounds: usize,
        applying: f64,
    ) -> Result<Ts<LendingHistory>> {
        Ok(to_js(&LendingHistory { rounds: self.0.simulate(from_js(terms)?, rounds, applying)? }))
    }
}
