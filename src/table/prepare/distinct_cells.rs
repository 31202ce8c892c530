//! A column's distinct cells. Conditions are tested on these, so a step reads the rows once, however many labels it has.

use super::Condition;
use crate::error::Result;
use crate::stats::sort_indexed;
use crate::table::column::Column;
use crate::table::dates::{Date, DateFormat};
use crate::table::diagnostics::MissingCodes;
use crate::table::ordered_labels::Ranks;
use crate::wording::quoted_list;
use std::cell::OnceCell;
use std::collections::HashMap;

/// Each distinct cell has a code. Those of `rows` come first, in the order in which they occur.
pub struct DistinctCells<'a> {
    pub column: &'a Column<'a>,
    pub rows: &'a [u32],
    /// For each of `rows`.
    pub codes: Vec<u32>,
    /// How many distinct cells `rows` have.
    pub count: usize,
    /// A row with each code.
    firsts: Vec<u32>,
    /// If the column holds dates.
    pub date_format: Option<DateFormat>,
    /// If its labels have an order.
    pub ranks: Option<Ranks>,
    /// For each key of a label that the conditions name, the codes that have it.
    by_key: HashMap<String, Vec<u32>>,
    /// Of all the cells that can lie in a range.
    pub amounts: Amounts,
    missing_codes: OnceCell<Option<MissingCodes>>,
    listing: OnceCell<String>,
}

/// Some cells' values and codes, read when a range first needs them. The numbers rise.
#[derive(Default)]
pub struct Amounts {
    pub numbers: OnceCell<Result<Vec<(f64, u32)>>>,
    pub dates: OnceCell<Result<Vec<(Date, u32)>>>,
}

impl<'a> DistinctCells<'a> {
    /// Only these `conditions` may then be tested.
    pub fn of(column: &'a Column<'a>, rows: &'a [u32], conditions: &[&Condition]) -> Self {
        let mut known = column.table().by_spelling(column.index());
        let mut firsts = Vec::new();
        let mut code_of = |row: u32| {
            known.get_or_insert_with(row as usize, |_| {
                firsts.push(row);
                firsts.len() as u32 - 1
            })
        };
        let codes: Vec<u32> = rows.iter().map(|&row| code_of(row)).collect();
        // A label that only other rows have is not mistyped.
        let others =
            (0..column.table().row_count() as u32).filter(|&row| !column.table().is_data(row as usize));
        others.for_each(|row| _ = code_of(row));
        let mut cells = Self {
            column,
            rows,
            count: codes.iter().max().map_or(0, |&last| last as usize + 1),
            codes,
            firsts,
            date_format: column.holds_dates().then(|| column.date_format()),
            ranks: column.coding.order().map(Ranks::of),
            by_key: HashMap::new(),
            amounts: Amounts::default(),
            missing_codes: OnceCell::new(),
            listing: OnceCell::new(),
        };
        cells.by_key = cells.index(conditions.iter().flat_map(|condition| condition.labels()));
        cells
    }

    fn index<'l>(&self, labels: impl Iterator<Item = &'l String>) -> HashMap<String, Vec<u32>> {
        let keys = labels.flat_map(|label| self.label_keys(label));
        let mut by_key: HashMap<String, Vec<u32>> = keys.map(|key| (key, Vec::new())).collect();
        if by_key.is_empty() {
            return by_key;
        }
        for (code, &row) in (0..).zip(&self.firsts) {
            for key in self.row_keys(row as usize) {
                by_key.entry(key).and_modify(|codes| codes.push(code));
            }
        }
        by_key
    }

    fn label_keys(&self, label: &str) -> impl Iterator<Item = String> + use<> {
        let date = self.date_format.and_then(|_| Date::typed(label));
        [self.column.key_of(label)].into_iter().chain(date.map(Date::written))
    }

    /// A day stands for every time of that day.
    fn row_keys(&self, row: usize) -> impl Iterator<Item = String> {
        let cell = self.column.cell(row);
        let dates =
            self.date_format.and_then(|format| format.read(cell)).map(|date| [date, date.whole_day()]);
        let dates = dates.into_iter().flatten().map(Date::written);
        [self.column.key(row), self.column.key_of(cell)].into_iter().chain(dates)
    }

    /// The first row that has a code.
    pub fn row(&self, code: u32) -> usize {
        self.firsts[code as usize] as usize
    }

    /// The codes of the cells that have one of some labels, however either is spelt. They rise.
    pub fn named(&self, labels: &[String]) -> Vec<u32> {
        let keys = labels.iter().flat_map(|label| self.label_keys(label));
        let mut codes: Vec<u32> = keys.flat_map(|key| &self.by_key[&key]).copied().collect();
        codes.sort_unstable();
        codes.dedup();
        codes
    }

    /// For each of `rows`, whether it has one of some codes.
    pub fn rows_with(&self, codes: &[u32]) -> Vec<bool> {
        let mut is_among = vec![false; self.firsts.len()];
        codes.iter().for_each(|&code| is_among[code as usize] = true);
        self.codes.iter().map(|&code| is_among[code as usize]).collect()
    }

    /// The numbers of the cells of `rows`, rising, each with its code.
    pub fn sorted_numbers(&self) -> Vec<(f64, u32)> {
        let mut sorted = sort_indexed((0..self.count as u32).map(|code| self.column.number(self.row(code))));
        sorted.retain(|(number, _)| !number.is_nan());
        sorted
    }

    pub fn missing_codes(&self) -> Option<&MissingCodes> {
        self.missing_codes.get_or_init(|| MissingCodes::among(self.column, self.rows)).as_ref()
    }

    /// The cells of the whole file, for a message.
    pub fn listing(&self) -> &str {
        self.listing.get_or_init(|| {
            let mut seen = self.column.table().by_spelling(self.column.index());
            self.listed(
                (0..self.column.table().row_count()).filter(|&row| seen.entry(row).replace(()).is_none()),
            )
        })
    }

    /// The cells of some rows, for a message.
    pub fn listed(&self, rows: impl Iterator<Item = usize>) -> String {
        quoted_list(&Vec::from_iter(rows.map(|row| self.column.cell(row)).filter(|cell| !cell.is_empty())))
    }
}
