//! Differences between two models that decide for the same people. Only the rows on which they disagree carry
//! information, so these intervals are far narrower than the two models' own.

use super::Gap;
use super::survey_design::Design;
use crate::stats::{Estimate, Mean, Z_95, normal_sf};

/// A difference, with the centre and the variance of its interval.
#[derive(Clone, Copy)]
struct BonettPrice {
    value: f64,
    centre: f64,
    variance: f64,
}

impl BonettPrice {
    /// By Bonett and Price (2012): as if the models disagreed once more each way.
    fn of(Mean { value, std_dev, sample_size: n }: Mean) -> Self {
        let centre = n * value / (n + 2.0);
        let discordant = (n * (std_dev * std_dev + value * value) + 2.0) / (n + 2.0);
        Self { value, centre, variance: (discordant - centre * centre) / (n + 2.0) }
    }

    fn gap(self, factor: f64) -> Gap {
        let standard_error = self.variance.sqrt();
        let Estimate { low, high, .. } = Estimate::around(self.centre, Z_95 * standard_error);
        let [value, low, high] =
            [self.value, low.min(self.value), high.max(self.value)].map(|end| factor * end);
        Gap::of(Estimate { value, low, high }, 2.0 * normal_sf(self.centre.abs() / standard_error))
    }
}

impl Design {
    /// The mean of a paired `difference`: 1, 0 or −1 in each row, as one model's decision minus the other's.
    pub fn paired_mean(&self, rows: &[u32], difference: &dyn Fn(u32) -> f64) -> Gap {
        BonettPrice::of(self.average(rows, difference).effective()).gap(1.0)
    }

    /// `factor` times that mean in some rows minus the mean in others. `None` if either is empty.
    pub fn paired_contrast(
        &self,
        [rows, others]: [&[u32]; 2],
        difference: &dyn Fn(u32) -> f64,
        factor: f64,
    ) -> Option<Gap> {
        if rows.is_empty() || others.is_empty() {
            return None;
        }
        let [own, other] = [rows, others].map(|rows| self.average(rows, difference));
        let [own, other] = own.sized_for_difference(&other).map(BonettPrice::of);
        let contrast = BonettPrice {
            value: own.value - other.value,
            centre: own.centre - other.centre,
            variance: own.variance + other.variance,
        };
        Some(contrast.gap(factor))
    }
}
