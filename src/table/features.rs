//! A table as something to learn from: each row's group, its outcome and its features.

use super::column::Column;
use super::model_outputs::is_output;
use super::study_design_columns::ConditionReader;
use super::unlabelled_rows::Unlabelled;
use super::{
    Bands, Coding, Columns, Named, Requirements, RowCounts, Sample, Table, Treatment, diagnostics, groups,
};
use crate::error::{ErrorCode, Result, Warning, WarningCode};
use crate::limits;
use crate::stats::{Labels, Scale, Variable};
use crate::wording::{quoted, quoted_list};
use serde::{Deserialize, Serialize};

const MAX_FEATURES: usize = 200;
const MAX_GROUPS: usize = 50;
/// Rows times features.
const MAX_CELLS: usize = 10_000_000;
/// The code of a missing label. A missing number is NaN.
pub const MISSING: u32 = u32::MAX;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Feature {
    pub variable: Variable,
    /// Whether it is the group, or a part of it.
    pub sensitive: bool,
    pub coding: Coding,
}

/// The rows that have a group and an outcome.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Examples {
    /// In the table's order.
    pub features: Vec<Feature>,
    /// Each row's group.
    pub group: Labels,
    /// Whether each row's outcome is positive. In a regression none is.
    pub outcome: Vec<bool>,
    /// The outcome of a regression.
    pub amounts: Option<Variable>,
    /// Row weights, with a mean of 1.
    pub weights: Option<Vec<f64>>,
    /// Where the group's columns were cut.
    pub bands: Named<Bands>,
    /// The negative and the positive label.
    pub classes: [String; 2],
    /// Each row's cluster, if rows belong together.
    pub clusters: Option<Vec<u32>>,
    /// Each row's index among the table's data rows, rising.
    pub source_rows: Vec<u32>,
    /// The rows with no outcome, if they are unlike the others.
    pub unlabelled: Option<Unlabelled>,
    /// The name of each column that a formula made, with that of a column that it follows from.
    pub computed_from: Vec<[String; 2]>,
    /// The rows that were read, used and dropped.
    pub rows: RowCounts,
    /// Why the result may mislead.
    pub warnings: Vec<Warning>,
}

impl Examples {
    /// Without `features`, every named column is one, except the outcome, the cluster, the weight, any predictions, and
    /// the columns that a formula links to the outcome.
    pub fn select(table: &Table, options: &Columns, features: Option<&[String]>) -> Result<Self> {
        let examples = Self::read(table, options, features, Requirements::ALL)?;
        let Some(amounts) = &examples.amounts else { return Ok(examples) };
        ErrorCode::BadOption.fail(format!(
            "Column {} is numeric, but these methods need a binary outcome. Choose another outcome, or set its type to \
             `types=categorical` and name the positive label.",
            quoted(&amounts.name)
        ))
    }

    /// The same for a model that is to score every row. It needs no group, and its outcome may be numeric.
    pub fn for_folds(table: &Table, options: &Columns, features: Option<&[String]>) -> Result<Self> {
        Self::read(table, options, features, Requirements { group: false, ..Requirements::ALL })
    }

    pub(crate) fn outcomes_of(&self, rows: &[u32]) -> Vec<bool> {
        rows.iter().map(|&row| self.outcome[row as usize]).collect()
    }

    pub(crate) fn amounts_of(&self, rows: &[u32]) -> Option<Vec<f64>> {
        self.amounts.as_ref().map(|amounts| rows.iter().map(|&row| amounts.at(row as usize)).collect())
    }

