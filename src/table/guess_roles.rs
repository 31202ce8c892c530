//! Guesses each column's role from its name and its values. Only the lab uses a guess, and shows it for changing.

use super::dependence::Probe;
use super::labels::as_boolean;
use super::model_outputs::{SCORE_WORDS, is_output};
use super::name_hints::{hint, words};
use super::preview::ColumnSummary;
use super::{ColumnType, label_key, name_hints, read_number};
use serde::Serialize;
use tsify::Tsify;

pub const DECISION_WORDS: &str = "prediction predictions predicted pred preds yhat hat decision admit admitted approved hired selected accepted verdict model";
pub const OUTCOME_WORDS: &str = "outcome label target true truth actual observed y recid graduated repaid survived default class income status result";
/// These name an outcome even where the prediction is spelt otherwise, so that the mismatch gets its message.
const CERTAIN_OUTCOME_WORDS: &str = "outcome label target truth actual";
/// Beside an outcome's own name, or alone, these name a prediction of it.
const ESTIMATE_WORDS: &str = "estimate estimated est forecast fitted expected output guess vorhersage prognose \
                              prédiction predicción previsione voorspelling";
const MONEY_WORDS: &str = "debt loan amount balance savings cost price load utilisation utilization";
/// A table with no more usable columns than this was made for an audit: it has no room for features.
const MAX_AUDIT_COLUMNS: usize = 4;
const POSITIVE_WORDS: &str = "admitted admit approved approve accepted accept hired hire pass passed good repaid granted positive selected success high";

#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Guess {
    pub group: Option<String>,
    pub outcome: Option<String>,
    pub prediction: Option<String>,
    pub count: Option<String>,
    /// The columns that a model seems to have made.
    pub outputs: Vec<String>,
}

/// The columns that have no role yet.
struct Unassigned<'a>(Vec<&'a ColumnSummary>);

impl<'a> Unassigned<'a> {
    fn take_named(
        &mut self,
        hints: &str,
        fits: impl Fn(&ColumnSummary) -> bool,
    ) -> Option<&'a ColumnSummary> {
        let ranks = self.0.iter().enumerate().filter(|(_, column)| fits(column));
        // Of prob_0 and prob_1, the second is the probability of a positive.
        let (.., at) = ranks
            .filter_map(|(at, column)| Some((column.name.ends_with('0'), hint(&column.name, hints)?, at)))
            .min()?;
        Some(self.0.remove(at))
    }

    fn take_first(&mut self, fits: impl Fn(&ColumnSummary) -> bool) -> Option<&'a ColumnSummary> {
        self.0.iter().position(|column| fits(column)).map(|at| self.0.remove(at))
    }

    fn take_last(&mut self, fits: impl Fn(&ColumnSummary) -> bool) -> Option<&'a ColumnSummary> {
        self.0.iter().rposition(|column| fits(column)).map(|at| self.0.remove(at))
    }

    /// A column of two labels that only its values show to be a decision. One yes or no among several is a feature.
    fn take_decision(&mut self, is_narrow: bool) -> Option<&'a ColumnSummary> {
        let fits =
            |column: &ColumnSummary| is_binary(column) && hint(&column.name, name_hints::GROUP).is_none();
        let has_label = |column: &ColumnSummary, test: fn(&String) -> bool| {
            fits(column) && column.labels.iter().flatten().any(test)
        };
        let is_answer = |column: &ColumnSummary| has_label(column, |label| as_boolean(label).is_some());
        let answers = self.0.iter().filter(|column| is_answer(column)).count();
        self.take_last(|column| is_narrow && fits(column))
            .or_else(|| {
                self.take_last(|column| {
                    !is_answer(column) && has_label(column, |label| sounds_positive(label))
                })
            })
            .or_else(|| self.take_last(|column| answers == 1 && is_answer(column)))
    }
}

fn is_numeric(column: &ColumnSummary) -> bool {
    column.column_type == ColumnType::Numeric
}

fn is_binary(column: &ColumnSummary) -> bool {
    column.labels.as_ref().is_some_and(|labels| labels.len() == 2)
}

fn is_probability(column: &ColumnSummary) -> bool {
    is_numeric(column)
        && column.numbers.as_ref().is_some_and(|numbers| numbers.min >= 0.0 && numbers.max <= 1.0)
}

/// Whether `prediction` could be a prediction of `outcome`.
fn could_predict(prediction: &ColumnSummary, outcome: &ColumnSummary) -> bool {
    match (&prediction.labels, &outcome.labels) {
        _ if is_probability(prediction) => !is_numeric(outcome) || is_probability(outcome),
        _ if is_numeric(prediction) || (prediction.numbers.is_some() && is_binary(outcome)) => true,
        (Some(predicted), Some(actual)) if !is_numeric(outcome) => predicted.iter().all(|label| {
            actual.iter().any(|other| {
                label_key(other) == label_key(label)
                    || (as_boolean(label).is_some() && as_boolean(other) == as_boolean(label))
            })
        }),
        _ => false,
    }
}

