//! Complete cases: the rows with a value in each of some columns, with no roles.

use super::column::Column;
use super::usable_rows::Selection;
use super::{Columns, RowCounts, Table, groups};
use crate::error::{Result, Warning};
use crate::stats::Variable;

pub struct CompleteCases {
    /// In the order asked for.
    pub variables: Vec<Variable>,
    /// Frequency weights: how many people each row stands for; never 0.
    pub people: Vec<f64>,
    pub rows: RowCounts,
    pub warnings: Vec<Warning>,
}

impl CompleteCases {
    /// `options` gives the count, types, bands and decimal mark. A group is read as it is for a test.
    pub fn read(table: &Table, names: &[impl AsRef<str>], options: &Columns) -> Result<Self> {
        let named = |name: &str| Column::named(table, name, options);
        let columns = names.iter().map(|name| named(name.as_ref())).collect::<Result<Vec<_>>>()?;
        let count = options.count.as_deref().map(named).transpose()?.map(Column::of_counts);
        let is_group = |column: &Column| {
            options.group.iter().any(|name| table.find(name).is_ok_and(|at| at == column.index()))
        };

        let used: Vec<_> = columns.iter().map(|column| (column, is_group(column))).collect();
        let Selection { rows, frequencies, counts, mut warnings } =
            Selection::of(table, &used, count.as_ref())?;

        let variable = |column: &Column| {
            let is_numeric = if is_group(column) {
                groups::is_numeric_group(column, &rows)
            } else {
                column.bands.is_none() && column.is_numeric(&rows, 2)
            };
            if is_numeric {
                return column.numeric(&rows);
            }
            let mut labels = groups::group_labels(column, &rows, &frequencies, &mut warnings)?;
            if !is_group(column) {
                labels.merge_synonyms();
            }
            labels.sort_pair();
            Ok(Variable::categorical(column.name(), labels))
        };
        let variables = columns.iter().map(variable).collect::<Result<_>>()?;
        Ok(Self { variables, people: frequencies, rows: counts, warnings })
    }
}
