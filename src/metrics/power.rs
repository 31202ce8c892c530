//! Power and sample size for a gap between two groups' rates.
//!
//! This is the normal approximation for two proportions. Its continuity correction (Fleiss, Tytun and Ury 1980) is
//! what makes it follow an exact test, as the permutation test is.

use crate::error::{ErrorCode, Result, within};
use crate::limits;
use crate::options::options;
use crate::stats::{Z_95, bisect, linspace, normal_sf};
use serde::Serialize;
use tsify::Tsify;

/// The conventional target power.
const TARGET_POWER: f64 = 0.8;

const CURVE_STEPS: usize = 60;

options! {
    /// Two groups, and a gap between their rates.
    pub struct PowerOptions {
        /// The size of the reference group, and then of the other group.
        pub sizes: Vec<f64> => Number.list().required();
        /// The reference group’s rate, from 0 to 1.
        pub rate: f64 => Number.required();
        /// The gap to detect, such as 0.05. It is taken in the direction with less power.
        pub gap: f64 => Number.required();
    }
}

/// What a two-sided test at the 5% level can show.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Power {
    /// The probability of finding the gap that matters.
    pub power: f64,
    /// The smallest gap that is detected with 80% power. `null` if no gap is.
    pub smallest_gap: Option<f64>,
    /// The people, in both groups together and in the same proportions, who would show the gap that often.
    pub rows_needed: f64,
    /// The power for other gaps, with these people.
    pub by_gap: Vec<PowerAtGap>,
    /// The power for this gap, with other numbers of people.
    pub by_rows: Vec<PowerAtRows>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct PowerAtGap {
    gap: f64,
    power: f64,
}

#[derive(Debug, Serialize, Tsify)]
pub struct PowerAtRows {
    rows: f64,
    power: f64,
}

impl PowerOptions {
    /// Checks the options, and computes the power.
    pub fn run(&self) -> Result<Power> {
        let [first, second] = self.sizes[..] else {
            let message =
                "The option `sizes` takes two numbers: the people in the reference group, and in the other.";
            return Err(ErrorCode::BadOption.error(message).option("sizes"));
        };
        for size in [first, second] {
            within("sizes", size, 1.0, limits::MAX_PEOPLE as f64)?;
        }
        let widest = within("rate", self.rate, 0.0, 1.0)?.max(1.0 - self.rate);
        within("gap", self.gap, 0.0001, widest)?;

        let rows = first + second;
        let power =
            |rows_used: f64, gap: f64| self.power([first, second].map(|size| size * rows_used / rows), gap);
        let smallest_gap = (power(rows, widest) >= TARGET_POWER)
            .then(|| bisect(0.0, widest, |gap| power(rows, gap) < TARGET_POWER).1);
        let (_, log_needed) =
            bisect(0.0, 60.0, |log_rows| power(libm::exp(log_rows), self.gap) < TARGET_POWER);
        let rows_needed = libm::exp(log_needed).ceil();
        let gaps = linspace(0.0, widest.min(1.5 * smallest_gap.unwrap_or(widest).max(self.gap)), CURVE_STEPS);
        let totals = linspace(0.0, 1.5 * rows_needed.max(rows), CURVE_STEPS).skip(1);
        Ok(Power {
            power: power(rows, self.gap),
            smallest_gap,
            rows_needed,
            by_gap: gaps.map(|gap| PowerAtGap { gap, power: power(rows, gap) }).collect(),
            by_rows: totals.map(|rows| PowerAtRows { rows, power: power(rows, self.gap) }).collect(),
        })
    }

    fn power(&self, sizes: [f64; 2], gap: f64) -> f64 {
        let others = [self.rate - gap, self.rate + gap]
            .into_iter()
            .filter(|rate| (-1e-12..=1.0 + 1e-12).contains(rate));
        others.map(|other| power_between(sizes, [self.rate, other.clamp(0.0, 1.0)])).fold(1.0, f64::min)
    }
}

fn power_between([first, second]: [f64; 2], [own, other]: [f64; 2]) -> f64 {
    let harmonic = 1.0 / first + 1.0 / second;
    let pooled = (first * own + second * other) / (first + second);
    let critical = Z_95 * (pooled * (1.0 - pooled) * harmonic).sqrt() + harmonic / 2.0;
    let standard_error =
        (own * (1.0 - own) / first + other * (1.0 - other) / second).sqrt().max(f64::MIN_POSITIVE);
    let gap = (own - other).abs();
    normal_sf((critical - gap) / standard_error) + normal_sf((critical + gap) / standard_error)
}
