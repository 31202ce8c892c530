//! One sheet's cells, whatever format they came from.

use crate::cell_text::write_value;
use crate::{Error, Limits, Result};
use calamine::{Data, Dimensions, Range};
use std::collections::{BTreeMap, HashSet};
use std::ops;

/// A row and a column, from 0.
pub type Place = (u32, u32);

/// A longer sheet is a table, whatever it holds.
const MAX_NOTE_ROWS: usize = 200;
/// Of a run of empty columns only so many are written, so that a stray cell far to the right costs nothing.
const MAX_EMPTY_COLUMNS: u32 = 8;

/// What a sheet says of its cells besides their values.
#[derive(Clone, Default)]
pub struct Layout {
    pub merged: Vec<Dimensions>,
    pub hidden: Vec<ops::Range<u32>>,
    /// Formulas that were saved without a result.
    pub uncalculated: Vec<Place>,
}

#[derive(Clone, Copy)]
struct Cell {
    column: u32,
    /// Where its field is in the grid's text.
    start: u32,
    end: u32,
}

pub struct Grid {
    pub name: String,
    limits: Limits,
    text: String,
    /// Only filled cells, in the order of their columns.
    rows: BTreeMap<u32, Vec<Cell>>,
    pub layout: Layout,
}

/// As a spreadsheet shows it, such as `B7`.
pub fn address((row, column): Place) -> String {
    let mut letters = String::new();
    let mut rest = u64::from(column) + 1;
    while rest > 0 {
        letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    format!("{letters}{}", u64::from(row) + 1)
}

pub fn too_far(sheet: &str, place: Place, limits: Limits) -> Error {
    Error::too_many_cells(&format!("The sheet “{sheet}” reaches to {},", address(place)), limits)
}

fn put(row: &mut Vec<Cell>, cell: Cell) {
    if row.last().is_none_or(|last| last.column < cell.column) {
        return row.push(cell);
    }
    match row.binary_search_by_key(&cell.column, |other| other.column) {
        Ok(at) => row[at] = cell,
        Err(at) => row.insert(at, cell),
    }
}

impl Grid {
    pub fn new(name: &str, layout: Layout, limits: Limits) -> Self {
        Self { name: name.to_owned(), limits, text: String::new(), rows: BTreeMap::new(), layout }
    }

    pub fn with_cells(mut self, range: &Range<Data>) -> Result<Self> {
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            self.set((top + row as u32, left + column as u32), |out| {
                write_value(out, value);
                Ok(())
            })?;
        }
        Ok(self)
    }

    /// `write` appends the cell's field to some text, or nothing if the cell is empty.
    pub fn set(&mut self, place: Place, write: impl FnOnce(&mut String) -> Result<()>) -> Result<()> {
        let start = self.text.len();
        write(&mut self.text)?;
        if self.text.len() > start { self.place(place, start) } else { Ok(()) }
    }

    /// Gives one field to all the cells of an area.
    pub fn fill(&mut self, rows: ops::Range<u32>, columns: ops::Range<u32>, field: &str) -> Result<()> {
        let start = self.text.len();
        self.text.push_str(field);
        rows.into_iter()
            .try_for_each(|row| columns.clone().try_for_each(|column| self.place((row, column), start)))
    }

    /// Gives a cell the end of the text, from `start`.
    fn place(&mut self, place @ (row, column): Place, start: usize) -> Result<()> {
        if row.max(column) as usize >= self.limits.cells {
            return Err(too_far(&self.name, place, self.limits));
        }
        if self.text.len() > self.limits.bytes {
            return Err(Error::too_many_bytes(self.limits));
        }
        let cell = Cell { column, start: start as u32, end: self.text.len() as u32 };
        // Cells mostly come in order.
        match self.rows.last_entry() {
            Some(mut last) if *last.key() == row => put(last.get_mut(), cell),
            last => {
                let likely_width = last.filter(|last| *last.key() < row).map_or(0, |last| last.get().len());
                put(self.rows.entry(row).or_insert_with(|| Vec::with_capacity(likely_width)), cell);
            }
        }
        Ok(())
    }

    pub fn clear(&mut self, (row, column): Place) {
        if let Some(cells) = self.rows.get_mut(&row) {
            cells.retain(|cell| cell.column != column);
        }
    }

    fn field(&self, cell: &Cell) -> &str {
        &self.text[cell.start as usize..cell.end as usize]
    }

    pub fn filled_rows(&self) -> usize {
        self.rows.len()
    }

    pub fn hidden_rows(&self) -> usize {
        self.layout.hidden.iter().map(|rows| self.rows.range(rows.clone()).count()).sum()
    }

    /// Whether it is a cover, a codebook or the like. Data has numbers in most rows, or labels that recur in a column.
    pub fn is_notes(&self) -> bool {
        if self.rows.len() > MAX_NOTE_ROWS {
            return false;
        }
        let is_number = |cell: &Cell| self.field(cell).parse::<f64>().is_ok();
        let numeric = self.rows.values().filter(|row| row.iter().any(is_number)).count();
        let mut seen = HashSet::new();
        let recurs = self.rows.values().flatten().any(|cell| !seen.insert((cell.column, self.field(cell))));
        self.is_codebook() || (2 * numeric <= self.rows.len() && !recurs)
    }

    /// A list of variables may well repeat their types.
    fn is_codebook(&self) -> bool {
        const NAMES: [&str; 3] = ["variable", "column", "field"];
        const MEANINGS: [&str; 4] = ["description", "meaning", "definition", "label"];
        let has = |row: &[Cell], words: &[&str]| {
            let is_word = |text: &str| words.contains(&text.trim_matches('"').trim_end_matches(" name"));
            row.iter().any(|cell| is_word(&self.field(cell).to_lowercase()))
        };
        self.rows
            .values()
            .find(|row| row.len() > 1)
            .is_some_and(|row| has(&row[..1], &NAMES) && has(row, &MEANINGS))
    }

    /// Gives a merged cell's value to the rows and columns that it covers. A title, a heading over several columns and
    /// a footnote stay one cell, or they would pass for the header or for data.
    fn fill_merged(&mut self, columns: &[u32]) {
        let mut filled = Vec::new();
        for area in &self.layout.merged {
            let Dimensions { start: (top, left), end: (bottom, _) } = *area;
            let first = self.rows.get(&top).and_then(|row| row.iter().find(|cell| cell.column == left));
            let Some(&cell) = first.filter(|_| top <= bottom) else { continue };
            self.rows.range_mut(top..=bottom).for_each(|(_, row)| put(row, cell));
            filled.push((area, cell));
        }
        // The header is the first row that is as full as any.
        let fullest = self.rows.iter().rev().max_by_key(|(_, row)| row.len()).map_or(0, |(&at, _)| at);
        for (area, cell) in filled.into_iter().filter(|(area, _)| area.start.0 > fullest) {
            let from_left = &columns[columns.partition_point(|&column| column < area.start.1)..];
            let covered = &from_left[..from_left.partition_point(|&column| column <= area.end.1)];
            for (_, row) in self.rows.range_mut(area.start.0..=area.end.0).filter(|(_, row)| row.len() > 1) {
                covered.iter().for_each(|&column| put(row, Cell { column, ..cell }));
            }
        }
    }

    /// Such cells are not empty to a user, so they must not pass for missing. A last row of totals can be done without.
    fn check_calculated(&self) -> Result<()> {
        let last = self.rows.keys().next_back().copied().unwrap_or(0);
        let Some(&place) = self.layout.uncalculated.iter().find(|(row, _)| *row < last) else {
            return Ok(());
        };
        Err(Error::Unreadable(format!(
            "The formula in cell {} of the sheet “{}” was saved without its result, as scripts write them. Open the \
             workbook in a spreadsheet program, let it recalculate, and save it.",
            address(place),
            self.name
        )))
    }

    /// Those that are written: the filled ones, and a few empty ones before each.
    fn columns(&self) -> Vec<u32> {
        let width = self.rows.values().filter_map(|row| row.last()).map(|cell| cell.column + 1).max();
        let mut is_filled = vec![false; width.unwrap_or(0) as usize];
        self.rows.values().flatten().for_each(|cell| is_filled[cell.column as usize] = true);
        let mut columns: Vec<u32> = Vec::new();
        for (column, _) in (0_u32..).zip(is_filled).filter(|&(_, is_filled)| is_filled) {
            let after_last = columns.last().map_or(0, |last| last + 1);
            columns.extend(column.saturating_sub(MAX_EMPTY_COLUMNS).max(after_last)..=column);
        }
        columns
    }

    /// An empty row is an empty line, so that messages give each row its number in the sheet.
    pub fn into_csv(mut self) -> Result<String> {
        self.check_calculated()?;
        let columns = self.columns();
        let Some((&bottom, &right)) = self.rows.keys().next_back().zip(columns.last()) else {
            return Ok(String::new());
        };
        let cells = self.rows.len().saturating_mul(columns.len());
        if cells > self.limits.cells {
            return Err(too_far(&self.name, (bottom, right), self.limits));
        }
        self.fill_merged(&columns);
        let fields: u64 = self.rows.values().flatten().map(|cell| u64::from(cell.end - cell.start)).sum();
        let size = fields + cells as u64 + u64::from(bottom);
        if size > self.limits.bytes as u64 {
            return Err(Error::too_many_bytes(self.limits));
        }
        let mut csv = String::with_capacity(size as usize);
        let mut next_row = 0;
        for (&row, cells) in &self.rows {
            csv.push_str(&"\n".repeat((row - next_row) as usize));
            next_row = row + 1;
            let mut cells = cells.iter().peekable();
            for &column in &columns {
                if let Some(cell) = cells.next_if(|cell| cell.column == column) {
                    csv.push_str(self.field(cell));
                }
                csv.push(if column < right { ',' } else { '\n' });
            }
        }
        Ok(csv)
    }
}
