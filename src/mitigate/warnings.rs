//! Why a trained rule's results may mislead.

use super::method::Notes;
use super::people::People;
use crate::error::{Warning, WarningCode};
use crate::wording::{listed, quoted};

/// A model that says yes, or no, this many times more seldom than it is right to has all but given up on that outcome.
const TRIVIAL: f64 = 10.0;

pub fn trivial_warning(chances: &[f64], people: &People) -> Option<Warning> {
    let count = people.count() as f64;
    let selected: f64 = chances.iter().sum();
    let positives = people.outcome.iter().filter(|&&outcome| outcome).count() as f64;
    let (few, hardly, none) = if TRIVIAL * selected < positives {
        (selected, "almost no one", "no one")
    } else if TRIVIAL * (count - selected) < count - positives {
        (count - selected, "almost everyone", "everyone")
    } else {
        return None;
    };
    let message = format!(
        "This is a trivial classifier: it selects {}, though {:.0}% have a positive outcome. Its gaps are near 0 for \
         that reason alone, and its accuracy says little. Set “missCost”, such as to balanced, or give a number of \
         places as “top”.",
        if few == 0.0 { none } else { hardly },
        100.0 * positives / count
    );
    Some(WarningCode::TrivialClassifier.warning(message).option("missCost"))
}

impl Notes {
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        if self.separable {
            self.warnings.push(WarningCode::Separable.warning(
                "The features separate the training outcomes perfectly. Check that none of them gives the outcome \
                 away, and that there are many more rows than features.",
            ));
        }
        if self.unsettled {
            self.warnings.push(WarningCode::NotConverged.warning(
                "Training stopped before it converged, so its last model is used, and a constraint may not hold. \
                 Try a lower strength or gentler parameters.",
            ));
        }
        std::mem::take(&mut self.warnings)
    }
}

pub fn empty_cells(training: &People, classes: &[String; 2]) -> Option<Warning> {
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
