//! The core's tests.

mod calibration;
mod causal;
mod causal_studies;
mod clear_gaps;
mod disclosure;
mod fuzz;
mod gam;
mod lending;
mod metrics;
mod mitigate;
mod sampler;
mod scenarios;

use serde_json::Value;

#[track_caller]
fn near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

fn reference(key: &str) -> Value {
    serde_json::from_str::<Value>(include_str!("../reference/values.json")).unwrap()[key].take()
}
