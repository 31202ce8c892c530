//! How many people have each of a column's values.

use super::column::Column;
use super::{Columns, Table, label_key};
use crate::error::Result;
use std::collections::HashMap;

impl Table {
    /// For each row under the header; 0 for one that stands for no one.
    fn people_by_row(&self, options: &Columns) -> Result<Vec<f64>> {
        let count = options.count.as_ref().map(|name| Column::named(self, name, options)).transpose()?;
        let count = count.map(Column::of_counts);
        let people = |row: usize| count.as_ref().map_or(1.0, |count| count.number(row).max(0.0));
        Ok((0..self.row_count()).map(|row| if self.is_data(row) { people(row) } else { 0.0 }).collect())
    }

    /// For each row under the header, its number or NaN, and its people.
    pub(crate) fn numbers_with_people(&self, name: &str, options: &Columns) -> Result<Vec<(f64, f64)>> {
        let column = Column::named(self, name, options)?;
        Ok((0..)
            .map(|row| column.number(row))
            .take(self.row_count())
            .zip(self.people_by_row(options)?)
            .collect())
    }

    /// The people with each of some labels in a column, however those are spelt.
    pub(crate) fn label_counts(&self, name: &str, labels: &[String], options: &Columns) -> Result<Vec<f64>> {
        let column = Column::named(self, name, options)?;
        let mut by_spelling: HashMap<&str, f64> = HashMap::new();
        for (row, people) in self.people_by_row(options)?.into_iter().enumerate() {
            *by_spelling.entry(column.cell(row)).or_default() += people;
        }
        let mut by_key: HashMap<String, f64> = HashMap::new();
        for (spelling, people) in by_spelling {
            *by_key.entry(label_key(spelling)).or_default() += people;
        }
        Ok(labels.iter().map(|label| by_key.get(&label_key(label)).copied().unwrap_or(0.0)).collect())
    }
}
