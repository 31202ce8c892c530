//! From a file's text to typed columns in their roles. This is the only place that knows CSV.
//!
//! There is one way in. `read` finds the columns and the data rows, `prepare` filters and changes them, `selection`
//! keeps the rows that an analysis can use, and `sample` gives the columns their roles. `doubts` says where a table
//! may not mean what it is taken to.

mod bands;
mod cells;
mod column;
mod complete;
mod decisions;
mod design;
mod doubts;
mod features;
mod groups;
mod guess;
mod holders;
mod labels;
mod lookup;
mod names;
mod number;
mod options;
mod places;
mod prepare;
mod preview;
mod read;
mod roles;
mod sample;
mod selection;
mod variable;
mod write;

pub use bands::Bands;
pub(crate) use complete::Complete;
pub(crate) use doubts::Repeats;
pub use features::Examples;
pub(crate) use features::{Feature, MISSING, identifier_warning};
pub use labels::Labels;
pub(crate) use labels::label_key;
pub(crate) use lookup::position_of;
pub use number::DecimalMark;
pub(crate) use number::read_number;
pub use options::{ColumnType, Columns, Direction, Named};
pub(crate) use places::places;
pub use prepare::{Condition, Formula, Preparation};
pub use preview::Preview;
pub use read::{Header, ReadOptions};
pub(crate) use sample::{Needs, Sample};
pub use selection::RowCounts;
pub use variable::{Values, Variable};

use crate::error::Result;
use cells::Cells;
use read::{Aside, Layout, Margin, Records, Separator};
use std::sync::{Arc, OnceLock};

/// Rows searched for a decimal mark when a column has none to show.
const EVIDENCE_ROWS: usize = 200;

/// A parsed table. Cells stay text until a role says how to read them.
#[derive(Clone)]
pub struct Table {
    records: Arc<Records>,
    separator: Separator,
    layout: Layout,
    /// For each row, why it stands for no one, if it does not.
    asides: Vec<Option<Aside>>,
    margins: Vec<Margin>,
    /// How many of the columns come from the file. Added ones follow.
    file_columns: usize,
    /// For each column, its cells if they are not the file's.
    changed: Vec<Option<Arc<Cells>>>,
    /// After each filter in turn.
    rows_left: Vec<usize>,
    shown_mark: OnceLock<Option<DecimalMark>>,
}

impl Table {
    /// Reads a table, and works out its separator and its header.
    pub fn parse(text: &str) -> Result<Self> {
        Self::read(text, &ReadOptions::default())
    }

    /// Reads a table that is laid out as `options` say.
    pub fn read(text: &str, options: &ReadOptions) -> Result<Self> {
        let separator = Separator::of(text, options.separator.as_deref())?;
        let records = Records::read(text, separator)?;
        let mut layout = Layout::find(&records, separator, options.header)?;
        if let Some(names) = &options.names {
            layout.rename(names)?;
        }
        Ok(Self::of(records, separator, layout))
    }

    /// Reads a table that is to be joined to another, and so may be a single column of predictions.
    pub fn parse_partner(text: &str) -> Result<Self> {
        Layout::single_column(text).map_or_else(
            || Self::parse(text),
            |(records, separator, layout)| Ok(Self::of(records, separator, layout)),
        )
    }

    fn of(records: Records, separator: Separator, layout: Layout) -> Self {
        let mut table = Self {
            records: Arc::new(records),
            separator,
            file_columns: layout.names.len(),
            changed: vec![None; layout.names.len()],
            rows_left: Vec::new(),
            layout,
            asides: Vec::new(),
            margins: Vec::new(),
            shown_mark: OnceLock::new(),
        };
        table.find_asides();
        table
    }

    /// Every column of a table that holds nothing but numbers.
    pub fn numbers(&self) -> Result<Vec<Vec<f64>>> {
        let rows: Vec<u32> = (0..self.row_count() as u32).collect();
        (0..self.layout.names.len())
            .map(|at| column::Column::at(self, at, rows.len(), None).numbers(&rows))
            .collect()
    }

    /// The rows under the header, whether or not they can be used.
    pub fn row_count(&self) -> usize {
        self.layout.rows.len()
    }

    fn record(&self, row: usize) -> usize {
        self.layout.rows[row] as usize
    }

    fn cell(&self, row: usize, column: usize) -> &str {
        match &self.changed[column] {
            Some(cells) => cells.get(row),
            None => self.records.cell(self.record(row), column),
        }
    }

    /// As the file has them.
    fn cells(&self, row: usize) -> impl Iterator<Item = &str> {
        self.records.cells(self.record(row))
    }

    fn line(&self, row: usize) -> u32 {
        self.records.line(self.record(row))
    }

    fn is_data(&self, row: usize) -> bool {
        self.asides[row].is_none()
    }

    fn data_rows(&self) -> impl Iterator<Item = u32> {
        (0..self.row_count() as u32).filter(|&row| self.is_data(row as usize))
    }

    /// The decimal mark that some cell near the top proves.
    fn shown_mark(&self) -> Option<DecimalMark> {
        let cells = || (0..self.row_count().min(EVIDENCE_ROWS)).flat_map(|row| self.cells(row));
        *self.shown_mark.get_or_init(|| cells().find_map(|cell| number::read(cell)?.mark()))
    }
}
