//! Warnings about a fitted model.

use crate::error::{Warning, WarningCode};

pub fn fit_warnings(is_separable: bool, not_converged: bool) -> impl Iterator<Item = Warning> {
    let separable = WarningCode::Separable.warning(
        "The features separate the training outcomes perfectly. Check that none of them leaks the outcome, \
         and that there are many more rows than features.",
    );
    let stopped = WarningCode::NotConverged.warning(
        "Training stopped before it converged, so its last model is used, and a constraint may not hold. \
         Try a lower strength or smaller parameters.",
    );
    is_separable.then_some(separable).into_iter().chain(not_converged.then_some(stopped))
}
