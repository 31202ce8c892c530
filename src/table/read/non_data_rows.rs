//! Rows under the header that are not data, such as totals.

use crate::table::labels::{Initials, normalise};
use crate::table::{DecimalMark, Table, parse_number};
use std::collections::BTreeMap;

/// None of these counts as a total unless the sums confirm it, so the list can be long.
const MARGIN_WORDS: [&str; 20] = [
    "all",
    "(all)",
    "overall",
    "sum",
    "everyone",
    "both",
    "combined",
    "mean",
    "average",
    "gesamt",
    "summe",
    "insgesamt",
    "alle",
    "totaal",
    "totale",
    "ensemble",
    "todos",
    "合计",
    "合計",
    "Итого",
];
/// In the last row, these always mark a total.
const TOTAL_WORDS: [&str; 4] = ["total", "totals", "grand total", "sum"];
/// A mean may have been rounded to two places.
const ROUNDING: f64 = 0.005;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NonDataRow {
    /// It has values beyond the header's last column, so its cells may have shifted.
    Overlong,
    /// It marks where a notebook has left rows out.
    Ellipsis,
    Total,
    SecondHeader,
    /// A filter did not keep it.
    LeftOut,
}

/// The rows that have the same word for a total in one column, such as "All".
#[derive(Clone)]
pub struct Margin {
    pub column: usize,
    pub rows: Vec<u32>,
}

impl Table {
    pub(in crate::table) fn find_non_data_rows(&mut self) {
        self.non_data_rows = (0..self.row_count()).map(|row| self.kind_by_shape(row)).collect();
        self.find_totals();
    }

    pub(in crate::table) fn find_totals(&mut self) {
        self.margins = self.find_margins();
        let mut totals: Vec<u32> = self.last_row_of_totals().into_iter().collect();
        if !self.margins.is_empty() {
            let summed = self.summed_rows();
            let is_all_sums = |margin: &&Margin| margin.rows.iter().all(|&row| summed[row as usize]);
            totals.extend(self.margins.iter().filter(is_all_sums).flat_map(|margin| &margin.rows));
        }
        totals.into_iter().for_each(|row| self.non_data_rows[row as usize] = Some(NonDataRow::Total));
    }

    #[inline(never)]
    fn kind_by_shape(&self, row: usize) -> Option<NonDataRow> {
        let is_dots =
            |cell: &str| cell != "." && cell.chars().all(|letter| matches!(letter, '.' | '…' | '⋮'));
        let is_tail = |cell: &str| cell.starts_with('#') && cell.contains(" more row");
        if self.cells(row).all(is_dots) || is_tail(self.cell(row, 0)) {
            return Some(NonDataRow::Ellipsis);
        }
        if row == 0 && self.layout.has_second_header {
            return Some(NonDataRow::SecondHeader);
        }
        (self.records.extent(self.record(row)) > self.layout.names.len()).then_some(NonDataRow::Overlong)
    }

    #[inline(never)]
    fn find_margins(&self) -> Vec<Margin> {
        let mut found: BTreeMap<(usize, String), Vec<u32>> = BTreeMap::new();
        for (row, column) in self.cells_with_margin_words() {
            let word = normalise(self.cell(row as usize, column));
            // "Women Total" and "Men Total" are one kind of row.
            let is_subtotal = word.contains("total") && word.contains(' ') && !word.starts_with("grand");
            found.entry((column, if is_subtotal { String::new() } else { word })).or_default().push(row);
        }
        found.into_iter().map(|((column, _), rows)| Margin { column, rows }).collect()
    }

    /// The row and the column of each.
    #[inline(never)]
    fn cells_with_margin_words(&self) -> Vec<(u32, usize)> {
        let columns = (0..self.file_columns).filter(|&at| self.spellings(at).may_have(is_margin_word));
        let columns: Vec<usize> = columns.collect();
        let mut found = Vec::new();
        for row in self.data_rows().take_while(|_| !columns.is_empty()) {
            let has_word = |&&column: &&usize| is_margin_word(self.cell(row as usize, column));
            found.extend(columns.iter().filter(has_word).map(|&column| (row, column)));
        }
        found
    }

