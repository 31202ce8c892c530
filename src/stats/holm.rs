//! Correction for multiple comparisons.

use super::sort_indexed;

/// Holm's (1979) adjusted p-values, which control the family-wise error rate.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut adjusted = vec![0.0; p_values.len()];
    let mut running = 0.0_f64;
    for (rank, (p, at)) in sort_indexed(p_values.iter().copied()).into_iter().enumerate() {
        running = running.max(p * (p_values.len() - rank) as f64).min(1.0);
        adjusted[at as usize] = running;
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::all_near;

    #[test]
    fn holm_matches_statsmodels() {
        all_near(&holm(&[0.01, 0.04, 0.03, 0.005, 0.6]), &[0.04, 0.09, 0.09, 0.025, 0.6], 1e-12);
    }
}
