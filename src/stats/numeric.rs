//! Small numerical helpers.

pub fn sigmoid(log_odds: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-log_odds))
}

/// `part / whole`, or `None` unless `whole` is positive.
pub fn checked_div(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The minimum and the maximum.
#[inline(never)]
pub fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    values.into_iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), v| (low.min(v), high.max(v)))
}

/// The index of the largest value, the first on a tie.
pub fn argmax(values: impl IntoIterator<Item = f64>) -> usize {
    let keep_greater = |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
    values.into_iter().enumerate().fold((0, f64::NEG_INFINITY), keep_greater).0
}

/// Each value with its index, in ascending order. The sort is stable.
pub fn sort_indexed(values: impl IntoIterator<Item = f64>) -> Vec<(f64, u32)> {
    let mut pairs: Vec<(f64, u32)> = values.into_iter().zip(0..).collect();
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    pairs
}

/// Narrows `low..high` to the point where `is_below` stops holding, and returns the last bracket.
pub fn bisect(mut low: f64, mut high: f64, is_below: impl Fn(f64) -> bool) -> (f64, f64) {
    for _ in 0..60 {
        let middle = (low + high) / 2.0;
        *(if is_below(middle) { &mut low } else { &mut high }) = middle;
    }
    (low, high)
}

/// The map between a column's own units and mean 0, variance 1.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub mean: f64,
    /// The population standard deviation, or 1 for a constant column.
    pub std_dev: f64,
}

impl Scale {
    pub const IDENTITY: Self = Self { mean: 0.0, std_dev: 1.0 };

    pub fn of(values: &[f64]) -> Self {
        Self::weighted(values, |_| 1.0)
    }

    pub fn weighted(values: &[f64], weight: impl Fn(usize) -> f64) -> Self {
        // Working within the range keeps a large offset or an extreme unit from costing digits.
        let (low, high) = extent(values.iter().copied());
        let range = high - low;
        if range <= 0.0 {
            return Self { mean: low, std_dev: 1.0 };
        }
        let total: f64 = (0..values.len()).map(&weight).sum();
        let average = |term: &dyn Fn(f64) -> f64| {
            values.iter().enumerate().map(|(row, v)| weight(row) * term((v - low) / range)).sum::<f64>()
                / total
        };
        let centre = average(&|v| v);
        Self { mean: low + centre * range, std_dev: average(&|v| (v - centre).powi(2)).sqrt() * range }
    }

    pub fn standardise(&self, value: f64) -> f64 {
        (value - self.mean) / self.std_dev
    }

    pub fn restore(&self, standard: f64) -> f64 {
        self.mean + standard * self.std_dev
    }
}

pub fn standardised(values: Vec<f64>) -> Vec<f64> {
    let scale = Scale::of(&values);
    values.into_iter().map(|value| scale.standardise(value)).collect()
}

pub fn logit(prob: f64) -> f64 {
    libm::log(prob / (1.0 - prob))
}

/// The standard normal's density.
pub fn normal_pdf(at: f64) -> f64 {
    libm::exp(-at * at / 2.0) / std::f64::consts::TAU.sqrt()
}

/// The standard normal's survival function, P(Z > above).
pub fn normal_sf(above: f64) -> f64 {
    libm::erfc(above / std::f64::consts::SQRT_2) / 2.0
}

/// The value that a standard normal is under with this probability.
pub fn normal_quantile(prob: f64) -> f64 {
    -std::f64::consts::SQRT_2 * statrs::function::erf::erfc_inv(2.0 * prob)
}

/// `intervals + 1` evenly spaced values from `low` to `high`.
pub fn linspace(low: f64, high: f64, intervals: usize) -> impl Iterator<Item = f64> + Clone {
    (0..=intervals).map(move |step| low + (high - low) * step as f64 / intervals as f64)
}
