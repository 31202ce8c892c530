//! Another table's features, read as those of a training table were. It needs no outcome.

use super::column::Column;
use super::features::fill_missing;
use super::labels::as_boolean;
use super::usable_rows::Selection;
use super::{
    Bands, Coding, ColumnType, Columns, Examples, Feature, MISSING, Named, Preparation, RowCounts, Table,
};
use super::{groups, position_of};
use crate::error::{Error, ErrorCode, Result, Warning, WarningCode};
use crate::stats::{Labels, Variable};
use crate::wording::{counted, listed, quoted, quoted_list};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// How a training table's features were read.
#[derive(Serialize, Deserialize)]
pub struct Schema {
    /// With their labels, but no rows.
    features: Vec<Feature>,
    /// The indices of those that the model reads.
    used: Vec<usize>,
    bands: Named<Bands>,
}

impl Schema {
    pub(crate) fn of(examples: &Examples, used: &[usize]) -> Self {
        let empty = |Feature { variable, sensitive, coding }: &Feature| Feature {
            variable: match variable.labels() {
                Some(labels) => Variable::categorical(
                    &variable.name,
                    Labels { codes: Vec::new(), names: labels.names.clone() },
                ),
                None => Variable::numeric(&variable.name, Vec::new()),
            },
            sensitive: *sensitive,
            coding: coding.clone(),
        };
        Self {
            features: examples.features.iter().map(empty).collect(),
            used: used.to_vec(),
            bands: examples.bands.clone(),
        }
    }
}

/// The rows of another table, for a trained model to score.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RowsToScore {
    /// As in the training table, whose labels keep their codes. One that the model does not read has no rows.
    pub(crate) features: Vec<Feature>,
    pub(crate) group: Labels,
    pub(crate) source_rows: Vec<u32>,
    pub(crate) rows: RowCounts,
    pub(crate) warnings: Vec<Warning>,
}

impl RowsToScore {
    /// `preparation` and `options` are those of training.
    pub fn read(file: &Table, preparation: &Preparation, options: &Columns, schema: &Schema) -> Result<Self> {
        let (table, failures) = file.replayed(preparation);
        Self::of(&table, &failures, options, schema)
            .map_err(|error| error.after("In the table to score:").option("apply"))
    }

    pub(super) fn of(
        table: &Table,
        failures: &Named<Error>,
        given: &Columns,
        schema: &Schema,
    ) -> Result<Self> {
        let names = schema.used.iter().map(|&at| &schema.features[at].variable.name);
        check_columns(table, failures, &names.filter(|name| !table.has_name(name)).collect::<Vec<_>>())?;
        let mut options = Columns {
            types: given.types.clone(),
            order: given.order.clone(),
            bands: schema.bands.clone(),
            as_is: given.as_is.clone(),
            decimal: given.decimal,
            ..Columns::default()
        };
        options.types.retain(|(name, _)| table.has_name(name));
        options.order.retain(|(name, _)| table.has_name(name));
        options.bands.retain(|(name, _)| table.has_name(name));
        let Selection { rows, counts, mut warnings, .. } = Selection::of(table, &options, &[], &[])?;

        let mut features = schema.features.clone();
        let (mut blank, mut unseen) = (Vec::new(), Vec::new());
        for &at in &schema.used {
            let Feature { variable, sensitive, coding } = &mut features[at];
            let name = variable.name.clone();
            let mut column = Column::named(table, &name, &options)?;
            let known = known_rows(&[&column], &rows, *sensitive && variable.labels().is_some());
            let mut new_rows = 0;
            *variable = match variable.labels() {
                Some(trained) => {
                    let own = match sensitive {
                        true => {
                            groups::group_labels(&column, &known, &vec![1.0; known.len()], &mut Vec::new())?
                        }
                        false => column.labels(&known, &mut Vec::new())?,
                    };
                    let mut labels = recoded(own, trained);
                    new_rows =
                        labels.codes.iter().filter(|&&code| code as usize >= trained.names.len()).count();
                    labels.codes = fill_missing(labels.codes, &known, &rows, MISSING);
                    Variable::categorical(&name, labels)
                }
                None => {
                    if *coding == Coding::Days && column.coding == Coding::Plain {
                        column.set_type(Some(ColumnType::Date), column.is_as_is);
                        column.count_days();
                    }
                    if column.coding != *coding && !known.is_empty() {
                        let problem =
                            format!("but the model needs {} there, as in training.", coding.expected());
                        return Err(column.cell_notice(ErrorCode::BadValue, known[0] as usize, &problem));
                    }
                    let known = known_numbers(&column, known);
                    column.check_codes(&known, 1)?;
                    let numbers = column.numbers_for("the model", &known)?;
                    Variable::numeric(&name, fill_missing(numbers, &known, &rows, f64::NAN))
                }
            };
            let is_blank =
                |value: &f64| value.is_nan() || (variable.labels().is_some() && *value == f64::from(MISSING));
            for (list, count) in
                [(&mut blank, variable.iter().filter(is_blank).count()), (&mut unseen, new_rows)]
            {
                list.extend((count > 0).then(|| format!("{} ({})", quoted(&name), counted(count, "row"))));
            }
        }
        if !blank.is_empty() {
            warnings.push(WarningCode::MissingFeature.warning(format!(
                "Values are missing in {}. A missing number is replaced by the training mean, and a missing label is \
                 treated as a separate label.",
                listed(blank.into_iter())
            )));
        }
        if !unseen.is_empty() {
            warnings.push(WarningCode::UnseenLabel.warning(format!(
                "Some labels are unseen in training, so they do not affect a score: {}.",
                listed(unseen.into_iter())
            )));
        }
        let group = group_of(table, &given.group, &options, &rows)?;
        Ok(Self { features, group, source_rows: rows, rows: counts, warnings })
    }
}

