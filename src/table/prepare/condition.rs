//! Which of a column's values are meant: some labels, all but some, or a range of numbers or dates.

use super::distinct_cells::{Amounts, DistinctCells};
use crate::error::{Error, ErrorCode, Result, Warning, WarningCode};
use crate::stats::{extent, sort_indexed};
use crate::table::column::Column;
use crate::table::dates::Date;
use crate::table::labels::is_missing_number;
use crate::table::read_number;
use crate::wording::{quoted, quoted_list, rounded};
use serde::Deserialize;
use std::cmp::Ordering;
use tsify::Tsify;

/// A value must meet every part that is given. A missing one meets none, unless `among` names its exact mark. Each bound
/// is a number, a date or an ordered label, as text.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Tsify)]
#[serde(default)]
pub struct Condition {
    /// It is one of these labels.
    pub among: Option<Vec<String>>,
    /// It is none of these.
    pub not: Vec<String>,
    /// It is this or more.
    pub min: Option<String>,
    /// It is this or less.
    pub max: Option<String>,
    /// It is more than this.
    pub above: Option<String>,
    /// It is less than this.
    pub below: Option<String>,
}

impl Condition {
    /// Each bound, the side of it on which values must lie, and whether they may equal it.
    fn bounds(&self) -> impl Iterator<Item = (&str, Ordering, bool)> {
        use Ordering::{Greater, Less};
        [
            (&self.min, Greater, true),
            (&self.above, Greater, false),
            (&self.max, Less, true),
            (&self.below, Less, false),
        ]
        .into_iter()
        .filter_map(|(bound, side, is_closed)| Some((bound.as_deref()?, side, is_closed)))
    }

    pub(super) fn is_range(&self) -> bool {
        self.bounds().next().is_some()
    }

    pub(super) fn labels(&self) -> impl Iterator<Item = &String> {
        self.among.iter().flatten().chain(&self.not)
    }

    /// The codes of the cells that meet it, rising.
    pub(super) fn test(&self, cells: &DistinctCells) -> Result<Vec<u32>> {
        if !self.is_range() {
            return Ok(self.test_labels(cells));
        }
        // Ranges that name no label all start from the same cells.
        let own = Amounts::default();
        let amounts = if self.among.is_none() && self.not.is_empty() { &cells.amounts } else { &own };
        if self.is_of_dates(cells) {
            self.test_dates(cells, amounts)
        } else {
            self.test_numbers(cells, amounts)
        }
    }

    fn test_labels(&self, cells: &DistinctCells) -> Vec<u32> {
        let column = cells.column;
        let mut codes = match &self.among {
            Some(labels) => cells.named(labels),
            None => {
                (0..cells.count as u32).filter(|&code| !column.is_missing(cells.row(code), false)).collect()
            }
        };
        let not = cells.named(&self.not);
        codes.retain(|code| (*code as usize) < cells.count && not.binary_search(code).is_err());
        codes
    }

    /// The codes that are left for the bounds to decide, and a row with each.
    fn ranged(&self, cells: &DistinctCells) -> (Vec<u32>, Vec<u32>) {
        // The labels that an earlier merge has put among numbers or dates lie in no range.
        let is_unranged = |row: usize| {
            let cell = cells.column.cell(row);
            cells.column.number(row).is_nan() && (is_missing_number(cell) || cells.column.is_merged(cell))
        };
        let codes = self.test_labels(cells).into_iter().filter(|&code| !is_unranged(cells.row(code)));
        codes.map(|code| (code, cells.row(code) as u32)).unzip()
    }

    /// A number beside dates such as 20230131 is compared as a number, which keeps their order.
    fn is_of_dates(&self, DistinctCells { column, date_format, .. }: &DistinctCells) -> bool {
        let are_numbers = self.bounds().all(|(bound, ..)| bound_number(bound).is_some());
        if !column.mostly_numbers() {
            return date_format.is_some();
        }
        let has_date = || self.bounds().any(|(bound, ..)| Date::typed(bound).is_some());
        let has_serial = || column.unfiltered_cells().any(|cell| Date::from_serial(cell).is_some());
        !are_numbers && (date_format.is_some() || (has_date() && has_serial()))
    }

    /// Dates cannot be sorted, since a day equals each of its times.
    fn test_dates(&self, cells: &DistinctCells, amounts: &Amounts) -> Result<Vec<u32>> {
        let place = self.range(cells.column, "a date, such as 2024-12-31", &Date::typed, Date::compare)?;
        let dates = amounts.dates.get_or_init(|| {
            let (codes, rows) = self.ranged(cells);
            let dates = cells.column.dates(&rows)?.into_iter().zip(codes);
            Ok(dates.filter_map(|(date, code)| Some((date?, code))).collect())
        });
        let dates = dates.as_ref().map_err(Error::clone)?;
        Ok(dates.iter().filter(|&&(date, _)| place(date).is_eq()).map(|&(_, code)| code).collect())
    }

