//! The models behind the lecture's figures.

use super::{from_js, to_js, unpack};
use crate::cpt::Demonstration;
use crate::error::Result;
use crate::metrics::{self, ThresholdRule};
use crate::scenarios::{
    Amplification, Hiring, HiringOptions, Impossibility, ImpossibilityOptions, Population, PopulationOptions,
    ProxyLabel, Screens, Simulated, Trial, WrongLabels,
};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = demonstrateSwaps)]
pub fn demonstrate_swaps(
    condition: &[f64],
    shuffled: &[f64],
    proposals: usize,
    seed: u32,
) -> Ts<Demonstration> {
    to_js(&Demonstration::new(condition, shuffled, proposals, seed.into()))
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TrialSample {
    is_null: bool,
    outcome: Vec<f64>,
    group: Vec<f64>,
    prediction: Vec<f64>,
}

#[wasm_bindgen(js_name = sampleTrial)]
pub fn sample_trial(scenario: &str, rows: usize, seed: u32) -> Result<Ts<TrialSample>> {
    let trial = Trial::named(scenario)?;
    let Simulated { outcome, group, prediction } = trial.simulate(rows, seed.into());
    Ok(to_js(&TrialSample { is_null: trial.is_null, outcome, group, prediction }))
}

#[wasm_bindgen]
pub fn amplification(share: f64, cue: f64, balanced: bool) -> Ts<Amplification> {
    to_js(&Amplification::new(share, cue, balanced))
}

#[wasm_bindgen(js_name = twoScreens)]
pub fn two_screens(agreement: f64) -> Ts<Screens> {
    to_js(&Screens::new(agreement))
}

#[wasm_bindgen(js_name = wrongLabels)]
pub fn wrong_labels(missed: f64, cue: f64, blue_share: f64) -> Ts<WrongLabels> {
    to_js(&WrongLabels::new(missed, cue, blue_share))
}

#[wasm_bindgen(js_name = proxyLabel)]
pub fn proxy_label(shortfall: f64, picked: f64, label_is_cost: bool) -> Ts<ProxyLabel> {
    to_js(&ProxyLabel::new(shortfall, picked, label_is_cost))
}

#[wasm_bindgen]
pub fn hiring(options: &Ts<HiringOptions>) -> Result<Ts<Hiring>> {
    Ok(to_js(&from_js(options)?.run()))
}

#[wasm_bindgen]
pub fn population(options: &Ts<PopulationOptions>) -> Result<Ts<Population>> {
    Ok(to_js(&from_js(options)?.run()))
}

#[wasm_bindgen(js_name = populationThresholds)]
pub fn population_thresholds(options: &Ts<PopulationOptions>, rule: &Ts<ThresholdRule>) -> Result<Vec<f64>> {
    from_js(options)?.scores().thresholds(from_js(rule)?, 1.0)
}

/// `scores` are as a worker packed them.
#[wasm_bindgen]
pub fn impossibility(scores: &[u8], options: &Ts<ImpossibilityOptions>) -> Result<Ts<Impossibility>> {
    Ok(to_js(&from_js(options)?.run(&unpack(scores))?))
}

#[wasm_bindgen]
pub fn hgr(counts: &[f64], width: usize) -> Option<f64> {
    metrics::hgr(counts, width)
}
