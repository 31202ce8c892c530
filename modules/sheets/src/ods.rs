//! OpenDocument spreadsheets, as LibreOffice saves them. All the sheets are in one part, which is read in one pass.

use crate::archive::Archive;
use crate::cell_text::write_value;
use crate::grid::{Grid, Layout, too_far};
use crate::xml::{Piece, Visitor, attribute, attributes, number};
use crate::{Error, Limits, Result, Workbook};
use calamine::{Data, Dimensions, Sheet, SheetType, SheetVisible};
use quick_xml::events::BytesStart;
use std::collections::BTreeSet;
use std::ops::Range;

/// One short tag may stand for any number of spaces.
const MAX_SPACES: u32 = 100;

pub struct Book {
    sheets: Vec<Sheet>,
    grids: Vec<Grid>,
    limits: Limits,
}

/// A cell whose end tag is yet to come.
struct OpenCell {
    /// `None` if its paragraphs are its value.
    value: Option<Data>,
    text: String,
    /// How many elements are open inside it.
    depth: usize,
    /// The depth at which a comment or a drawing began, whose text is not the cell's.
    aside_from: Option<usize>,
    /// A result that is empty text has no type either, but it has a paragraph.
    is_uncalculated: bool,
}

/// A walk through the XML, where one element may stand for many rows or columns.
struct BookReader {
    book: Book,
    style: String,
    hidden_styles: BTreeSet<String>,
    in_sheet: bool,
    rows: Range<u32>,
    columns: Range<u32>,
    cell: Option<OpenCell>,
    /// In all the sheets so far.
    filled: u64,
}

fn next(after: &Range<u32>, tag: &BytesStart, repeats: &str) -> Range<u32> {
    after.end..after.end.saturating_add(number(tag, repeats).unwrap_or(1))
}

impl OpenCell {
    fn of(tag: &BytesStart) -> Result<Self> {
        // LibreOffice gives an error the type of text, and a second type of its own.
        let types: Vec<String> = attributes(tag, "value-type").collect();
        let has_type = |wanted: &str| types.iter().any(|own| own == wanted);
        let stated = |name: &str, data: fn(String) -> Data| attribute(tag, name).map(data);
        let value = match attribute(tag, "value") {
            _ if has_type("error") => Some(Data::Empty),
            Some(number) => Some(Data::Float(number.parse()?)),
            None => stated("date-value", Data::DateTimeIso)
                .or_else(|| stated("time-value", Data::DurationIso))
                .or_else(|| stated("boolean-value", |truth| Data::Bool(truth.eq_ignore_ascii_case("true"))))
                .or_else(|| stated("string-value", Data::String))
                .or_else(|| (!has_type("string")).then_some(Data::Empty)),
        };
        let is_uncalculated = types.is_empty() && attribute(tag, "formula").is_some();
        Ok(Self { value, text: String::new(), depth: 0, aside_from: None, is_uncalculated })
    }

    fn add(&mut self, piece: Piece) {
        match piece {
            Piece::Open(name, tag) => {
                (self.depth, self.is_uncalculated) = (self.depth + 1, false);
                match name {
                    _ if self.aside_from.is_some() => (),
                    // The first paragraph's is trimmed away.
                    "p" | "h" | "line-break" => self.text.push('\n'),
                    "tab" => self.text.push('\t'),
                    "s" => self.text += &" ".repeat(number(tag, "c").unwrap_or(1).min(MAX_SPACES) as usize),
                    _ if self.depth == 1 || name == "annotation" => self.aside_from = Some(self.depth),
                    _ => (),
                }
            }
            Piece::Close(_) => {
                self.aside_from.take_if(|from| *from == self.depth);
                self.depth -= 1;
            }
            Piece::Text(text) if self.depth > 0 && self.aside_from.is_none() => self.text.push_str(text),
            Piece::Text(_) => (),
        }
    }
}

impl BookReader {
    /// A table with no name is a link's copy of other data.
    fn open_sheet(&mut self, tag: &BytesStart) {
        let Some(name) = attribute(tag, "name") else { return };
        let is_hidden = attribute(tag, "style-name").is_some_and(|style| self.hidden_styles.contains(&style));
        let visible = if is_hidden { SheetVisible::Hidden } else { SheetVisible::Visible };
        self.book.grids.push(Grid::new(&name, Layout::default(), self.book.limits));
        self.book.sheets.push(Sheet { name, typ: SheetType::WorkSheet, visible });
        (self.rows, self.in_sheet) = (0..0, true);
    }

