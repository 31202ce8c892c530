//! Predictions that select everyone or no one, so that every gap is 0 whatever the model did.

use crate::error::{Warning, WarningCode};
use crate::stats::extent;
use crate::table::{Direction, Sample, name_hints};
use crate::wording::{quoted, rounded};

impl Sample {
    /// Where the numbers in the prediction's column seem to describe whole groups.
    pub(in crate::table) fn summary_warning(&self) -> Option<Warning> {
        self.prediction.numbers()?;
        let name = &self.prediction.name;
        let groups = self.group.labels()?.names.len();
        let is_counted = self.people.iter().any(|&frequency| frequency > 1.0);
        let is_rate = self.outcome.is_none() && is_counted && name_hints::suggests(name, name_hints::RATE);
        (is_rate || (groups > 1 && groups == self.people.len())).then(|| {
            let message = format!(
                "The rows look like summaries of groups, and column {} like a rate or a total. But it is read as \
                 each person's score, so all of a row is selected or none of it, and the gaps mean nothing. Give each \
                 group a row for those selected and a row for the rest, with their numbers as `count`.",
                quoted(name)
            );
            WarningCode::SummaryRows.warning(message).column(name)
        })
    }

    /// Warns if all `decisions` are the same. `thresholds` are those that the scores, if any, were cut at.
    pub(in crate::table) fn warn_if_constant(
        &mut self,
        decisions: &[u32],
        thresholds: &[f64],
        direction: Direction,
    ) {
        let is_explained = self.warnings.iter().any(|warning| warning.code == WarningCode::SummaryRows);
        if is_explained || decisions.iter().any(|&decision| decision != decisions[0]) {
            return;
        }
        let are_selected = decisions[0] == 1;
        let name = quoted(&self.prediction.name);
        let (option, cause) = match self.prediction.numbers() {
            None => {
                ("positive", format!("Check the positive label, and that column {name} holds the decisions."))
            }
            Some(scores) => {
                cause_in_scores(&name, extent(scores.iter().copied()), thresholds, are_selected, direction)
            }
        };
        let who = if are_selected { "Everyone" } else { "No one" };
        let message =
            format!("{who} is selected, so gaps of 0 in selection, TPR and FPR mean nothing. {cause}");
        self.warnings
            .push(WarningCode::SameDecision.warning(message).option(option).column(&self.prediction.name));
    }
}

/// The option to change, and why.
fn cause_in_scores(
    name: &str,
    (low, high): (f64, f64),
    thresholds: &[f64],
    are_selected: bool,
    direction: Direction,
) -> (&'static str, String) {
    let (lowest, highest) = extent(thresholds.iter().copied());
    let range = format!("The scores in column {name} run from {} to {}", rounded(low), rounded(high));
    let is_confidence = [1.0, 100.0].iter().any(|&full| lowest == full / 2.0 && high <= full);
    if are_selected && direction == Direction::Higher && is_confidence && low < high {
        let cause = format!(
            "{range}, never under a half. It may be the confidence in whichever label was predicted, not the chance of \
             the positive one. If so, choose the column of predicted labels; if not, raise the threshold."
        );
        return ("prediction", cause);
    }
    let cut = if lowest == highest {
        format!("the threshold, {}, lies", rounded(lowest))
    } else {
        "each group's threshold lies".to_owned()
    };
    let side = match (direction, are_selected) {
        (Direction::Higher, true) => "at or below",
        (Direction::Higher, false) => "above",
        (Direction::Lower, true) => "at or above",
        (Direction::Lower, false) => "below",
    };
    ("threshold", format!("{range}, and {cut} {side} them all. Choose a threshold among the scores."))
}