/// Says which features the table lacks, or why a step could not make one.
fn check_columns(table: &Table, failures: &Named<Error>, absent: &[&String]) -> Result<()> {
    let Some(first) = absent.first() else { return Ok(()) };
    for name in absent {
        if let Some(at) = position_of(failures.iter().map(|(name, _)| name.as_str()), name) {
            return Err(failures[at]
                .1
                .clone()
                .after(&format!("The feature {} cannot be prepared.", quoted(name))));
        }
    }
    let lack = format!("The model needs {}.", quoted_list(absent));
    table.find(first).map(|_| ()).map_err(|error| error.after(&lack).column(first))
}

fn known_rows(columns: &[&Column], rows: &[u32], codes_are_labels: bool) -> Vec<u32> {
    let is_known =
        |&row: &u32| columns.iter().all(|column| !column.is_missing(row as usize, codes_are_labels));
    rows.iter().copied().filter(is_known).collect()
}

/// A few rows may not show that a column holds numbers, among which more codes stand for no value.
fn known_numbers(column: &Column, mut rows: Vec<u32>) -> Vec<u32> {
    rows.retain(|&row| {
        !(column.number(row as usize).is_nan() && super::labels::is_missing_number(column.cell(row as usize)))
    });
    rows
}

/// With the codes of the `trained` labels, and new codes after those.
fn recoded(mut own: Labels, trained: &Labels) -> Labels {
    let mut names = trained.names.clone();
    let exact: HashMap<&String, usize> = trained.names.iter().zip(0..).collect();
    let find = trained.finder();
    let mut code_of = |name: &String| {
        let found = exact.get(name).copied().or_else(|| find(name));
        found.or_else(|| as_boolean(name).and_then(|_| trained.find_class(name))).unwrap_or_else(|| {
            names.push(name.clone());
            names.len() - 1
        })
    };
    let codes: Vec<usize> = own.names.iter().map(&mut code_of).collect();
    own.recode(&[], |code| codes[code]);
    Labels { codes: own.codes, names }
}

/// Everyone is in one group, unless the table has all the group's columns.
fn group_of(table: &Table, names: &[String], options: &Columns, rows: &[u32]) -> Result<Labels> {
    let mut labels = Labels { codes: vec![0; rows.len()], names: vec!["Everyone".into()] };
    if !names.is_empty() && names.iter().all(|name| table.has_name(name)) {
        let columns =
            names.iter().map(|name| Column::named(table, name, options)).collect::<Result<Vec<_>>>()?;
        let known = known_rows(&Vec::from_iter(&columns), rows, true);
        let group = groups::intersect(&columns, &known, &vec![1.0; known.len()], &mut Vec::new())?;
        labels = group.labels().expect("an intersection has labels").clone();
        labels.codes = fill_missing(labels.codes, &known, rows, labels.names.len() as u32);
        labels.names.push("(missing)".into());
        labels.drop_unused();
    }
    Ok(labels)
}
