//! Hypergeometric draws at a cost that does not grow with the population, by Stadlober's (1990) ratio of uniforms.
//!
//! `rand_distr` is not used here: it spends time in proportion to the population on setting up each distribution.

use crate::stats::SeededRng;
use rand::RngExt;

/// 2√(2/e) and 3 − 2√(3/e), which give the width of the hat.
const HAT_SLOPE: f64 = 1.715_527_769_921_413_5;
const HAT_BASE: f64 = 0.898_916_162_058_898_8;

/// How many `marked` people are among those `drawn` without replacement from `total`. All are whole numbers.
pub fn hypergeometric(total: f64, marked: f64, drawn: f64, rng: &mut SeededRng) -> f64 {
    // The hat covers the distribution when neither count is over half.
    if 2.0 * marked > total {
        return drawn - hypergeometric(total, total - marked, drawn, rng);
    }
    if 2.0 * drawn > total {
        return marked - hypergeometric(total, marked, total - drawn, rng);
    }
    let max = marked.min(drawn);
    if max == 0.0 {
        return 0.0;
    }
    let mean = drawn * marked / total;
    let variance = mean * (1.0 - marked / total) * (total - drawn) / (total - 1.0);
    let width = HAT_SLOPE * (variance + 0.5).sqrt() + HAT_BASE;
    let log_weight = |hits: f64| {
        let cells = [hits, marked - hits, drawn - hits, total - marked - drawn + hits];
        -cells.iter().map(|cell| libm::lgamma(cell + 1.0)).sum::<f64>()
    };
    let peak = log_weight(((drawn + 1.0) * (marked + 1.0) / (total + 2.0)).floor());
    loop {
        let u = 1.0 - rng.random::<f64>();
        let v = rng.random::<f64>();
        let hits = (mean + 0.5 + width * (v - 0.5) / u).floor();
        if (0.0..=max).contains(&hits) && 2.0 * libm::log(u) <= log_weight(hits) - peak {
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
            (1..total).flat_map(move |marked| (1..total).map(move |drawn| (total, marked, drawn)))
        });
        for (total, marked, drawn) in small.step_by(3).chain([
            (1000, 3, 400),
            (1000, 990, 980),
            (5000, 2100, 900),
            (1_000_000, 500, 2000),
        ]) {
            let support = (marked + drawn).saturating_sub(total)..=marked.min(drawn);
            let mass = |hits: u64| {
                (ln_binomial(marked, hits) + ln_binomial(total - marked, drawn - hits)
                    - ln_binomial(total, drawn))
                .exp()
            };
            let rng = &mut seeded(total * 1000 + marked * 10 + drawn);
            let draws: Vec<u64> = (0..20_000)
                .map(|_| hypergeometric(total as f64, marked as f64, drawn as f64, rng) as u64)
                .collect();
            assert_follows(&draws, &support.map(|hits| (hits, mass(hits))).collect());
        }
    }
}
