//! Differences between two models that decide for the same people. Only the rows on which they disagree carry
//! information, so these intervals are far narrower than the two models' own.

use super::Gap;
use super::survey_design::Design;
use crate::stats::{Estimate, Mean, Z_95, normal_sf};

/// For each row: 1, 0 or −1, as one model's yes exceeds the other's.
pub struct Paired<'a> {
    pub design: &'a Design,
    pub excess: &'a dyn Fn(u32) -> f64,
}

/// A difference, with the centre and the variance of its interval.
#[derive(Clone, Copy)]
struct BonettPrice {
    value: f64,
    centre: f64,
    variance: f64,
}

impl BonettPrice {
    /// By Bonett and Price (2012): as if the models disagreed once more each way.
    fn of(Mean { value, std_dev, people }: Mean) -> Self {
        let centre = people * value / (people + 2.0);
        let disagreeing = (people * (std_dev * std_dev + value * value) + 2.0) / (people + 2.0);
        Self { value, centre, variance: (disagreeing - centre * centre) / (people + 2.0) }
    }

    fn gap(self, factor: f64) -> Gap {
        let error = self.variance.sqrt();
        let Estimate { low, high, .. } = Estimate::around(self.centre, Z_95 * error);
        let [value, low, high] =
            [self.value, low.min(self.value), high.max(self.value)].map(|end| factor * end);
        Gap::of(Estimate { value, low, high }, 2.0 * normal_sf(self.centre.abs() / error))
    }
}

impl Paired<'_> {
    pub fn mean(&self, rows: &[u32]) -> Gap {
        BonettPrice::of(self.design.average(rows, self.excess).effective()).gap(1.0)
    }

    /// `factor` times the mean in some rows minus the mean in others. `None` if either is empty.
    pub fn contrast(&self, rows: &[u32], others: &[u32], factor: f64) -> Option<Gap> {
        if rows.is_empty() || others.is_empty() {
            return None;
        }
        let [own, other] = [rows, others].map(|rows| self.design.average(rows, self.excess));
        let [own, other] = own.minus(&other).map(BonettPrice::of);
        let difference = BonettPrice {
            value: own.value - other.value,
            centre: own.centre - other.centre,
            variance: own.variance + other.variance,
        };
        Some(difference.gap(factor))
    }
}
