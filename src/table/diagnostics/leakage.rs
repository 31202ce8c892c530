//! Target leakage: a feature that encodes the outcome, such as the date of the arrest that is to be predicted.

use crate::error::{Warning, WarningCode};
use crate::stats::{GroupScores, Values, Variable, sort_indexed};
use crate::table::Feature;
use crate::table::distinct_keys::DistinctKeys;
use crate::wording::{listed, quoted};

/// Few things that are known beforehand predict an outcome this well alone.
const LEAKAGE_AUC: f64 = 0.95;
/// Kendall's tau, over pairs of rows that are neighbours in their outcome. Any noise takes it far lower.
const LEAKAGE_CONCORDANCE: f64 = 0.99;
const MAX_ROWS: usize = 6000;
/// With fewer of either outcome, some feature may predict it by chance.
const MIN_CLASS_ROWS: usize = 15;
const BINS: usize = 20;

pub fn leak_warning(features: &[Feature], outcome: &[bool]) -> Option<Warning> {
    let [negatives, positives] = [false, true].map(|class| {
        let own: Vec<usize> = (0..outcome.len()).filter(|&row| outcome[row] == class).collect();
        own.iter().copied().step_by((2 * own.len()).div_ceil(MAX_ROWS).max(1)).collect::<Vec<_>>()
    });
    if negatives.len().min(positives.len()) < MIN_CLASS_ROWS {
        return None;
    }
    let rows = [negatives, positives].concat();
    let outcome: Vec<bool> = rows.iter().map(|&row| outcome[row]).collect();
    let leaks = |Feature { variable, .. }: &'_ Feature| {
        let auc = auc_alone(variable, &rows, &outcome)?;
        (auc >= LEAKAGE_AUC).then(|| (variable.name.clone(), auc))
    };
    let found: Vec<(String, f64)> = features.iter().filter_map(leaks).collect();
    let (first, _) = found.first()?;
    let message = format!(
        "Possible leakage: the outcome is predicted almost perfectly by {}. Such a feature may encode the outcome, \
         or be caused by it. Unless it is known before the decision is made, leave it out: the model would look far \
         better than it is.",
        listed(found.iter().map(|(name, auc)| format!("{} (AUC {auc:.2} alone)", quoted(name))))
    );
    Some(WarningCode::Leakage.warning(message).option("features").column(first))
}

/// For a numeric outcome: a feature that ranks the rows as it does, as a cost ranks them as its logarithm.
pub fn amount_leak_warning(features: &[Feature], outcome: &[f64]) -> Option<Warning> {
    let order = sort_indexed(outcome.iter().copied());
    let ranks_alike = |Feature { variable, .. }: &&Feature| {
        let (mut count, mut agreement) = (0.0, 0.0_f64);
        for pair in order.windows(2).filter(|pair| pair[0].0 != pair[1].0 && variable.numbers().is_some()) {
            let step = variable.at(pair[1].1 as usize) - variable.at(pair[0].1 as usize);
            count += 1.0;
            agreement += f64::from(step > 0.0) - f64::from(step < 0.0);
        }
        count >= MIN_CLASS_ROWS as f64 && agreement.abs() >= LEAKAGE_CONCORDANCE * count
    };
    let name = &features.iter().find(ranks_alike)?.variable.name;
    let message = format!(
        "Possible leakage: {} ranks the rows just as the outcome does, so one may be computed from the other. If so, \
         leave it out: the model would look far better than it is.",
        quoted(name)
    );
    Some(WarningCode::Leakage.warning(message).option("features").column(name))
}

/// Each half of the rows is scored by the other half's rate at the same value. Having no value is a value too.
fn auc_alone(variable: &Variable, rows: &[usize], outcome: &[bool]) -> Option<f64> {
    let bins = DistinctKeys::of(&match &variable.values {
        Values::Labels(labels) => rows.iter().map(|&row| labels.codes[row].into()).collect(),
        Values::Numbers(numbers) => binned(&Vec::from_iter(rows.iter().map(|&row| numbers[row]))),
    });
    let mut tallies = vec![[[0.0; 2]; 2]; bins.count()];
    for (at, (&bin, &class)) in bins.codes.iter().zip(outcome).enumerate() {
        tallies[bin as usize][at % 2][usize::from(class)] += 1.0;
    }
    let mut scored = Vec::new();
    for (own, [no, yes]) in tallies.into_iter().flat_map(|[even, odd]| [(even, odd), (odd, even)]) {
        let rate = (yes + 0.5) / (no + yes + 1.0);
        scored.extend([(rate, false, own[0]), (rate, true, own[1])]);
    }
    GroupScores::new(&scored).auc()
}

fn binned(values: &[f64]) -> Vec<u64> {
    // Adding zero turns −0 into 0.
    let distinct = DistinctKeys::of(&Vec::from_iter(values.iter().map(|value| (value + 0.0).to_bits())));
    let sorted = sort_indexed(distinct.firsts.iter().map(|&first| values[first as usize]));
    let mut bins = vec![u64::MAX; sorted.len()];
    let mut below = 0;
    for (_, code) in sorted.into_iter().filter(|(value, _)| !value.is_nan()) {
        let tied = distinct.sizes[code as usize] as usize;
        bins[code as usize] = ((below + tied / 2) * BINS / values.len()) as u64;
        below += tied;
    }
    distinct.codes.iter().map(|&code| bins[code as usize]).collect()
}