    pub(crate) fn weight(&self, row: u32) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row as usize])
    }

    fn read(
        table: &Table,
        options: &Columns,
        features: Option<&[String]>,
        needs: Requirements,
    ) -> Result<Self> {
        let Some(outcome) = &options.outcome else {
            return ErrorCode::BadOption
                .fail("The option `outcome` is required: it is what the model learns.");
        };
        let group_columns = options.group.iter().map(|name| table.find(name)).collect::<Result<Vec<_>>>()?;
        let outcome_column = table.find(outcome)?;
        if group_columns.contains(&outcome_column) {
            return ErrorCode::BadOption
                .fail(format!("Column {} cannot be both the group and the outcome.", quoted(outcome)));
        }
        let design = options.cluster_column().into_iter().chain(&options.weight);
        let design_columns: Vec<usize> = design.filter_map(|name| table.find(name).ok()).collect();
        let is_default = features.is_none();
        let chosen = feature_columns(table, features, outcome_column, &design_columns)?;

        // There is no prediction yet, so the outcome stands in for it.
        let options = &Columns { prediction: outcome.clone(), ..options.clone() };
        let needs = Requirements { counts: false, treatment: Treatment::Skip, ..needs };
        let mut sample = Sample::select(table, options, needs)?;
        sample.set_positive(options, true)?;
        let classes = sample.outcome.as_ref().and_then(Variable::labels);
        let group = sample.group.labels().expect("a numeric group was not allowed").clone();
        let advice = "Cut a numeric group into bands, or merge small groups.";
        limits::check(group.names.len() as f64, MAX_GROUPS, "groups to train for", advice)?;

        let (outcome, classes) = match classes {
            Some(Labels { codes, names }) => {
                (codes.iter().map(|&code| code == 1).collect(), [0, 1].map(|code| names[code].clone()))
            }
            None => (vec![false; group.codes.len()], Default::default()),
        };
        let mut bands = Vec::new();
        for name in &options.group {
            let column = Column::named(table, name, options)?;
            if let Some(own) = column.bands {
                bands.push((name.clone(), own.fixed(&column.numbers(&sample.source_rows)?, &column.coding)));
            }
        }
        let mut warnings = Vec::new();
        let mut columns = chosen
            .iter()
            .map(|&at| Column::named(table, &table.layout.names[at], options))
            .collect::<Result<Vec<_>>>()?;
        if is_default {
            let linked = table.linked_by_formula(&table.layout.names[outcome_column]);
            let is_linked = |column: &Column| linked.iter().any(|name| name == column.name());
            let reason = "a formula links them to the outcome";
            warnings.extend(leave_out(&mut columns, &group_columns, is_linked, reason));
            warnings.extend(drop_outputs(&mut columns, &group_columns, &sample.source_rows));
        }
        let (rows, people, responses) = (&sample.source_rows, &sample.people, &sample.responses());
        let reader = ConditionReader {
            table,
            options,
            treatment: Treatment::Resolve,
            rows,
            people,
            group: &[],
            responses,
        };
        let mut features = Vec::new();
        let mut identifiers = Vec::new();
        for column in &columns {
            let sensitive = group_columns.contains(&column.index());
            match read(column, &reader, sensitive, &mut warnings) {
                Ok(variable) => features.push(Feature { variable, sensitive, coding: column.coding.clone() }),
                Err(error) if error.code == ErrorCode::TooLarge => identifiers.push(column.name()),
                Err(error) => return Err(error),
            }
        }
        let variables = features.iter().map(|feature| &feature.variable).collect();
        sample.find_clusters(table, options, Treatment::Resolve, variables)?;
        if let Some(cluster) = sample.cluster.as_ref().filter(|_| is_default) {
            features.retain(|feature| feature.variable.name != cluster.name);
            identifiers.retain(|name| *name != cluster.name);
            warnings.retain(|warning: &Warning| warning.column.as_ref() != Some(&cluster.name));
        }
        let mut warnings = [sample.warnings, warnings].concat();
        warnings.extend(identifier_warning(&identifiers));
        warnings.extend(match sample.outcome.as_ref().and_then(Variable::numbers) {
            Some(amounts) => diagnostics::amount_leak_warning(&features, amounts),
            None => diagnostics::leak_warning(&features, &outcome),
        });
        let mut examples = Self {
            features,
            group,
            outcome,
            amounts: sample.outcome.filter(|outcome| outcome.numbers().is_some()),
            weights: sample.weight.as_ref().and_then(Variable::numbers).map(with_mean_one),
            bands,
            classes,
            clusters: sample.cluster.as_ref().and_then(Variable::labels).map(|labels| labels.codes.clone()),
            source_rows: sample.source_rows,
            unlabelled: None,
            computed_from: table.formula_links(),
            rows: sample.rows,
            warnings,
        };
        examples.find_unlabelled(table, options)?;
        Ok(examples)
    }
}

/// So the unit of the weights does not change the strength of a penalty.
fn with_mean_one(weights: &[f64]) -> Vec<f64> {
    let mean = Scale::of(weights).mean;
    weights.iter().map(|weight| weight / mean).collect()
}

