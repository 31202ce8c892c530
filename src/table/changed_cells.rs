//! A column that is not as the file has it: one that was changed, or added.

use super::DecimalMark;
use super::spellings::Spellings;
use super::typed_column::Declared;
use std::sync::{Arc, OnceLock};

/// Where a column's cells are.
#[derive(Clone)]
pub enum Source {
    /// At this position in the file's records.
    File(usize),
    Changed(Arc<Cells>),
}

impl Source {
    /// The labels that merges have given its cells, sorted.
    pub fn merged(&self) -> &[String] {
        if let Self::Changed(cells) = self { &cells.merged } else { &[] }
    }
}

#[derive(Default)]
pub struct Cells {
    text: String,
    /// Where each row's cell ends.
    ends: Vec<u32>,
    pub merged: Vec<String>,
    pub declared: Declared,
    pub spellings: OnceLock<Spellings>,
}

impl Cells {
    /// NaN becomes an empty cell.
    pub fn of_numbers(values: impl IntoIterator<Item = f64>, mark: DecimalMark) -> Self {
        values.into_iter().map(|value| written(value, mark)).collect()
    }

    pub fn get(&self, row: usize) -> &str {
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[row] as usize]
    }
}

impl<Cell: AsRef<str>> FromIterator<Cell> for Cells {
    fn from_iter<All: IntoIterator<Item = Cell>>(all: All) -> Self {
        let mut cells = Self::default();
        for cell in all {
            cells.text.push_str(cell.as_ref());
            cells.ends.push(cells.text.len() as u32);
        }
        cells
    }
}

/// With every digit, and never with just three after the mark, which could be read as thousands.
pub fn written(value: f64, mark: DecimalMark) -> String {
    if !value.is_finite() {
        return String::new();
    }
    let is_fixed_point = value == 0.0 || (1e-6..1e15).contains(&value.abs());
    let mut text = if is_fixed_point { (value + 0.0).to_string() } else { format!("{value:e}") };
    if is_fixed_point && text.rfind('.').is_some_and(|point| text.len() - point == 4) {
        text.push('0');
    }
    if mark == DecimalMark::Comma { text.replace('.', ",") } else { text }
}
