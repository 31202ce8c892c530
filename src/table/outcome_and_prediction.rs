//! Reads the outcome and the prediction together, since each says how to read the other.

use super::column::Column;
use super::diagnostics::Typos;
use super::labels::{as_boolean, normalise};
use super::ordered_labels::{evident_order, rank_in};
use super::selected_label::{
    MAX_DECISIONS, in_outcome_labels, selected_decisions, selected_needed, unknown_selected,
};
use super::{Coding, ColumnType, Columns, label_key};
use crate::error::{ErrorCode, Result, Warning, WarningCode};
use crate::stats::{Labels, Values, Variable};
use crate::wording::{quoted, quoted_list};

/// Numeric outcomes with no more distinct whole numbers than this may be classes.
const MAX_CLASS_CODES: usize = 10;
/// Labels more alike than this, by Jaro and Winkler's measure, may be one label mistyped.
const TYPO_SIMILARITY: f64 = 0.9;

/// Where only one of the two has an order, the other takes it too if it has the same labels.
pub fn share_order<'a>(outcome: &mut Column<'a>, prediction: &mut Column<'a>) -> Result<()> {
    let (ordered, other) =
        if outcome.coding.order().is_some() { (outcome, prediction) } else { (prediction, outcome) };
    match ordered.coding.order() {
        Some(order) if other.coding == Coding::Plain && other.fits_order(order) => other.set_order(order),
        _ => Ok(()),
    }
}

pub fn read_outcome(
    column: &Column,
    rows: &[u32],
    options: &Columns,
    warnings: &mut Vec<Warning>,
) -> Result<Variable> {
    let typos = Typos::among(column, rows);
    warnings.extend(typos.as_ref().map(|typos| typos.warning(column)));
    if !column.is_numeric(rows, 2) || has_positive_code(column, rows, options) {
        return Ok(Variable::categorical(column.name(), classes(column, rows, warnings)?));
    }
    let may_be_codes = column.coding == Coding::Plain
        && column.all_whole()
        && !column.has_many_numbers(rows, MAX_CLASS_CODES);
    if column.forced.is_none() && may_be_codes && typos.is_none() {
        let message = format!(
            "Column {} is read as numeric. If its numbers stand for classes, set its type to `types=categorical`.",
            quoted(column.name())
        );
        warnings.push(WarningCode::ReadAsNumbers.warning(message).option("types").column(column.name()));
    }
    column.numeric(rows)
}

/// Naming one of its values as the positive one makes classes of a column of whole numbers.
fn has_positive_code(column: &Column, rows: &[u32], options: &Columns) -> bool {
    let occurs = |positive: &String| {
        column.labels(rows, &mut Vec::new()).is_ok_and(|labels| labels.find(positive).is_some())
    };
    column.forced.is_none() && column.all_whole() && options.positive.as_ref().is_some_and(occurs)
}

fn classes(column: &Column, rows: &[u32], warnings: &mut Vec<Warning>) -> Result<Labels> {
    let mut labels = column.labels(rows, warnings)?;
    labels.merge_synonyms();
    Ok(labels)
}

