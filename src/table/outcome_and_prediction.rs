//! Reads the outcome and the prediction together, since each says how to read the other.

use super::column::Column;
use super::diagnostics::Typos;
use super::labels::{as_boolean, normalise};
use super::{ColumnType, Columns, label_key};
use crate::error::{ErrorCode, Result, Warning, WarningCode};
use crate::stats::{Labels, Values, Variable};
use crate::wording::{quoted, quoted_list};

/// Numeric outcomes with no more distinct whole numbers than this may be classes.
const MAX_CLASS_CODES: usize = 10;
/// Labels more alike than this, by Jaro and Winkler's measure, may be one label mistyped.
const TYPO_SIMILARITY: f64 = 0.9;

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
    let may_be_codes = column.all_whole() && !column.has_many_numbers(rows, MAX_CLASS_CODES);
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
    if column.forced.is_none() && column.has_many_numbers(rows, actual.names.len().max(2)) {
        return column.numeric(rows);
    }
    let mut predicted = classes(column, rows, warnings)?;
    let says_yes_or_no = predicted.booleans().is_some();
    let outcome_does = actual.booleans().is_some() || actual.find_boolean(true).is_some();
    // As a score, 1 would stand for the positive label. Where that is "no", it would invert the model.
    let would_invert =
        says_yes_or_no && outcome_does && options.positive.as_deref().and_then(as_boolean) == Some(false);
    if column.forced.is_none()
        && column.all_numbers()
        && !would_invert
        && !predicted.names.iter().all(|name| actual.find(name).is_some())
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

    let mut codes = Vec::new();
    for (code, name) in predicted.names.iter().enumerate() {
        // Beside 1 alone, −1 is a no.
        let spelling = if says_yes_or_no && as_boolean(name).is_none() { "0" } else { name };
        if let Some(found) = actual.find(name).or_else(|| actual.find_class(spelling)) {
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
