//! Whether a record names the columns under it, or is one more row of them.

use super::records::Records;
use crate::stats::extent;
use crate::table::labels::{is_missing_number, normalise};
use crate::table::read_number;
use std::collections::HashSet;

const SAMPLED_ROWS: usize = 1000;
const SAMPLED_COLUMNS: usize = 40;

/// What one cell says of its record.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Evidence {
    /// A word above numbers.
    Name,
    /// Unlike the values under it, though they are much alike.
    Unusual,
    /// A label that recurs under it.
    Label,
    /// A number like those under it.
    Number,
    Neutral,
}

pub struct FirstRow {
    evidence: Vec<Evidence>,
    /// As pandas names columns that have no name: 0, 1, 2 and so on.
    is_numbered: bool,
}

impl FirstRow {
    pub fn of(records: &Records, record: usize) -> Self {
        let is_same = |other: usize| records.cells(other).eq(records.cells(record));
        // Stacked files repeat their header, but not three times in a row.
        let is_repeated_header =
            |row: usize| is_same(row) && !(row >= record + 2 && (row - 2..row).all(is_same));
        // From all over the table, which may be sorted.
        let stride = (records.len() - record).div_ceil(SAMPLED_ROWS);
        let rows: Vec<usize> =
            (record + 1..records.len()).step_by(stride).filter(|&row| !is_repeated_header(row)).collect();
        let evidence_in = |(column, cell): (usize, &str)| {
            let below = rows.iter().map(|&row| records.cell(row, column));
            // R and pandas give their index no name.
            if column == 0 && cell.is_empty() && below.clone().all(|cell| !cell.is_empty()) {
                return Evidence::Unusual;
            }
            evidence_of(cell, &below.filter(|cell| !is_missing_number(cell)).collect::<Vec<_>>())
        };
        let filled: Vec<&str> = records.cells(record).skip_while(|cell| cell.is_empty()).collect();
        let counts_from = |first: usize| filled.iter().zip(first..).all(|(cell, at)| *cell == at.to_string());
        Self {
            evidence: records.cells(record).enumerate().take(SAMPLED_COLUMNS).map(evidence_in).collect(),
            is_numbered: counts_from(0) || counts_from(1),
        }
    }

    fn count(&self, kinds: &[Evidence]) -> usize {
        self.evidence.iter().filter(|evidence| kinds.contains(evidence)).count()
    }

    fn for_names(&self) -> usize {
        self.count(&[Evidence::Name, Evidence::Unusual])
    }

    fn for_data(&self) -> usize {
        self.count(&[Evidence::Label, Evidence::Number])
    }

    /// Whether it is data, with no evidence against that.
    pub fn is_data(&self) -> bool {
        self.for_data() > 1 && self.for_names() == 0 && !self.is_numbered
    }

    pub fn may_be_data(&self) -> bool {
        let has_only_numbers_above_numbers =
            self.count(&[Evidence::Name]) == 0 && self.count(&[Evidence::Number]) > 0;
        let is_plainly_numbered = self.is_numbered && self.for_names() > 0;
        (self.for_data() > self.for_names() || has_only_numbers_above_numbers) && !is_plainly_numbered
    }

    /// Whether it names columns, with no evidence against that.
    pub fn is_names(&self) -> bool {
        self.for_names() > 1 && self.for_data() == 0
    }

    /// Whether some column of numbers has a word on top, and no cell is like those under it.
    pub fn is_words(&self) -> bool {
        self.count(&[Evidence::Name]) > 0 && self.for_data() == 0
    }
}

#[inline(never)]
fn evidence_of(cell: &str, below: &[&str]) -> Evidence {
    if below.is_empty() || is_missing_number(cell) {
        return Evidence::Neutral;
    }
    let numbers: Vec<f64> = below.iter().filter_map(|cell| read_number(cell)).collect();
    if 2 * numbers.len() > below.len() {
        return read_number(cell).map_or(Evidence::Name, |own| evidence_of_number(cell, own, &numbers));
    }
    if below.contains(&cell) {
        return Evidence::Label;
    }
    let spellings: HashSet<&str> = below.iter().copied().collect();
    let labels: HashSet<String> = spellings.into_iter().map(normalise).collect();
    if 2 * labels.len() <= below.len() { Evidence::Unusual } else { Evidence::Neutral }
}

/// A year or a class may name a column, but rarely looks like the numbers in it.
#[inline(never)]
fn evidence_of_number(cell: &str, own: f64, below: &[f64]) -> Evidence {
    if below.contains(&own) || cell.parse::<u32>().is_err() {
        return Evidence::Number;
    }
    let (low, high) = extent(below.iter().copied());
    let is_near = (2.0 * low - high..=2.0 * high - low).contains(&own);
    let whole = below.iter().filter(|value| value.fract() == 0.0).count();
    let kinds = below.iter().map(|value| value.to_bits()).collect::<HashSet<_>>().len();
    if is_near && 2 * whole > below.len() && kinds > 2 { Evidence::Number } else { Evidence::Unusual }
}