/// Predicted classes come back with the codes and names of a categorical outcome.
pub fn read_prediction(
    column: &Column,
    rows: &[u32],
    outcome: Option<&mut Variable>,
    options: &Columns,
    warnings: &mut Vec<Warning>,
) -> Result<Variable> {
    warnings.extend(Typos::among(column, rows).map(|typos| typos.warning(column)));
    let Some(selected) = &options.selected else {
        return read_as_spelt(column, rows, outcome, options, warnings);
    };
    let classes = outcome.as_ref().is_some_and(|outcome| outcome.labels().is_some());
    match (selected_decisions(column, rows, options, warnings), outcome) {
        // With no prediction, the outcome stands in for one.
        (_, Some(outcome)) if outcome.name == column.name() => {
            read_as_spelt(column, rows, Some(outcome), options, warnings)
        }
        (Some(decisions), Some(Variable { name, values: Values::Labels(actual) })) => {
            Ok(Variable::categorical(column.name(), in_outcome_labels(&decisions, (name, actual), options)?))
        }
        (Some(decisions), _) => Ok(Variable::categorical(column.name(), decisions)),
        (None, outcome) => match read_as_spelt(column, rows, outcome, options, warnings) {
            Ok(prediction) if classes || prediction.numbers().is_some() => {
                let [name, selected] = [column.name(), selected].map(quoted);
                let message = format!(
                    "The option `selected` is not used, since {selected} is no label of column {name}."
                );
                warnings.push(
                    WarningCode::UnusedOption.warning(message).option("selected").column(column.name()),
                );
                Ok(prediction)
            }
            Err(error) if error.code != ErrorCode::SelectedNeeded => Err(error),
            _ => Err(unknown_selected(column, selected, &column.labels(rows, &mut Vec::new())?)),
        },
    }
}

fn read_as_spelt(
    column: &Column,
    rows: &[u32],
    outcome: Option<&mut Variable>,
    options: &Columns,
    warnings: &mut Vec<Warning>,
) -> Result<Variable> {
    match outcome {
        _ if column.forced == Some(ColumnType::Numeric) => column.numeric(rows),
        Some(Variable { name, values: Values::Labels(actual) }) => {
            of_classes(column, rows, (name, actual), options, warnings)
        }
        outcome => without_classes(column, rows, outcome.is_some(), options, warnings),
    }
}

/// With no outcome, or a numeric one, there are no labels to match.
fn without_classes(
    column: &Column,
    rows: &[u32],
    has_outcome: bool,
    options: &Columns,
    warnings: &mut Vec<Warning>,
) -> Result<Variable> {
    let is_cut = options.is_cut();
    let is_named = !is_cut && !has_outcome && has_positive_code(column, rows, options);
    if column.is_numeric(rows, 2) && !is_named {
        return column.numeric(rows);
    }
    let predicted = classes(column, rows, warnings)?;
    let is_decision = predicted.booleans().is_some() || is_named || (has_outcome && !is_cut);
    if column.forced.is_none() && column.all_numbers() && !is_decision {
        return column.numeric(rows);
    }
    Ok(Variable::categorical(column.name(), predicted))
}

