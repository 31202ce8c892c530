//! What a part of a formula gives, for each row, and how one kind of value is read as another.

use crate::error::{ErrorCode, Result};
use crate::table::Coding;
use crate::table::column::Column;
use crate::table::dates::Date;
use crate::table::labels::{as_boolean, is_missing_number};
use crate::table::ordered_labels::Ranks;
use crate::wording::quoted;

/// A missing value is NaN, `None` or empty. Yes and no are the numbers 1 and 0.
pub enum Values<'a> {
    Numbers(Vec<f64>),
    Dates(Vec<Option<Date>>),
    Labels(Vec<String>),
    /// Not yet read, since its use may say how: 20230131 is a number or a date.
    Column(Column<'a>),
}

impl<'a> Values<'a> {
    pub fn are_dates(&self) -> bool {
        matches!(self, Self::Dates(_)) || matches!(self, Self::Column(column) if column.holds_dates())
    }

    pub fn are_labels(&self) -> bool {
        match self {
            Self::Column(column) => {
                column.is_id
                    || column.coding.order().is_some()
                    || (!column.mostly_numbers() && !column.holds_dates())
            }
            _ => matches!(self, Self::Labels(_)),
        }
    }

    pub fn column(&self) -> Option<&Column<'a>> {
        if let Self::Column(column) = self { Some(column) } else { None }
    }

    /// As ranks among ordered labels. Numbers are ranks already.
    pub fn ranks(self, rows: &[u32], coding: &Coding) -> Result<Vec<f64>> {
        let ranks = Ranks::of(coding.order().unwrap_or_default());
        let rank = |label: &String| match ranks.get(label) {
            None if !label.is_empty() => {
                ErrorCode::UnknownLabel.fail(format!("{} is not {}.", quoted(label), coding.expected()))
            }
            rank => Ok(rank.unwrap_or(f64::NAN)),
        };
        if self.are_labels() { self.labels(rows).iter().map(rank).collect() } else { self.numbers(rows) }
    }

    pub fn numbers(self, rows: &[u32]) -> Result<Vec<f64>> {
        match self {
            Self::Numbers(numbers) => Ok(numbers),
            Self::Column(column) if !column.holds_dates() => numbers_in(&column, rows),
            Self::Labels(_) => ErrorCode::BadOption.fail(
                "This is text, where a number is needed. A column’s name goes in square brackets, not in quotation marks.",
            ),
            _ => ErrorCode::BadOption.fail(
                "This is a date, where a number is needed. Subtract another date from it, or take a part such as its year().",
            ),
        }
    }

    pub fn dates(self, rows: &[u32]) -> Result<Vec<Option<Date>>> {
        let typed = |text: &str| match Date::typed(text) {
            None if !text.is_empty() => ErrorCode::BadOption.fail(format!(
                "{} is not a date. Write one in quotation marks, as \"2024-12-31\".",
                quoted(text)
            )),
            date => Ok(date),
        };
        match self {
            Self::Dates(dates) => Ok(dates),
            Self::Column(column) => column.dates(rows),
            other => other.labels(rows).iter().map(|text| typed(text)).collect(),
        }
    }

    pub fn labels(self, rows: &[u32]) -> Vec<String> {
        let label_in = |column: &Column<'a>, row: usize| {
            if column.is_missing(row, false) { "" } else { column.cell(row) }
        };
        let of_number = |value: f64| if value.is_nan() { String::new() } else { value.to_string() };
        match self {
            Self::Labels(labels) => labels,
            Self::Column(column) => {
                rows.iter().map(|&row| label_in(&column, row as usize).to_owned()).collect()
            }
            Self::Numbers(numbers) => numbers.into_iter().map(of_number).collect(),
            Self::Dates(dates) => {
                dates.into_iter().map(|date| date.map(Date::written).unwrap_or_default()).collect()
            }
        }
    }
}

/// A column of yes and no counts as 1 and 0.
fn numbers_in(column: &Column, rows: &[u32]) -> Result<Vec<f64>> {
    let cell = |row: u32| column.cell(row as usize);
    let of_boolean = |&row: &u32| match as_boolean(cell(row)) {
        None if is_missing_number(cell(row)) => Some(f64::NAN),
        said => said.map(f64::from),
    };
    if !column.mostly_numbers()
        && column.coding == Coding::Plain
        && let Some(numbers) = rows.iter().map(of_boolean).collect()
    {
        return Ok(numbers);
    }
    let known: Vec<u32> = rows.iter().copied().filter(|&row| !is_missing_number(cell(row))).collect();
    column.numbers_for("a formula", &known)?;
    Ok(rows.iter().map(|&row| column.number(row as usize)).collect())
}