    #[inline(never)]
    fn last_row_of_totals(&self) -> Option<u32> {
        let first_cell = |row: usize| self.cells(row).find(|cell| !cell.is_empty()).map(normalise);
        let last = self.row_count() - 1;
        let is_total = first_cell(last).is_some_and(|cell| TOTAL_WORDS.contains(&cell.trim_end_matches(':')));
        (is_total && (0..last).all(|row| first_cell(row) != first_cell(last))).then_some(last as u32)
    }

    /// For each row, whether it has a word for a total.
    pub(in crate::table) fn margin_rows(&self) -> Vec<bool> {
        let mut is_marked = vec![false; self.row_count()];
        self.margins.iter().flat_map(|margin| &margin.rows).for_each(|&row| is_marked[row as usize] = true);
        is_marked
    }

    /// For each row, whether it has a word for a total, and sums up the rows since the last such row or all rows.
    #[inline(never)]
    fn summed_rows(&self) -> Vec<bool> {
        let is_marked = self.margin_rows();
        let mark = self.shown_mark().unwrap_or(DecimalMark::Point);
        let numbers =
            |row: usize| self.cells(row).map(move |cell| Some(parse_number::read(cell)?.value(mark)));
        let rows = || self.data_rows().map(|row| row as usize);
        let mut whole = Totals::default();
        rows().filter(|&row| !is_marked[row]).for_each(|row| whole.add(numbers(row)));
        let mut block = Totals::default();
        let mut summed = vec![false; self.row_count()];
        for row in rows() {
            if is_marked[row] {
                summed[row] = block.are_summed_by(numbers(row)) || whole.are_summed_by(numbers(row));
                block = Totals::default();
            } else {
                block.add(numbers(row));
            }
        }
        summed
    }
}

#[inline(always)]
pub fn is_margin_word(cell: &str) -> bool {
    static INITIALS: Initials = Initials::of(&MARGIN_WORDS);
    // Those words also have the initials of "total" and "all".
    (INITIALS.start(cell) || matches!(cell.as_bytes(), [.., b'l' | b'L' | b's' | b'S' | b':']))
        && says_total(cell)
}

#[inline(never)]
fn says_total(cell: &str) -> bool {
    let is_at = |word: &str, at: usize| {
        cell.get(at..at + word.len()).is_some_and(|part| part.eq_ignore_ascii_case(word))
    };
    let cell = cell.trim_end_matches(':');
    ["total", "all "].iter().any(|start| is_at(start, 0))
        || ["total", "totals"].iter().any(|end| is_at(end, cell.len().saturating_sub(end.len())))
        || MARGIN_WORDS.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// The numbers in one column of some rows.
#[derive(Clone, Copy, Default)]
struct ColumnTotals {
    count: f64,
    sum: f64,
    largest: f64,
    has_fraction: bool,
}

#[derive(Default)]
struct Totals(Vec<ColumnTotals>);

impl Totals {
    fn add(&mut self, numbers: impl Iterator<Item = Option<f64>>) {
        for (column, value) in numbers.enumerate().filter_map(|(column, value)| Some((column, value?))) {
            self.0.resize(self.0.len().max(column + 1), ColumnTotals::default());
            let totals = &mut self.0[column];
            totals.count += 1.0;
            totals.sum += value;
            totals.largest = totals.largest.max(value);
            totals.has_fraction |= value.fract() != 0.0;
        }
    }

    /// Only a number that no ordinary row could have counts: a sum above every part, or a mean between whole parts.
    fn are_summed_by(&self, numbers: impl Iterator<Item = Option<f64>>) -> bool {
        let sums_up = |(value, totals): (f64, &ColumnTotals)| {
            let is_sum = value > totals.largest && (value - totals.sum).abs() < ROUNDING;
            let is_mean = value.fract() != 0.0 && (value - totals.sum / totals.count).abs() <= ROUNDING;
            totals.count > 1.0 && (is_sum || (is_mean && !totals.has_fraction))
        };
        numbers.zip(&self.0).filter_map(|(value, totals)| Some((value?, totals))).any(sums_up)
    }
}
