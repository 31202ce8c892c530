//! One worksheet, in a single pass over its XML.

use super::cell_markup::{CellTag, Kind, place, plain_cell, whole};
use super::strings::{Runs, unescaped};
use crate::cell_text::{write_number, write_text, write_value};
use crate::grid::{Grid, Place};
use crate::xml::{Piece, Visitor, attribute, is_set, number};
use crate::{Error, Result};
use calamine::{Data, Dimensions, ExcelDateTime, ExcelDateTimeType};
use quick_xml::events::BytesStart;

/// What a workbook's cells refer to.
#[derive(Default)]
pub struct Shared {
    /// As fields of CSV.
    pub strings: Vec<String>,
    pub styles: Vec<Option<ExcelDateTimeType>>,
    pub is_1904: bool,
    /// Whether its writer left the formulas for a spreadsheet program to calculate.
    pub awaits_calculation: bool,
}

/// A cell whose end tag is yet to come.
#[derive(Default)]
struct OpenCell {
    tag: CellTag,
    has_formula: bool,
    value: Option<String>,
    in_value: bool,
    inline: Option<Runs>,
}

pub struct SheetReader<'a> {
    shared: &'a Shared,
    grid: Grid,
    /// Of a cell that has no address.
    next: Place,
    in_row: bool,
    cell: Option<OpenCell>,
    /// XlsxWriter gives every formula the result 0, so such zeros count only once another result is seen.
    zeros: Vec<Place>,
    is_calculated: bool,
}

fn area(reference: &str) -> Option<Dimensions> {
    let (start, end) = reference.split_once(':')?;
    Some(Dimensions { start: place(start.as_bytes())?, end: place(end.as_bytes())? })
}

impl<'a> SheetReader<'a> {
    pub fn new(shared: &'a Shared, grid: Grid) -> Self {
        let is_calculated = !shared.awaits_calculation;
        Self { shared, grid, next: (0, 0), in_row: false, cell: None, zeros: Vec::new(), is_calculated }
    }

    pub fn into_grid(mut self) -> Grid {
        if !self.is_calculated {
            self.zeros.iter().for_each(|&place| self.grid.clear(place));
            self.grid.layout.uncalculated.extend(self.zeros);
        }
        self.grid
    }

    fn open_row(&mut self, tag: &BytesStart) {
        let row = number(tag, "r").map_or(self.next.0, |number| number.saturating_sub(1));
        (self.next, self.in_row) = ((row, 0), true);
        if is_set(tag, "hidden") {
            self.grid.layout.hidden.push(row..row.saturating_add(1));
        }
    }

    fn open_cell(&mut self, markup: &BytesStart) -> Result<()> {
        let mut tag = CellTag::default();
        for one in markup.attributes().with_checks(false) {
            let one = one?;
            if let [name @ (b'r' | b's' | b't')] = *one.key.as_ref().as_bytes() {
                tag.set(name, one.value.as_bytes()).ok_or_else(Error::damaged)?;
            }
        }
        self.cell = Some(OpenCell { tag, ..OpenCell::default() });
        Ok(())
    }

    fn close_cell(&mut self, OpenCell { mut tag, has_formula, value, inline, .. }: OpenCell) -> Result<()> {
        let value = value.filter(|_| tag.kind != Kind::InlineText);
        if inline.is_some() {
            tag.kind = Kind::InlineText;
        }
        let value = inline.map(|runs| runs.text).or(value);
        let place = self.set(tag, value.as_deref().unwrap_or_default())?;
        // A formula's result may be empty text, but not an empty number.
        let is_text = matches!(tag.kind, Kind::FormulaText | Kind::InlineText);
        let is_number = matches!(tag.kind, Kind::Unstated | Kind::Number);
        match value.filter(|value| is_text || !value.is_empty()) {
            _ if !has_formula => (),
            None => self.grid.layout.uncalculated.push(place),
            Some(value) if is_number && value.trim().parse() == Ok(0.0) => self.zeros.push(place),
            Some(_) => self.is_calculated = true,
        }
        Ok(())
    }

    fn set(&mut self, tag: CellTag, value: &str) -> Result<Place> {
        let place = tag.place.unwrap_or(self.next);
        self.next.1 = place.1.saturating_add(1);
        self.grid
            .set(place, |out| self.shared.write(out, tag, value.trim_ascii()).ok_or_else(Error::damaged))?;
        Ok(place)
    }
}

impl Shared {
    /// `None` if the value is not of its kind.
    fn write(&self, out: &mut String, tag: CellTag, value: &str) -> Option<()> {
        match tag.kind {
            _ if value.is_empty() => (),
            Kind::SharedText => out.push_str(self.strings.get(whole(value.as_bytes())? as usize)?),
            Kind::Unstated | Kind::Number => match (value.parse(), self.styles.get(tag.style)) {
                (Ok(days), Some(&Some(kind))) => {
                    write_value(out, &Data::DateTime(ExcelDateTime::new(days, kind, self.is_1904)));
                }
                (Ok(number), _) => write_number(out, number),
                (Err(_), _) if tag.kind == Kind::Unstated => write_text(out, value),
                (Err(_), _) => return None,
            },
            Kind::InlineText | Kind::FormulaText => write_text(out, &unescaped(value)),
            Kind::Truth => {
                let says = |[digit, word]: [&str; 2]| value == digit || value.eq_ignore_ascii_case(word);
                let truth = [["0", "false"], ["1", "true"]].into_iter().position(says)?;
                write_value(out, &Data::Bool(truth == 1));
            }
            Kind::Date => write_value(out, &Data::DateTimeIso(value.to_owned())),
            Kind::Error => (),
        }
        Some(())
    }
}

impl Visitor for SheetReader<'_> {
    fn visit(&mut self, piece: Piece) -> Result<()> {
        let Some(cell) = &mut self.cell else {
            match piece {
                Piece::Open("row", tag) => self.open_row(tag),
                Piece::Close("row") => (self.next, self.in_row) = ((self.next.0.saturating_add(1), 0), false),
                Piece::Open("c", tag) if self.in_row => self.open_cell(tag)?,
                Piece::Open("mergeCell", tag) => {
                    self.grid.layout.merged.extend(attribute(tag, "ref").as_deref().and_then(area));
                }
                _ => (),
            }
            return Ok(());
        };
        match piece {
            Piece::Close("c") => return self.cell.take().map_or(Ok(()), |cell| self.close_cell(cell)),
            Piece::Open("f", _) => cell.has_formula = true,
            Piece::Open("v", _) => (cell.value, cell.in_value) = (Some(String::new()), true),
            Piece::Close("v") => cell.in_value = false,
            Piece::Text(text) if cell.in_value => cell.value.get_or_insert_default().push_str(text),
            Piece::Open("is", _) => cell.inline = Some(Runs::default()),
            piece => _ = cell.inline.as_mut().map(|runs| runs.add(piece)),
        }
        Ok(())
    }

    fn skim(&mut self, ahead: &[u8]) -> Result<usize> {
        if !self.in_row || self.cell.is_some() {
            return Ok(0);
        }
        let mut rest = ahead;
        while let Some((tag, value, after)) = plain_cell(rest) {
            self.set(tag, value)?;
            rest = after;
        }
        Ok(ahead.len() - rest.len())
    }
}
