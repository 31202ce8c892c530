//! Permutation importance (Breiman 2001): the AUC, or the R² of a regression, that is lost when a feature is shuffled among the held-out rows.

use super::{Fit, Fold};
use crate::models::Progress;
use crate::stats::{Purpose, sort_indexed, stream};
use crate::table::Examples;
use rand::seq::SliceRandom;
use serde::Serialize;
use tsify::Tsify;

/// A small table is shuffled repeatedly, until about this many rows have been scored.
const TARGET_ROWS: usize = 5_000;
const MAX_REPEATS: usize = 10;

#[derive(Debug, Serialize, Tsify)]
pub struct Importance {
    pub feature: String,
    /// The loss in AUC or R². Chance can take it a little under 0.
    pub value: f64,
}

pub fn of(
    examples: &Examples,
    folds: &[Fold],
    baseline: Option<f64>,
    seed: u64,
    progress: Progress,
) -> Vec<Importance> {
    let Some(baseline) = baseline else { return Vec::new() };
    let rows: Vec<_> = folds.iter().map(|fold| fold.rows(examples)).collect();
    let features = &rows[0].features;
    let repeats = TARGET_ROWS.div_ceil(folds.iter().map(|fold| fold.held_out.len()).sum()).min(MAX_REPEATS);
    let mut rng = stream(seed, Purpose::Probe, 1);
    let mut shuffles = vec![Vec::new(); folds.len()];
    for index in (0..features.len() * repeats).map(|shuffle| shuffle / repeats) {
        for (own, rows) in shuffles.iter_mut().zip(&rows) {
            let mut sources: Vec<u32> = (0..rows.row_count() as u32).collect();
            sources.shuffle(&mut rng);
            own.push((index, sources));
        }
    }
    // For each shuffle, each fold's scores.
    let mut scores = vec![Vec::new(); features.len() * repeats];
    for (at, shuffles) in shuffles.into_iter().enumerate() {
        let report = |share: f64| progress((at as f64 + share) / folds.len() as f64);
        let of_fold = folds[at].model.shuffled_scores(&rows[at], &shuffles, &report);
        scores.iter_mut().zip(of_fold).for_each(|(all, own)| all.push(own));
    }
    let fit = |scores: &Vec<Vec<f64>>| Fit::held_out(examples, folds, scores).headline().unwrap_or(baseline);
    let loss = |index: usize| {
        baseline - scores[index * repeats..][..repeats].iter().map(fit).sum::<f64>() / repeats as f64
    };
    let greatest_first = sort_indexed((0..features.len()).map(|index| -loss(index)));
    let named = |(change, index): (f64, u32)| Importance {
        feature: features[index as usize].name.clone(),
        value: 0.0 - change,
    };
    greatest_first.into_iter().map(named).collect()
}