fn of_classes(
    column: &Column,
    rows: &[u32],
    (outcome, actual): (&str, &mut Labels),
    options: &Columns,
    warnings: &mut Vec<Warning>,
) -> Result<Variable> {
    let order = column.coding.order();
    let is_score = match order {
        Some(order) => order.len() > 2 && !actual.names.iter().all(|name| rank_in(order, name).is_some()),
        None => column.has_many_numbers(rows, actual.names.len().max(2)),
    };
    if column.forced.is_none() && is_score {
        return column.numeric(rows);
    }
    let mut predicted = classes(column, rows, warnings)?;
    let mut find = actual.finder();
    let says_yes_or_no = predicted.booleans().is_some();
    let outcome_does = actual.booleans().is_some() || actual.find_boolean(true).is_some();
    // As a score, 1 would stand for the positive label. Where that is "no", it would invert the model.
    let would_invert =
        says_yes_or_no && outcome_does && options.positive.as_deref().and_then(as_boolean) == Some(false);
    if column.forced.is_none()
        && column.all_numbers()
        && order.is_none()
        && !would_invert
        && !predicted.names.iter().all(|name| find(name).is_some())
    {
        if says_yes_or_no && !outcome_does {
            let message = format!(
                "Column {} is not spelt as the outcome is, so it is read as a score: 1 stands for the positive label.",
                quoted(column.name())
            );
            warnings.push(WarningCode::ReadAsNumbers.warning(message).column(column.name()));
        }
        return column.numeric(rows);
    }

    let is_new = |name: &&String| find(name).is_none();
    let new: Vec<String> = predicted.names.iter().filter(is_new).cloned().collect();
    let all = [&actual.names[..], &new[..]].concat();
    // A grade may be predicted though no one got it.
    let is_one_scale = match order {
        Some(order) => all.iter().all(|name| rank_in(order, name).is_some()),
        None => actual.names.len() > 2 && evident_order(outcome, &all).is_some(),
    };
    if is_one_scale {
        actual.names = all;
        find = actual.finder();
    }
    let mut codes = Vec::new();
    for (code, name) in predicted.names.iter().enumerate() {
        // Beside 1 alone, −1 is a no.
        let spelling = if says_yes_or_no && as_boolean(name).is_none() { "0" } else { name };
        let found = find(name).or_else(|| actual.find_class(spelling));
        if let Some(found) = found.or_else(|| any_negative(actual, name, options)) {
            codes.push(found);
        } else if is_other_class(actual, &predicted, spelling, options) {
            codes.push(actual.names.len());
            warnings.push(WarningCode::MatchedLabels.warning(format!(
                "No one has the outcome {} in column {}. It is treated as the opposite of {}.",
                quoted(name),
                quoted(outcome),
                quoted(&actual.names[0])
            )));
            actual.names.push(name.clone());
            find = actual.finder();
        } else if are_other_words(actual, &predicted) {
            return Err(selected_needed(column, &predicted, (outcome, actual)));
        } else {
            let row = predicted.first_with(code);
            let problem = format!(
                "which is neither a score nor a label of {}: those are {}. Spell the predictions as the outcomes are.",
                quoted(outcome),
                quoted_list(&actual.names)
            );
            return Err(column.cell_notice(ErrorCode::UnknownLabel, rows[row] as usize, &problem));
        }
    }
    predicted.recode(&[], |code| codes[code]);
    predicted.names.clone_from(&actual.names);
    Ok(Variable::categorical(column.name(), predicted))
}

/// Whether the decisions have words of their own. If they are the outcome's but for a stray label, that is a typo.
fn are_other_words(actual: &Labels, predicted: &Labels) -> bool {
    let find = actual.finder();
    let is_shared = |name: &&String| {
        find(name).is_some() || (as_boolean(name).is_some() && actual.find_class(name).is_some())
    };
    let (shared, own): (Vec<&String>, Vec<&String>) = predicted.names.iter().partition(is_shared);
    let is_typo = |name: &&String| {
        actual
            .names
            .iter()
            .any(|other| strsim::jaro_winkler(&normalise(other), &normalise(name)) >= TYPO_SIMILARITY)
    };
    match shared.len() {
        0 => own.len() <= MAX_DECISIONS,
        1 => own.len() == 1 && actual.names.len() == 2 && !own.iter().any(is_typo),
        _ => false,
    }
}

/// For “not Paid”, as our downloads name the rest beside the positive label “Paid”: one of the rest.
fn any_negative(actual: &Labels, name: &str, options: &Columns) -> Option<usize> {
    let positive = actual.find_class(options.positive.as_deref()?)?;
    let is_negation = actual.find_class(name.strip_prefix("not ")?) == Some(positive);
    (0..actual.names.len()).find(|&code| is_negation && code != positive)
}

/// Whether a predicted label is the other class of an outcome that happens to hold only one.
fn is_other_class(actual: &Labels, predicted: &Labels, name: &str, options: &Columns) -> bool {
    let [only] = actual.names.as_slice() else { return false };
    if as_boolean(only).is_some() || as_boolean(name).is_some() {
        return as_boolean(only).is_some() && as_boolean(name).is_some();
    }
    let is_positive =
        options.positive.as_ref().is_some_and(|positive| label_key(positive) == label_key(name));
    is_positive
        || (predicted.find(only).is_some()
            && strsim::jaro_winkler(&normalise(only), &normalise(name)) < TYPO_SIMILARITY)
}
