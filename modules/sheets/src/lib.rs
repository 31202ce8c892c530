//! Reads one sheet of an .xlsx, .xls or .ods workbook as CSV text. calamine reads .xls, and a sheet's dates. The other
//! two are read here, in one pass and with no room for empty cells. Only `wasm.rs` knows of JavaScript.

mod archive;
mod cell_text;
mod error;
mod grid;
mod ods;
mod wasm;
mod xls;
mod xlsx;
mod xml;

use archive::Archive;
use calamine::{SheetType, SheetVisible};
pub use error::{Error, Result};
use grid::Grid;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A sheet's name, or its number from 1.
#[derive(Deserialize, Tsify)]
#[serde(untagged)]
pub enum Choice {
    Number(f64),
    Name(String),
}

#[derive(Clone, Copy, Deserialize, Tsify)]
pub struct Limits {
    /// Of the unpacked file, and of the text.
    pub bytes: usize,
    /// A sheet's filled rows times its columns.
    pub cells: usize,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SheetText {
    /// Each row of the sheet is the record of that number. A wide gap between columns is narrowed.
    pub csv: String,
    pub name: String,
    /// The names of the workbook's visible worksheets.
    pub visible: Vec<String>,
    /// Hidden by a filter or by hand. They are in the text.
    pub hidden_rows: usize,
}

trait Workbook {
    fn sheets(&self) -> &[calamine::Sheet];
    /// Asked at most once for each sheet.
    fn grid(&mut self, sheet: usize) -> Result<Grid>;
}

fn open(bytes: &[u8], limits: Limits) -> Result<Box<dyn Workbook + '_>> {
    if !bytes.starts_with(b"PK") {
        return Ok(Box::new(xls::Book::open(bytes, limits)?));
    }
    let mut archive = Archive::open(bytes, limits)?;
    let media_type = archive.text("mimetype").unwrap_or_default();
    if media_type.ends_with(".spreadsheet") {
        return Ok(Box::new(ods::Book::open(archive, limits)?));
    }
    let kind = if archive.has("xl/workbook.bin") {
        "a binary Excel workbook (.xlsb)"
    } else if archive.has("word/document.xml") {
        "a Word document"
    } else if archive.has("ppt/presentation.xml") {
        "a PowerPoint presentation"
    } else if archive.has("Index/Document.iwa") {
        "a file of Apple’s Numbers, Pages or Keynote"
    } else if media_type.contains("opendocument") {
        "an OpenDocument file other than .ods"
    } else if archive.has("_rels/.rels") {
        return Ok(Box::new(xlsx::Book::open(archive, limits)?));
    } else {
        let message =
            "This is a zip archive, but not a workbook. Unpack it, and use the table that is inside.";
        return Err(Error::Unreadable(message.to_owned()));
    };
    Err(Error::other_format(kind))
}

fn listed<'a>(sheets: impl IntoIterator<Item = &'a calamine::Sheet>) -> String {
    sheets.into_iter().map(|sheet| format!("“{}”", sheet.name)).collect::<Vec<_>>().join(", ")
}

fn is_shown(sheet: &calamine::Sheet) -> bool {
    sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
}

/// Hidden sheets and charts count among the numbers. A name may be in any letter case.
fn find(sheets: &[calamine::Sheet], choice: &Choice) -> Result<usize> {
    let (name, by_number) = match choice {
        Choice::Number(number) => {
            (number.to_string(), (1..=sheets.len()).position(|at| at as f64 == *number))
        }
        Choice::Name(name) => (name.clone(), None),
    };
    let found = by_number
        .or_else(|| sheets.iter().position(|sheet| sheet.name == name))
        .or_else(|| sheets.iter().position(|sheet| sheet.name.to_lowercase() == name.to_lowercase()));
    let problem = match found {
        Some(at) if sheets[at].typ == SheetType::WorkSheet => return Ok(at),
        Some(at) => format!("“{}”, which has no cells. The", sheets[at].name),
        None => format!("“{name}”, but the"),
    };
    let worksheets = sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    Err(Error::Sheet(format!("names {problem} sheets are {}.", listed(worksheets))))
}

/// The first visible worksheet that is more than notes, or else the longest.
fn first_table(book: &mut dyn Workbook) -> Result<(usize, Grid)> {
    let mut longest: Option<(usize, Grid)> = None;
    for at in 0..book.sheets().len() {
        if !is_shown(&book.sheets()[at]) {
            continue;
        }
        let grid = book.grid(at)?;
        if !grid.is_notes() {
            return Ok((at, grid));
        }
        if grid.filled_rows() > longest.as_ref().map_or(0, |(_, other)| other.filled_rows()) {
            longest = Some((at, grid));
        }
    }
    longest.ok_or_else(|| {
        let hidden =
            book.sheets().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet && !is_shown(sheet));
        match listed(hidden).as_str() {
            "" => Error::Unreadable("This workbook is empty: none of its sheets has a value.".to_owned()),
            names => {
                Error::Sheet(format!("is needed, since no visible sheet has a value. Hidden are {names}."))
            }
        }
    })
}

pub fn read(bytes: &[u8], choice: Option<&Choice>, limits: Limits) -> Result<SheetText> {
    let mut book = open(bytes, limits)?;
    let (at, grid) = match choice {
        Some(choice) => {
            let at = find(book.sheets(), choice)?;
            (at, book.grid(at)?)
        }
        None => first_table(book.as_mut())?,
    };
    let name = book.sheets()[at].name.clone();
    let visible =
        book.sheets().iter().filter(|sheet| is_shown(sheet)).map(|sheet| sheet.name.clone()).collect();
    drop(book);
    Ok(SheetText { hidden_rows: grid.hidden_rows(), csv: grid.into_csv()?, name, visible })
}