pub fn identifier_warning(names: &[&str]) -> Option<Warning> {
    (!names.is_empty()).then(|| {
        WarningCode::UnusableFeature.warning(format!(
            "Left out of the features, because they look like row IDs: {}.",
            quoted_list(names)
        ))
    })
}

/// In the table's order, each once.
fn feature_columns(
    table: &Table,
    names: Option<&[String]>,
    outcome: usize,
    design: &[usize],
) -> Result<Vec<usize>> {
    let has_role = |name: &String| design.iter().chain([&outcome]).any(|&at| table.layout.names[at] == *name);
    let is_other = |name: &&String| !name.is_empty() && !has_role(name) && !table.aside.contains(name);
    let names: Vec<&String> = match names {
        Some(names) => names.iter().collect(),
        None => table.layout.names.iter().filter(is_other).collect(),
    };
    let advice = "Name fewer in the option `features`, or take a sample of the rows.";
    limits::check(names.len() as f64, MAX_FEATURES, "features", advice)?;
    limits::check(names.len() as f64 * table.row_count() as f64, MAX_CELLS, "cells to learn from", advice)?;
    let mut columns = names.into_iter().map(|name| table.find(name)).collect::<Result<Vec<_>>>()?;
    if columns.contains(&outcome) {
        let name = quoted(&table.layout.names[outcome]);
        return ErrorCode::BadOption
            .fail(format!("Column {name} is the outcome, so it cannot be a feature."));
    }
    if columns.is_empty() {
        return ErrorCode::BadOption.fail("The option `features` must name at least one column.");
    }
    columns.sort_unstable();
    columns.dedup();
    Ok(columns)
}

fn drop_outputs(columns: &mut Vec<Column>, group: &[usize], rows: &[u32]) -> Option<Warning> {
    let is_prediction = |column: &Column| {
        let is_outside = |&row: &u32| (column.number(row as usize) - 0.5).abs() > 0.5;
        let holds_probabilities = || column.is_numeric(rows, 2) && !rows.iter().any(is_outside);
        is_output(column.name(), holds_probabilities)
    };
    leave_out(columns, group, is_prediction, "they look like another model's predictions")
}

/// Leaves some columns out of the default features, unless only the group would be left.
fn leave_out(
    columns: &mut Vec<Column>,
    group: &[usize],
    is_unfit: impl Fn(&Column) -> bool,
    reason: &str,
) -> Option<Warning> {
    let is_group = |column: &Column| group.contains(&column.index());
    columns.iter().find(|column| !is_group(column) && !is_unfit(column))?;
    let unfit = columns.extract_if(.., |column| !is_group(column) && is_unfit(column));
    let names: Vec<&str> = unfit.map(|column| column.name()).collect();
    let message = format!(
        "Left out of the features, because {reason}: {}. To use them, name them in `features`.",
        quoted_list(&names)
    );
    Some(WarningCode::UnusableFeature.warning(message).option("features").column(names.first()?))
}

fn read(
    column: &Column,
    reader: &ConditionReader,
    sensitive: bool,
    warnings: &mut Vec<Warning>,
) -> Result<Variable> {
    let rows = reader.rows;
    let is_numeric = match sensitive {
        true => groups::is_numeric_group(column, rows),
        false => column.is_numeric(rows, 2) && !reader.holds_codes(column, warnings),
    };
    if sensitive && !is_numeric {
        // Reading the group has given these warnings already.
        let labels = groups::group_labels(column, rows, &vec![1.0; rows.len()], &mut Vec::new())?;
        return Ok(Variable::categorical(column.name(), labels));
    }
    let known = column.known_rows(rows.iter().copied());
    if is_numeric {
        column.check_codes(&known, 1)?;
        let numbers = fill_missing(column.numbers(&known)?, &known, rows, f64::NAN);
        return Ok(Variable::numeric(column.name(), numbers));
    }
    let mut labels = column.labels(&known, warnings)?;
    labels.codes = fill_missing(labels.codes, &known, rows, MISSING);
    Ok(Variable::categorical(column.name(), labels))
}

/// The values of the `known` rows, spread over all `rows`.
pub(super) fn fill_missing<T: Copy>(values: Vec<T>, known: &[u32], rows: &[u32], missing: T) -> Vec<T> {
    if known.len() == rows.len() {
        return values;
    }
    let mut pairs = known.iter().zip(values).peekable();
    rows.iter().map(|row| pairs.next_if(|(at, _)| *at == row).map_or(missing, |(_, value)| value)).collect()
}
