//! Which of a column's values are meant: some labels, all but some, or a range of numbers.

use crate::error::{ErrorCode, Result, Warning, WarningCode};
use crate::stats::extent;
use crate::table::column::Column;
use crate::table::label_key;
use crate::wording::{quoted, quoted_list, rounded};
use serde::Deserialize;
use std::collections::{HashMap, HashSet};
use tsify::Tsify;

/// A value must meet every part that is given. A missing one meets none, unless `among` names its exact mark.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Condition {
    /// It is one of these labels.
    pub among: Option<Vec<String>>,
    /// It is none of these.
    pub not: Vec<String>,
    /// It is this number or more.
    pub min: Option<f64>,
    /// It is this number or less.
    pub max: Option<f64>,
}

/// What spellings of one value share. In a column of numbers, the column says what `1,234` is.
fn key_of(column: &Column, row: usize) -> String {
    let cell = column.cell(row);
    let is_number = column.all_numbers() && cell.len() < 15 && !column.number(row).is_nan();
    if is_number { column.number(row).to_string() } else { label_key(cell) }
}

fn names(labels: &HashSet<String>, column: &Column, row: usize) -> bool {
    labels.contains(&key_of(column, row)) || labels.contains(&label_key(column.cell(row)))
}

impl Condition {
    fn is_range(&self) -> bool {
        self.min.is_some() || self.max.is_some()
    }

    /// Whether each of `rows` meets it.
    pub(super) fn test(&self, column: &Column, rows: &[u32]) -> Result<Vec<bool>> {
        let range = self.min.unwrap_or(f64::NEG_INFINITY)..=self.max.unwrap_or(f64::INFINITY);
        if range.is_empty() {
            let message = format!(
                "The range for column {} runs backwards, from {} to {}.",
                quoted(column.name()),
                range.start(),
                range.end()
            );
            return Err(ErrorCode::BadOption.error(message).column(column.name()));
        }
        let keys = |labels: &[String]| labels.iter().map(|label| label_key(label)).collect::<HashSet<_>>();
        let among = self.among.as_deref().map(keys);
        let not = keys(&self.not);
        let fits = |row: usize| match &among {
            _ if !not.is_empty() && names(&not, column, row) => false,
            Some(among) => names(among, column, row),
            None => !column.is_missing(row, false),
        };
        let mut by_spelling = HashMap::new();
        let mut fits_as_spelt =
            |row: usize| *by_spelling.entry(column.cell(row)).or_insert_with(|| fits(row));
        let mut passes: Vec<bool> = rows.iter().map(|&row| fits_as_spelt(row as usize)).collect();
        if self.is_range() {
            let left: Vec<u32> =
                rows.iter().zip(&passes).filter(|(_, passes)| **passes).map(|(&row, _)| row).collect();
            let numbers = column.numbers_for("a range", &left)?;
            for (passes, number) in passes.iter_mut().filter(|passes| **passes).zip(numbers) {
                *passes = range.contains(&number);
            }
        }
        Ok(passes)
    }

    /// What the column holds, for a message that no row meets the condition.
    pub(super) fn why_none(&self, column: &Column, rows: &[u32]) -> String {
        let rows = || rows.iter().map(|&row| row as usize).filter(|&row| !column.is_missing(row, false));
        if rows().next().is_none() {
            return "They have no value there.".to_owned();
        }
        if self.is_range() {
            let (low, high) = extent(rows().map(|row| column.number(row)));
            return format!("Their values run from {} to {}.", rounded(low), rounded(high));
        }
        format!("Their labels are {}.", quoted_list(&spellings(column, rows())))
    }

    /// A label that no row of the whole file has is most likely mistyped, and would silently change nothing.
    pub(super) fn unknown_label_warning(
        &self,
        option: &str,
        column: &Column,
        rows: usize,
    ) -> Option<Warning> {
        let mut unknown: Vec<&String> = self.among.iter().flatten().chain(&self.not).collect();
        let mut seen = HashSet::new();
        for row in (0..rows).filter(|&row| seen.insert(column.cell(row))) {
            let keys = [key_of(column, row), label_key(column.cell(row))];
            unknown.retain(|label| !keys.contains(&label_key(label)));
            if unknown.is_empty() {
                return None;
            }
        }
        let message = format!(
            "The option `{option}` names {}, which no row has in column {}. Its values are {}.",
            quoted_list(&unknown),
            quoted(column.name()),
            quoted_list(&spellings(column, 0..rows))
        );
        Some(WarningCode::UnusedOption.warning(message).option(option).column(column.name()))
    }
}

fn spellings<'a>(column: &Column<'a>, rows: impl Iterator<Item = usize>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    rows.map(|row| column.cell(row)).filter(|cell| !cell.is_empty() && seen.insert(*cell)).collect()
}