    fn grid(&mut self) -> &mut Grid {
        self.book.grids.last_mut().expect("a sheet is open")
    }

    fn open_row(&mut self, tag: &BytesStart) {
        let rows = next(&self.rows, tag, "number-rows-repeated");
        if matches!(attribute(tag, "visibility").as_deref(), Some("filter" | "collapse")) {
            self.grid().layout.hidden.push(rows.clone());
        }
        (self.rows, self.columns) = (rows, 0..0);
    }

    fn open_cell(&mut self, tag: &BytesStart) -> Result<()> {
        self.columns = next(&self.columns, tag, "number-columns-repeated");
        let start = (self.rows.start, self.columns.start);
        let [down, across] = ["number-rows-spanned", "number-columns-spanned"]
            .map(|span| number(tag, span).unwrap_or(1).max(1) - 1);
        if down > 0 || across > 0 {
            let end = (start.0.saturating_add(down), start.1.saturating_add(across));
            self.grid().layout.merged.push(Dimensions { start, end });
        }
        self.cell = Some(OpenCell::of(tag)?);
        Ok(())
    }

    fn close_cell(&mut self, cell: OpenCell) -> Result<()> {
        let (rows, columns) = (self.rows.clone(), self.columns.clone());
        if cell.is_uncalculated {
            self.grid().layout.uncalculated.push((rows.start, columns.start));
        }
        let mut field = String::new();
        write_value(&mut field, &cell.value.unwrap_or(Data::String(cell.text)));
        if field.is_empty() || rows.is_empty() || columns.is_empty() {
            return Ok(());
        }
        self.filled = self.filled.saturating_add(rows.len() as u64 * columns.len() as u64);
        let limits = self.book.limits;
        if self.filled > limits.cells as u64 {
            return Err(too_far(&self.grid().name, (rows.end - 1, columns.end - 1), limits));
        }
        self.grid().fill(rows, columns, &field)
    }
}

impl Visitor for BookReader {
    fn visit(&mut self, piece: Piece) -> Result<()> {
        if let Some(cell) = self.cell.take_if(|cell| cell.depth == 0 && matches!(piece, Piece::Close(_))) {
            return self.close_cell(cell);
        }
        match (&mut self.cell, piece) {
            (Some(cell), piece) => cell.add(piece),
            (_, Piece::Open("style", tag)) => self.style = attribute(tag, "name").unwrap_or_default(),
            (_, Piece::Open("table-properties", tag))
                if attribute(tag, "display").as_deref() == Some("false") =>
            {
                self.hidden_styles.insert(self.style.clone());
            }
            (_, Piece::Open("table", tag)) => self.open_sheet(tag),
            (_, Piece::Close("table")) => self.in_sheet = false,
            (_, Piece::Open("table-row", tag)) if self.in_sheet => self.open_row(tag),
            (_, Piece::Open("table-cell" | "covered-table-cell", tag)) if self.in_sheet => {
                self.open_cell(tag)?
            }
            _ => (),
        }
        Ok(())
    }
}

impl Book {
    pub fn open(mut archive: Archive, limits: Limits) -> Result<Self> {
        if archive.text("META-INF/manifest.xml").is_some_and(|manifest| manifest.contains(":encryption-data"))
        {
            return Err(Error::password());
        }
        let mut reader = BookReader {
            book: Self { sheets: Vec::new(), grids: Vec::new(), limits },
            style: String::new(),
            hidden_styles: BTreeSet::new(),
            in_sheet: false,
            rows: 0..0,
            columns: 0..0,
            cell: None,
            filled: 0,
        };
        archive.scan("content.xml", &mut reader)?;
        Ok(reader.book)
    }
}

impl Workbook for Book {
    fn sheets(&self) -> &[Sheet] {
        &self.sheets
    }

    fn grid(&mut self, sheet: usize) -> Result<Grid> {
        Ok(std::mem::replace(&mut self.grids[sheet], Grid::new("", Layout::default(), self.limits)))
    }
}
