//! A first look at a table: its opening rows, each column's type, and a guess at the roles.

use super::column::Column;
use super::dependence::Probe;
use super::diagnostics::Typos;
use super::guess_roles::{Guess, guess, likely_positive};
use super::ordered_labels::evident_order;
use super::prepare::Reading;
use super::read::NonDataRow;
use super::{Coding, ColumnType, Preparation, StepReport, Table, groups};
use crate::error::Warning;
use crate::stats::extent;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

const SHOWN_ROWS: usize = 50;
/// Cells examined in all, so that a first look is quick whatever the table's size.
const EXAMINED_CELLS: usize = 2_000_000;
const MAX_LISTED_LABELS: usize = 100;

/// A column as it was meant to be: a few damaged cells are overlooked. So it is given the role that it would have had,
/// and the analysis then names the damage.
#[derive(Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct ColumnSummary {
    /// As the header spells it.
    pub name: String,
    /// Its type in any other role than the group.
    #[serde(rename = "type")]
    pub column_type: ColumnType,
    /// Its type if it is the group, where whole numbers may be codes.
    pub group_type: ColumnType,
    /// The distinct values as first spelt, unless there are more than 100.
    pub labels: Option<Vec<String>>,
    /// The labels from lowest to highest, if an order is given or evident.
    #[serde(default)]
    pub order: Option<Vec<String>>,
    /// The label that seems to mean yes.
    pub likely_positive: Option<String>,
    /// Where the values are numbers, or labels that were given an order.
    pub numbers: Option<NumberSummary>,
    /// The columns that a formula links it to, and that are therefore no default features if it is the outcome.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[tsify(optional)]
    pub linked: Vec<String>,
    /// The cells of the opening rows.
    pub head: Vec<String>,
}

/// The range and the middle of a column of numbers.
#[derive(Debug, Serialize, Deserialize, Tsify)]
pub struct NumberSummary {
    /// The smallest.
    pub min: f64,
    /// The upper median.
    pub median: f64,
    /// The largest.
    pub max: f64,
    /// Whether all are integers.
    pub whole: bool,
    /// In a probe, where they are cut by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub threshold: Option<f64>,
}

/// A first look at a table.
#[derive(Debug, Serialize, Tsify)]
pub struct Preview {
    /// The rows under the header.
    pub rows: usize,
    /// The rows left after each condition of `where` in turn.
    pub left: Vec<usize>,
    /// What came of each step in `prepare`.
    pub steps: Vec<StepReport>,
    /// The columns that have a name.
    pub columns: Vec<ColumnSummary>,
    /// The columns' likely roles.
    pub guess: Guess,
    /// Whether the rows are the templates and terms of a probe.
    #[serde(rename = "isProbe")]
    pub is_probe: bool,
    /// Warnings that apply whichever columns are used.
    pub warnings: Vec<Warning>,
}

impl Preview {
    /// Looks at as many rows as can be done quickly.
    pub fn of(table: &Table) -> Self {
        Self::as_read_by(table, &Preparation::default())
    }

    /// The same, with the types and orders that `preparation` gives.
    pub fn as_read_by(table: &Table, preparation: &Preparation) -> Self {
        let reading = Reading { preparation, later: &[] };
        let examined = table.row_count().min(EXAMINED_CELLS / table.layout.names.len());
        let probe = Probe::of(table);
        let named = (0..table.layout.names.len()).filter(|&index| !table.layout.names[index].is_empty());
        let columns: Vec<_> = named
            .map(|index| {
                // An analysis names the fault in an order.
                let column = reading.column_at(table, index, examined);
                summarise(
                    column.unwrap_or_else(|_| Column::at(table, index, examined, None)),
                    examined,
                    probe.is_some(),
                )
            })
            .collect();
        Self {
            rows: table.row_count(),
            left: table.rows_left.clone(),
            steps: Vec::new(),
            guess: guess(&columns, probe.as_ref()),
            is_probe: probe.is_some(),
            columns,
            warnings: table.warnings(),
        }
    }
}

fn summarise(mut column: Column, examined: usize, is_probe: bool) -> ColumnSummary {
    let table = column.table();
    column.count_days();
    // Whoever chose numbers or labels can still see what the cells are.
    column.forced.take_if(|forced| matches!(forced, ColumnType::Numeric | ColumnType::Categorical));
    let mut rows = column.known_rows((0..examined as u32).filter(|&row| table.is_data(row as usize)));
    if let Some(typos) = Typos::among(&column, &rows) {
        rows.retain(|row| typos.rows.binary_search(row).is_err());
    }
    let labels = (!column.has_many_numbers(&rows, MAX_LISTED_LABELS))
        .then(|| column.labels_up_to(MAX_LISTED_LABELS, &rows, &mut Vec::new()).ok());
    let mut values = numbers_in(&column, &rows);
    let is_numeric = column.is_numeric(&rows, 2);
    let are_numbers = match column.coding {
        Coding::Plain => column.mostly_numbers() && (is_numeric || values.len() == rows.len()),
        Coding::Days => false,
        Coding::Ranks(_) => true,
    };
    let numbers = (are_numbers && !values.is_empty()).then(|| {
        let threshold = is_probe.then(|| Probe::threshold(&values));
        let (min, max) = extent(values.iter().copied());
        let middle = values.len() / 2;
        let median = *values.select_nth_unstable_by(middle, f64::total_cmp).1;
        NumberSummary { min, median, max, whole: column.all_whole(), threshold }
    });
    let labels = labels.flatten().map(|labels| labels.names);
    let kept = (0..table.row_count()).filter(|&row| table.non_data_rows[row] != Some(NonDataRow::LeftOut));
    ColumnSummary {
        name: column.name().to_owned(),
        column_type: type_of(&column, is_numeric || column.coding == Coding::Days),
        group_type: type_of(&column, groups::is_numeric_group(&column, &rows)),
        order: column
            .coding
            .order()
            .map(Vec::from)
            .or_else(|| evident_order(column.name(), labels.as_ref()?)),
        likely_positive: labels.as_deref().and_then(likely_positive),
        labels,
        numbers,
        linked: table.linked_by_formula(column.name()),
        head: kept.take(SHOWN_ROWS).map(|row| column.cell(row).to_owned()).collect(),
    }
}

#[inline(never)]
fn numbers_in(column: &Column, rows: &[u32]) -> Vec<f64> {
    rows.iter().map(|&row| column.number(row as usize)).filter(|value| !value.is_nan()).collect()
}

fn type_of(column: &Column, is_numeric: bool) -> ColumnType {
    match column.coding {
        _ if column.is_id => ColumnType::Id,
        Coding::Plain if is_numeric => ColumnType::Numeric,
        Coding::Days if is_numeric => ColumnType::Date,
        _ => ColumnType::Categorical,
    }
}