/// Whether a column's values show it to be a prediction, where its name does not.
fn shows_prediction(column: &ColumnSummary, outcome: Option<&ColumnSummary>, is_narrow: bool) -> bool {
    if [name_hints::GROUP, name_hints::AMOUNT, name_hints::RATE, MONEY_WORDS]
        .iter()
        .any(|hints| hint(&column.name, hints).is_some())
    {
        return false;
    }
    let is_word = |label: &String| as_boolean(label).is_none() && read_number(label).is_none();
    let has_outcomes_words = !is_numeric(column)
        && column.labels.iter().flatten().any(is_word)
        && outcome.is_some_and(|outcome| could_predict(column, outcome));
    // Any share lies from 0 to 1, and any answer may be a yes or a no. So one sign is not enough.
    let is_short_name = words(&column.name).iter().all(|word| word.len() <= 2);
    let fits = outcome.is_none_or(|outcome| could_predict(column, outcome));
    let has_outcomes_form = outcome.is_some_and(|outcome| is_numeric(outcome) == is_numeric(column));
    let signs = [is_probability(column), is_narrow, is_short_name].into_iter().filter(|&sign| sign).count();
    has_outcomes_words || (fits && signs >= 2 && (is_probability(column) || has_outcomes_form))
}

pub fn guess(columns: &[ColumnSummary], probe: Option<&Probe>) -> Guess {
    let is_usable = |column: &&ColumnSummary| {
        hint(&column.name, name_hints::INDEX).is_none()
            && probe.is_none_or(|probe| ![&probe.templates.name, &probe.terms.name].contains(&&column.name))
            && column.column_type != ColumnType::Date
            && (is_numeric(column) || column.labels.as_ref().is_some_and(|labels| !labels.is_empty()))
    };
    let mut unassigned = Unassigned(columns.iter().filter(is_usable).collect());
    let is_narrow = unassigned.0.len() <= MAX_AUDIT_COLUMNS;
    let count = unassigned.take_named(name_hints::COUNT, |column| {
        words(&column.name).len() == 1
            && column.numbers.as_ref().is_some_and(|numbers| numbers.whole && numbers.min >= 0.0)
    });
    let group = unassigned.take_named(name_hints::GROUP, |_| true);
    // Among features, `credit_score` is something that a person has.
    let is_score = |column: &ColumnSummary| {
        column.numbers.is_some()
            && (is_narrow
                || words(&column.name).len() == 1
                || is_output(&column.name, || is_probability(column)))
    };
    let score = unassigned
        .take_named(SCORE_WORDS, is_probability)
        .or_else(|| unassigned.take_named(SCORE_WORDS, is_score));
    let decision = unassigned.take_named(DECISION_WORDS, |_| true);

    // A score shows more than the decisions made from it, but only probabilities come with a threshold.
    let prediction = score.filter(|score| is_probability(score)).or(decision).or(score);
    let named_outcome = unassigned
        .take_named(OUTCOME_WORDS, |column| {
            prediction.is_none_or(|prediction| could_predict(prediction, column))
        })
        .or_else(|| unassigned.take_named(CERTAIN_OUTCOME_WORDS, |_| true));
    let prediction = prediction
        .or_else(|| {
            unassigned.take_named(ESTIMATE_WORDS, |column| {
                named_outcome.is_none_or(|outcome| could_predict(column, outcome))
            })
        })
        .or_else(|| unassigned.take_last(|column| shows_prediction(column, named_outcome, is_narrow)));
    // A probe's numbers are its scores, whatever they are called.
    let prediction =
        prediction.or_else(|| unassigned.take_last(|column| probe.is_some() && is_numeric(column)));
    let group = group
        .or_else(|| unassigned.take_first(|column| column.numbers.is_none()))
        .or_else(|| unassigned.take_first(|_| true));
    let outcome = named_outcome.or_else(|| {
        let Some(prediction) = prediction else { return unassigned.take_decision(is_narrow) };
        let fits = |column: &ColumnSummary| {
            could_predict(prediction, column) && hint(&column.name, name_hints::GROUP).is_none()
        };
        // Among many columns, any two labels beside a score are no sign of an outcome.
        let has_answer = |column: &ColumnSummary| {
            is_narrow || prediction.numbers.is_none() || column.labels.iter().flatten().any(sounds_positive)
        };
        unassigned.take_last(|column| fits(column) && is_binary(column) && has_answer(column)).or_else(|| {
            unassigned.take_last(|column| fits(column) && is_numeric(column) == is_numeric(prediction))
        })
    });
    // With nothing that predicts it, the outcome is itself the decision to examine.
    let (outcome, prediction) = if prediction.is_some() { (outcome, prediction) } else { (None, outcome) };
    let is_output = |column: &&ColumnSummary| is_output(&column.name, || is_probability(column));
    let name = |column: Option<&ColumnSummary>| column.map(|column| column.name.clone());
    Guess {
        group: name(group).or_else(|| Some(probe?.terms.name.clone()).filter(|name| !name.is_empty())),
        outcome: name(outcome),
        prediction: name(prediction),
        count: name(count),
        outputs: columns.iter().filter(is_output).map(|column| column.name.clone()).collect(),
    }
}

fn sounds_positive(label: impl AsRef<str>) -> bool {
    let label = label.as_ref();
    as_boolean(label) == Some(true)
        || label.starts_with(['>', '≥'])
        || (hint(label, POSITIVE_WORDS).is_some() && hint(label, "not no non").is_none())
}

pub fn likely_positive(labels: &[String]) -> Option<String> {
    let last = || labels.iter().max_by_key(|label| label_key(label));
    labels.iter().find(|label| sounds_positive(label)).or_else(last).cloned()
}
