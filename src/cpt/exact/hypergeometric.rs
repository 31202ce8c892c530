//! Hypergeometric draws at a cost that does not grow with the population, by Stadlober's (1990) ratio of uniforms.
//!
//! `rand_distr` is not used here: it spends time in proportion to the population on setting up each distribution.

use crate::stats::SeededRng;
use rand::RngExt;

/// 2√(2/e) and 3 − 2√(3/e), which give the width of the hat, the rejection sampler's envelope.
const HAT_SLOPE: f64 = 1.715_527_769_921_413_5;
const HAT_BASE: f64 = 0.898_916_162_058_898_8;

/// How many of the `successes` in `total` are in a sample drawn without replacement. All are whole numbers.
pub fn hypergeometric(total: f64, successes: f64, sample_size: f64, rng: &mut SeededRng) -> f64 {
    // The hat covers the distribution when neither count is over half.
    if 2.0 * successes > total {
        return sample_size - hypergeometric(total, total - successes, sample_size, rng);
    }
    if 2.0 * sample_size > total {
        return successes - hypergeometric(total, successes, total - sample_size, rng);
    }
    let max = successes.min(sample_size);
    if max == 0.0 {
        return 0.0;
    }
    let mean = sample_size * successes / total;
    let variance = mean * (1.0 - successes / total) * (total - sample_size) / (total - 1.0);
    let width = HAT_SLOPE * (variance + 0.5).sqrt() + HAT_BASE;
    let log_mass = |hits: f64| {
        let cells = [hits, successes - hits, sample_size - hits, total - successes - sample_size + hits];
        -cells.iter().map(|cell| libm::lgamma(cell + 1.0)).sum::<f64>()
    };
    let log_mode_mass = log_mass(((sample_size + 1.0) * (successes + 1.0) / (total + 2.0)).floor());
    loop {
        let u = 1.0 - rng.random::<f64>();
        let v = rng.random::<f64>();
        let hits = (mean + 0.5 + width * (v - 0.5) / u).floor();
        if (0.0..=max).contains(&hits) && 2.0 * libm::log(u) <= log_mass(hits) - log_mode_mass {
            return hits;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_follows;
    use crate::testing::seeded;
    use statrs::function::factorial::ln_binomial;

    #[test]
    fn hypergeometric_draws_follow_their_mass_function() {
        let small = (2..=9_u64).flat_map(|total| {
            (1..total)
                .flat_map(move |successes| (1..total).map(move |sample_size| (total, successes, sample_size)))
        });
        for (total, successes, sample_size) in small.step_by(3).chain([
            (1000, 3, 400),
            (1000, 990, 980),
            (5000, 2100, 900),
            (1_000_000, 500, 2000),
        ]) {
            let support = (successes + sample_size).saturating_sub(total)..=successes.min(sample_size);
            let mass = |hits: u64| {
                (ln_binomial(successes, hits) + ln_binomial(total - successes, sample_size - hits)
                    - ln_binomial(total, sample_size))
                .exp()
            };
            let rng = &mut seeded(total * 1000 + successes * 10 + sample_size);
            let draws: Vec<u64> = (0..20_000)
                .map(|_| hypergeometric(total as f64, successes as f64, sample_size as f64, rng) as u64)
                .collect();
            assert_follows(&draws, &support.map(|hits| (hits, mass(hits))).collect());
        }
    }
}
