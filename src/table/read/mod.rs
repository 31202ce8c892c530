//! The first stage: from a file's text to named columns and data rows.

mod first_row;
mod header;
mod layout;
mod non_data_rows;
mod records;
mod separator;

pub(super) use layout::Layout;
pub(super) use non_data_rows::{Margin, NonDataRow, is_margin_word};
pub(super) use records::Records;
pub(super) use separator::Separator;

use serde::Deserialize;
use tsify::Tsify;

/// How a file is laid out. Whatever is left out is detected from the file.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct ReadOptions {
    /// Where the columns' names are.
    pub header: Option<Header>,
    /// One character. A space stands for any run of spaces and tabs.
    pub separator: Option<String>,
    /// A name for each column in turn, in place of any that the file has.
    pub names: Option<Vec<String>>,
}

/// Where a file has its columns' names.
#[derive(Clone, Copy, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Header {
    /// On this line, counted from 1.
    Line(f64),
    /// Nowhere. The columns are named "1", "2" and so on.
    Absent,
}
