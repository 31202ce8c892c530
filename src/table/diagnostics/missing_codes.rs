//! Codes for "unknown", such as 8888 among ages. Read as amounts they spoil a result, so the user is asked.

use crate::error::{Error, ErrorCode, Result};
use crate::stats::extent;
use crate::table::Coding;
use crate::table::column::Column;
use crate::wording::{counted, quoted, quoted_list, rounded};
use std::collections::BTreeSet;

/// A high code lies this many times the other values' range above them.
const MIN_GAP: f64 = 3.0;
/// The same where most values are the least one, as with capital gains: such amounts have a long tail.
const MIN_GAP_IN_LONG_TAIL: f64 = 20.0;
/// A negative code lies this many of the other values' usual steps below them.
const MIN_STEPS: f64 = 10.0;
/// One that this many rows share need only leave a gap, as −1 does below ratings from 1.
const RECURRING_ROWS: usize = 3;
const MIN_STEPS_IF_RECURRING: f64 = 1.5;
const MIN_OTHER_VALUES: usize = 3;
/// Fewer values do not show their range.
const MIN_OTHER_ROWS: usize = 10;
/// A smaller number is a code only if it is negative.
const LEAST_HIGH_CODE: f64 = 77.0;

/// Such as 99, 8888, 997, 999.9 and their negatives, or −1 to −9.
fn is_shaped_as_code(value: f64) -> bool {
    if value.abs() < LEAST_HIGH_CODE {
        return (-9.0..=-1.0).contains(&value) && value.fract() == 0.0;
    }
    // Nearly every number leaves here, before it is written out.
    if !matches!((value.abs() % 100.0) as u8, 66 | 77 | 88 | 95..=99) {
        return false;
    }
    let digits = value.abs().to_string().replace('.', "").into_bytes();
    let (last, others) = digits.split_last().expect("a number has a digit");
    others.iter().all(|&digit| digit == b'9') || others.iter().all(|digit| digit == last)
}

/// The rows whose number is shaped as a code, and those with any other number.
#[inline(never)]
fn by_shape(column: &Column, rows: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let mut known = column.by_spelling().if_coded();
    let is_shaped = |&row: &u32| match column.number(row as usize) {
        small if small.abs() < LEAST_HIGH_CODE => is_shaped_as_code(small),
        large => *known.entry(row as usize).get_or_insert_with(|| is_shaped_as_code(large)),
    };
    rows.iter().copied().filter(|&row| !column.number(row as usize).is_nan()).partition(is_shaped)
}

/// The codes among some rows, and the range of the other values.
pub struct MissingCodes {
    /// Rising.
    pub rows: Vec<u32>,
    others: (f64, f64),
}

impl MissingCodes {
    pub fn among(column: &Column, rows: &[u32]) -> Option<Self> {
        if column.is_as_is || column.is_id || column.coding != Coding::Plain {
            return None;
        }
        let number = |row: &u32| column.number(*row as usize);
        let (shaped, plain) = by_shape(column, rows);
        if shaped.is_empty() || plain.len() < MIN_OTHER_ROWS {
            return None;
        }
        let (low, high) = extent(plain.iter().map(number));
        let are_most_least = 2 * plain.iter().filter(|row| number(row) == low).count() > plain.len();
        let room = (high - low) * if are_most_least { MIN_GAP_IN_LONG_TAIL } else { MIN_GAP };
        let is_far =
            |value: f64| value.abs() >= LEAST_HIGH_CODE && (value > high + room || value < low - room);
        let is_suspect = |value: f64| is_far(value) || (value < 0.0 && low >= 0.0);
        if !shaped.iter().any(|row| is_suspect(number(row))) {
            return None;
        }
        let distinct: BTreeSet<u64> = plain.iter().map(|row| number(row).to_bits()).collect();
        let step = (high - low) / (distinct.len() as f64 - 1.0);
        let codes = negative_codes(shaped.iter().map(number), low, step);
        let is_code = |row: &&u32| is_far(number(row)) || codes.contains(&number(row));
        let (found, kept): (Vec<&u32>, Vec<&u32>) = shaped.iter().partition(is_code);
        (distinct.len() >= MIN_OTHER_VALUES && !found.is_empty()).then(|| Self {
            rows: found.into_iter().copied().collect(),
            others: extent(kept.into_iter().map(number).chain([low, high])),
        })
    }

    /// Each code as the file first spells it.
    pub fn spellings<'a>(&self, column: &Column<'a>) -> Vec<&'a str> {
        let mut seen = BTreeSet::new();
        let firsts = self.rows.iter().filter(|&&row| seen.insert(column.number(row as usize).to_bits()));
        firsts.map(|&row| column.cell(row as usize)).collect()
    }

    pub fn question(&self, column: &Column) -> Error {
        let codes = self.spellings(column);
        let line = column.line(self.rows[0] as usize);
        let message = format!(
            "Column {} has {} in {}, from line {line}, while its other values lie from {} to {}. If that is a code for \
             “unknown”, list it in `missing`. If it is a real value, list the column in `asIs`.",
            quoted(column.name()),
            quoted_list(&codes),
            counted(self.rows.len(), "row"),
            rounded(self.others.0),
            rounded(self.others.1)
        );
        ErrorCode::MissingNeeded
            .error(message)
            .option("missing")
            .column(column.name())
            .line(line)
            .choices(codes)
    }
}

/// The negative values, if they are the column's only ones and lie well apart from the rest.
fn negative_codes(shaped: impl Iterator<Item = f64>, low: f64, step: f64) -> Vec<f64> {
    let mut negatives: Vec<f64> = shaped.filter(|value| *value < 0.0).collect();
    negatives.sort_by(f64::total_cmp);
    let rows = negatives.len();
    negatives.dedup();
    // A scale such as −2, −1, 1, 2 has several negative values, and is only one step short.
    let steps = match (rows >= RECURRING_ROWS * negatives.len(), negatives.len()) {
        (false, _) => MIN_STEPS,
        (true, 1) => MIN_STEPS_IF_RECURRING,
        (true, _) => 2.0 * MIN_STEPS_IF_RECURRING,
    };
    let is_apart = |highest: &f64| low >= 0.0 && low - highest > steps * step;
    if negatives.last().is_some_and(is_apart) { negatives } else { Vec::new() }
}

impl Column<'_> {
    /// Asks about any code for "unknown" that at least `min_rows` of some rows have.
    pub fn check_codes(&self, rows: &[u32], min_rows: usize) -> Result<()> {
        let codes = MissingCodes::among(self, rows).filter(|codes| codes.rows.len() >= min_rows);
        codes.map_or(Ok(()), |codes| Err(codes.question(self)))
    }
}
