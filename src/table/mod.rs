//! From a file's text to typed columns in their roles. This is the only place that knows CSV.
//!
//! `read` finds a file's columns and data rows, or `from_columns` takes a data frame's. Then `prepare` filters and
//! changes them, `usable_rows` keeps the rows that an analysis can use, and `rows_in_roles` gives the columns their
//! roles. `diagnostics` warns where a table may be misread.

mod bands;
mod binarise;
mod changed_cells;
mod coding;
mod column;
mod column_lookup;
mod column_texts;
mod complete_cases;
mod dates;
mod dependence;
mod described_columns;
mod diagnostics;
#[doc(hidden)]
pub mod disclosure;
mod distinct_keys;
mod features;
mod from_columns;
mod groups;
mod guess_roles;
mod ids;
mod labels;
mod missing_values;
mod model_outputs;
mod name_hints;
mod names;
mod options;
mod ordered_labels;
mod outcome_and_prediction;
mod parse_number;
mod prepare;
mod preview;
mod read;
mod rows_in_roles;
mod rows_to_score;
mod selected_label;
mod spellings;
mod study_design_columns;
mod top_k;
mod typed_column;
mod unlabelled_rows;
mod usable_rows;
mod value_counts;
mod write_csv;

pub use bands::Bands;
pub(crate) use binarise::find_group;
pub use coding::Coding;
pub use column_texts::ColumnTexts;
pub(crate) use complete_cases::CompleteCases;
pub(crate) use dependence::Treatment;
pub(crate) use described_columns::{Banding, Described, DescribedColumns};
pub use features::Examples;
pub(crate) use features::{Feature, MISSING, identifier_warning};

pub(crate) use column_lookup::position_of;
pub(crate) use labels::label_key;
pub use options::{Cluster, ColumnType, Columns, Direction, MissingOutcomes, Named};
pub(crate) use ordered_labels::with_evident_ranks;
pub use parse_number::DecimalMark;
pub(crate) use parse_number::read_number;
pub use prepare::{
    Condition, Formula, Preparation, RecentTables, Step, StepReport, formula_columns, rename_in_formula,
};
pub use preview::{ColumnSummary, NumberSummary, Preview};
pub use read::{Header, ReadOptions};
pub(crate) use rows_in_roles::{Requirements, Sample};
pub use rows_to_score::{RowsToScore, Schema};
pub(crate) use top_k::{Places, top_k};
pub use typed_column::TypedColumn;
pub use usable_rows::RowCounts;

use crate::error::Result;
use changed_cells::Source;
use dependence::CopySearch;
use names::Names;
use read::{Layout, Margin, NonDataRow, Records, Separator};
use spellings::Spellings;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, OnceLock};

/// Rows searched for a decimal mark when a column has none to show.
const EVIDENCE_ROWS: usize = 200;

/// A parsed table. Cells stay text until a role says how to read them.
#[derive(Clone)]
pub struct Table {
    records: Arc<Records>,
    /// For each of the file's columns.
    file_spellings: Arc<[OnceLock<Spellings>]>,
    /// An audit and each of its tests search the same rows.
    last_copy_search: Arc<Mutex<Option<CopySearch>>>,
    separator: Separator,
    layout: Layout,
    /// For each row, why it is not data, if it is not.
    non_data_rows: Vec<Option<NonDataRow>>,
    margins: Vec<Margin>,
    /// How many columns the file has.
    file_columns: usize,
    /// The file's position of each that no step has dropped. They come before any that were added.
    file_positions: Vec<usize>,
    /// For each of the layout's names.
    sources: Vec<Source>,
    /// Each name that a step has taken from its column.
    former_names: Names,
    /// For each of those, the new one unless the column was dropped.
    later_names: Vec<Option<String>>,
    /// Each computed column's name, with those of the columns that it follows from.
    computed_from: BTreeMap<String, Arc<BTreeSet<String>>>,
    /// The columns that a model learns from only if they are named.
    aside: Vec<String>,
    /// After each filter in turn.
    rows_left: Vec<usize>,
    shown_mark: OnceLock<Option<DecimalMark>>,
    own_mark: OnceLock<DecimalMark>,
    /// The order of day and month that all the columns of dates agree on. It is forgotten when a column changes.
    date_order: OnceLock<Option<[&'static str; 2]>>,
}

impl Table {
    /// Reads a table, and detects its separator and its header.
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
        let Some((records, separator, layout)) = Layout::single_column(text) else {
            return Self::parse(text).map_err(|error| error.after("In the second table:"));
        };
        Ok(Self::of(records, separator, layout))
    }

    fn of(records: Records, separator: Separator, layout: Layout) -> Self {
        let mut table = Self::unchecked(records, separator, layout);
        table.find_non_data_rows();
        table
    }

    /// The caller says which rows are data.
    fn unchecked(records: Records, separator: Separator, layout: Layout) -> Self {
        Self {
            records: Arc::new(records),
            file_spellings: (0..layout.names.len()).map(|_| OnceLock::new()).collect(),
            last_copy_search: Arc::default(),
            separator,
            file_columns: layout.names.len(),
            file_positions: (0..layout.names.len()).collect(),
            sources: (0..layout.names.len()).map(Source::File).collect(),
            former_names: Names::default(),
            later_names: Vec::new(),
            computed_from: BTreeMap::new(),
            aside: Vec::new(),
            rows_left: Vec::new(),
            layout,
            non_data_rows: Vec::new(),
            margins: Vec::new(),
            shown_mark: OnceLock::new(),
            own_mark: OnceLock::new(),
            date_order: OnceLock::new(),
        }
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
        match &self.sources[column] {
            Source::Changed(cells) => cells.get(row),
            Source::File(at) => self.records.cell(self.record(row), *at),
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
        self.non_data_rows[row].is_none()
    }

    fn data_rows(&self) -> impl Iterator<Item = u32> {
        (0..self.row_count() as u32).filter(|&row| self.is_data(row as usize))
    }

    /// The data rows, with those that a filter has left out.
    fn unfiltered_rows(&self) -> impl Iterator<Item = u32> {
        let is_kept = |kind: Option<NonDataRow>| matches!(kind, None | Some(NonDataRow::LeftOut));
        (0..self.row_count() as u32).filter(move |&row| is_kept(self.non_data_rows[row as usize]))
    }

    /// The decimal mark that added numbers are written with, so that the table has only one.
    fn own_mark(&self) -> DecimalMark {
        let cells = || (0..self.row_count().min(EVIDENCE_ROWS)).flat_map(|row| self.cells(row));
        let shows_point =
            |cell: &str| parse_number::read(cell).and_then(|n| n.mark()) == Some(DecimalMark::Point);
        let has_comma = |cell: &str| cell.contains(',') && parse_number::read(cell).is_some();
        *self.own_mark.get_or_init(|| match (self.shown_mark(), self.separator.0) {
            (Some(_), ',') if cells().any(shows_point) => DecimalMark::Point,
            (Some(mark), _) => mark,
            (None, ';') if cells().any(has_comma) => DecimalMark::Comma,
            (None, _) => DecimalMark::Point,
        })
    }

    /// The decimal mark that some cell near the top proves.
    fn shown_mark(&self) -> Option<DecimalMark> {
        let cells = || (0..self.row_count().min(EVIDENCE_ROWS)).flat_map(|row| self.cells(row));
        *self.shown_mark.get_or_init(|| cells().find_map(|cell| parse_number::read(cell)?.mark()))
    }
}
