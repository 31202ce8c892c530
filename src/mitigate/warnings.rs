//! Warnings about a mitigated model.

use crate::error::{Warning, WarningCode};
use crate::models::Dataset;
use crate::wording::{listed, quoted};

/// A model is trivial if it predicts a class this many times less often than the class occurs.
const TRIVIAL_RATIO: f64 = 10.0;

pub fn trivial_classifier_warning(probs: &[f64], data: &Dataset) -> Option<Warning> {
    let count = data.count() as f64;
    let selected: f64 = probs.iter().sum();
    let positives = data.positives() as f64;
    let (few, hardly, none) = if TRIVIAL_RATIO * selected < positives {
        (selected, "almost no one", "no one")
    } else if TRIVIAL_RATIO * (count - selected) < count - positives {
        (count - selected, "almost everyone", "everyone")
    } else {
        return None;
    };
    let message = format!(
        "This is a trivial classifier: it selects {}, though {:.0}% have a positive outcome. Its gaps are near 0 \
         for that reason alone, and its accuracy says little. Set `missCost` to `missCost=balanced`, or select a \
         fixed number with `top`.",
        if few == 0.0 { none } else { hardly },
        100.0 * positives / count
    );
    Some(WarningCode::TrivialClassifier.warning(message).option("missCost"))
}

pub fn empty_cells(training: &Dataset, classes: &[String; 2]) -> Option<Warning> {
    let describe = |(name, sizes): (&String, [f64; 2])| match sizes {
        [0.0, 0.0] => Some(format!("{} at all", quoted(name))),
        _ => sizes
            .iter()
            .position(|&size| size == 0.0)
            .map(|at| format!("{} with the outcome {}", quoted(name), quoted(&classes[at]))),
    };
    let empty: Vec<String> = training.names.iter().zip(training.sizes()).filter_map(describe).collect();
    (!empty.is_empty()).then(|| {
        WarningCode::EmptyCell.warning(format!(
            "Training has no rows of {}. A weight or a constraint that needs such rows is skipped for that group.",
            listed(empty.into_iter())
        ))
    })
}