    fn test_numbers(&self, cells: &DistinctCells, amounts: &Amounts) -> Result<Vec<u32>> {
        let sorted = amounts.numbers.get_or_init(|| {
            let (codes, rows) = self.ranged(cells);
            let sorted = sort_indexed(cells.column.numbers_for("a range", &rows)?);
            Ok(sorted.into_iter().map(|(number, at)| (number, codes[at as usize])).collect())
        });
        let sorted = sorted.as_ref().map_err(Error::clone)?;
        let read =
            |bound: &str| cells.ranks.as_ref().map_or_else(|| bound_number(bound), |ranks| ranks.get(bound));
        let expected = cells.column.coding.expected();
        let place = self.range(cells.column, &expected, &read, |first, second| first.total_cmp(&second))?;
        let start = sorted.partition_point(|&(number, _)| place(number).is_lt());
        let end = sorted.partition_point(|&(number, _)| place(number).is_le());
        let mut codes: Vec<u32> = sorted[start..end].iter().map(|&(_, code)| code).collect();
        codes.sort_unstable();
        Ok(codes)
    }

    /// Asks about a code for "unknown" that a range takes in along with real values, as "65 and over" takes in 8888.
    pub(super) fn check_codes(&self, cells: &DistinctCells, passing: &[u32]) -> Result<()> {
        let Some(unknown) = self.is_range().then(|| cells.missing_codes()).flatten() else { return Ok(()) };
        let is_unknown = |code: &&u32| unknown.rows.binary_search(&(cells.row(**code) as u32)).is_ok();
        let taken = passing.iter().filter(is_unknown).count();
        if taken > 0 && taken < passing.len() { Err(unknown.question(cells.column)) } else { Ok(()) }
    }

    /// The test of whether a value is below the range, in it or above it.
    fn range<T: Copy>(
        &self,
        column: &Column,
        kind: &str,
        read: &dyn Fn(&str) -> Option<T>,
        compare: fn(T, T) -> Ordering,
    ) -> Result<impl Fn(T) -> Ordering + use<T>> {
        let refusal = |problem: String| {
            let message = format!("The range for column {} {problem}.", quoted(column.name()));
            ErrorCode::BadOption.error(message).column(column.name())
        };
        let mut bounds: Vec<(T, Ordering, bool)> = Vec::new();
        for (text, side, is_closed) in self.bounds() {
            let bound = read(text)
                .ok_or_else(|| refusal(format!("ends at {}, which is not {kind}", quoted(text))))?;
            let is_beyond =
                |&(low, lows, _): &(T, Ordering, bool)| lows != side && compare(low, bound).is_gt();
            if let Some((low, ..)) = bounds.iter().position(is_beyond).and_then(|at| self.bounds().nth(at)) {
                return Err(refusal(format!("runs backwards, from {} to {}", quoted(low), quoted(text))));
            }
            bounds.push((bound, side, is_closed));
        }
        Ok(move |value: T| {
            let is_failed = |&&(bound, side, is_closed): &&(T, Ordering, bool)| match compare(value, bound) {
                Ordering::Equal => !is_closed,
                order => order != side,
            };
            bounds.iter().find(is_failed).map_or(Ordering::Equal, |(_, side, _)| side.reverse())
        })
    }

    /// What the column holds, for a message that no row meets the condition.
    pub(super) fn why_none(&self, cells: &DistinctCells) -> String {
        let DistinctCells { column, rows, .. } = *cells;
        let known = || {
            (0..cells.count as u32).map(|code| cells.row(code)).filter(|&row| !column.is_missing(row, false))
        };
        if known().next().is_none() {
            return "They have no value there.".to_owned();
        }
        if self.is_range() && self.is_of_dates(cells) {
            let dates = column.dates(rows).unwrap_or_default();
            let by_time = |first: &&Date, second: &&Date| first.days().total_cmp(&second.days());
            let ends = dates.iter().flatten().min_by(by_time).zip(dates.iter().flatten().max_by(by_time));
            if let Some((first, last)) = ends {
                return format!("Their dates run from {} to {}.", first.written(), last.written());
            }
        } else if self.is_range() && column.mostly_numbers() && column.coding.order().is_none() {
            let (low, high) = extent(known().map(|row| column.number(row)));
            return format!("Their values run from {} to {}.", rounded(low), rounded(high));
        }
        format!("Their labels are {}.", cells.listed(known()))
    }

    /// A label that no row of the whole file has is most likely mistyped, and would silently change nothing.
    pub(super) fn unknown_label_warning(&self, option: &str, cells: &DistinctCells) -> Option<Warning> {
        let is_unknown = |label: &&String| cells.named(std::slice::from_ref(label)).is_empty();
        let unknown: Vec<&String> = self.labels().filter(is_unknown).collect();
        unknown.first()?;
        let name = cells.column.name();
        let message = format!(
            "The option `{option}` names {}, which no row has in column {}. Its values are {}.",
            quoted_list(&unknown),
            quoted(name),
            cells.listing()
        );
        Some(WarningCode::UnusedOption.warning(message).option(option).column(name))
    }

    /// The rows that leaving out some labels also leaves out, only because they have none.
    pub(super) fn lost_as_missing(&self, cells: &DistinctCells) -> Vec<u32> {
        if self.not.is_empty() || self.among.is_some() || self.is_range() {
            return Vec::new();
        }
        let rows = cells.rows.iter().zip(cells.rows_with(&cells.named(&self.not)));
        let lost = rows.filter(|&(&row, is_named)| !is_named && cells.column.is_missing(row as usize, false));
        lost.map(|(&row, _)| row).collect()
    }
}

fn bound_number(text: &str) -> Option<f64> {
    text.parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
        .or_else(|| read_number(text))
        .map(|value| value + 0.0)
}
