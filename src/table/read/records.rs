//! Splits text into records and cells, kept in one buffer.

use super::Separator;
use crate::error::{ErrorCode, Result};
use crate::limits;
use crate::table::{Table, TypedColumn};
use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use wide::u8x16;

/// Room for preamble rows and the header, beyond the limit on data rows.
const SPARE_RECORDS: usize = 1000;

struct Record {
    first_cell: u32,
    /// Cells up to the last one with a value.
    extent: u16,
    /// Cells as written, trailing empty ones included.
    width: u16,
    line: u32,
    style: Style,
}

/// How a record was typed, which helps to tell a preamble row from a header.
#[derive(Clone, Copy)]
pub struct Style {
    /// Whether a space follows a separator, as it does in prose.
    pub is_spaced: bool,
    pub starts_quoted: bool,
}

/// The records that hold any value, in order. A horizontal rule is skipped.
pub struct Records {
    text: String,
    /// Cell `k` is `text[bounds[k]..bounds[k + 1] - 1]`: one byte follows each, as in a file.
    bounds: Vec<u32>,
    records: Vec<Record>,
    /// The first line on which a quote opens and is not closed properly.
    broken_quote: Option<u32>,
    /// A data frame's columns, which hold the cells in place of `text`.
    typed: Vec<TypedColumn>,
}

impl Records {
    pub fn read(text: &str, separator: Separator) -> Result<Self> {
        let records = Self::read_some(text, separator, limits::MAX_ROWS + SPARE_RECORDS)?;
        let Some(line) = records.broken_quote else { return Ok(records) };
        let message = format!(
            "A quotation mark on line {line} opens a cell that is not closed, so the lines after it become part \
             of that cell. Close it or remove it."
        );
        Err(ErrorCode::UnreadableFile.error(message).line(line))
    }

    /// A record for each row, and none for a header.
    pub fn of_columns(typed: Vec<TypedColumn>, rows: usize) -> Self {
        let (width, style) = (typed.len() as u16, Style { is_spaced: false, starts_quoted: false });
        let record = |line| Record { first_cell: 0, extent: width, width, line, style };
        let records = (Table::FIRST_LINE..).take(rows).map(record).collect();
        Self { text: String::new(), bounds: Vec::new(), records, broken_quote: None, typed }
    }

    /// Only a native build has typed columns, so WebAssembly does not pay for the check.
    #[inline(always)]
    pub fn typed(&self, column: usize) -> Option<&TypedColumn> {
        if cfg!(target_arch = "wasm32") { None } else { self.typed.get(column) }
    }

    /// Reads no more than `max` records.
    pub fn read_some(text: &str, separator: Separator, max: usize) -> Result<Self> {
        let (text, separator) = separator.for_reader(text);
        let newline = if text.contains('\n') { b'\n' } else { b'\r' };
        let count_lines = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == newline).count() as u32;
        let mut reader = csv_reader(separator);
        let mut table = Self {
            text: String::with_capacity(text.len() + 1),
            bounds: vec![0],
            records: Vec::new(),
            broken_quote: None,
            typed: Vec::new(),
        };
        let mut output = vec![0; 1024];
        let mut ends = vec![0; 64];
        let mut start = 0;
        let mut line = 1;
        while table.records.len() < max {
            let mut end = start;
            let mut written = 0;
            let mut width = 0;
            loop {
                let (result, read, wrote, cells) =
                    reader.read_record(&text.as_bytes()[end..], &mut output[written..], &mut ends[width..]);
                end += read;
                written += wrote;
                width += cells;
                match result {
                    ReadRecordResult::InputEmpty => {}
                    ReadRecordResult::OutputFull => output.resize(output.len() * 2, 0),
                    ReadRecordResult::OutputEndsFull => {
                        let advice = "Remove those that you do not need.";
                        limits::check((ends.len() + 1) as f64, limits::MAX_COLUMNS, "columns", advice)?;
                        ends.resize((ends.len() * 2).min(limits::MAX_COLUMNS), 0);
                    }
                    ReadRecordResult::Record => break,
                    ReadRecordResult::End => return Ok(table),
                }
            }
            let raw = text[start..end].trim_start_matches(['\r', '\n']);
            line += count_lines(&text.as_bytes()[start..end - raw.len()]);
            let cells = str::from_utf8(&output[..written]).expect("only ASCII was taken out of valid text");
            table.push(cells, &ends[..width], raw, line);
            line += count_lines(raw.as_bytes());
            // The reader always takes the first record, since it skips a byte order mark in the first that it sees.
            start = end + table.push_plain_lines(&text[end..], [separator, newline], &mut line, max);
        }
        Ok(table)
    }

    /// Takes the plain lines that `text` starts with, until there are `max` records, and gives their length.
    #[inline(never)]
    fn push_plain_lines(
        &mut self,
        text: &str,
        [separator, newline]: [u8; 2],
        line: &mut u32,
        max: usize,
    ) -> usize {
        let mut start = 0;
        while self.records.len() < max
            && let Some(length) = self.push_plain(&text[start..], separator, *line)
        {
            start += length;
            *line += u32::from(text.as_bytes()[start - 1] == newline);
        }
        start
    }

    /// Takes the first line of `text`, and gives its length with its end, unless it has a quotation mark, a cell to
    /// trim or anything else that needs the CSV reader. That goes byte by byte, and takes several times as long.
    #[inline(never)]
    fn push_plain(&mut self, text: &str, separator: u8, line: u32) -> Option<usize> {
        if text.starts_with(['\r', '\n']) {
            return Some(1);
        }
        let first_cell = self.bounds.len() - 1;
        let split = self.split_plain(text.as_bytes(), separator);
        let width = (self.bounds.len() - 1 - first_cell) as u16;
        self.bounds.truncate(first_cell + split.map_or(0, |(_, extent)| extent) + 1);
        let (length, extent) = split?;
        self.text.push_str(&text[..self.bounds[first_cell + extent] as usize - self.text.len()]);
        let style = Style { is_spaced: false, starts_quoted: false };
        self.records.push(Record {
            first_cell: first_cell as u32,
            extent: extent as u16,
            width,
            line,
            style,
        });
        Some(length)
    }

    /// Adds the bounds of a plain line's cells, and gives its length and its extent.
    fn split_plain(&mut self, bytes: &[u8], separator: u8) -> Option<(usize, usize)> {
        let first_cell = self.bounds.len() - 1;
        let (mut start, mut extent) = (0, 0);
        for (block, &chunk) in bytes.as_chunks::<16>().0.iter().enumerate() {
            let is = |byte: u8| u8x16::from_array(chunk).simd_eq(u8x16::splat(byte));
            let mut stops = (is(separator) | is(b'\n') | is(b'\r') | is(b'"')).to_bitmask();
            while stops != 0 {
                let end = 16 * block + stops.trailing_zeros() as usize;
                stops &= stops - 1;
                let width = self.bounds.len() - first_cell;
                let is_trimmed =
                    start == end || (bytes[start].is_ascii_graphic() && bytes[end - 1].is_ascii_graphic());
                if bytes[end] == b'"' || !is_trimmed || width >= limits::MAX_COLUMNS {
                    return None;
                }
                if start < end {
                    extent = width;
                }
                start = end + 1;
                self.bounds.push((self.text.len() + start) as u32);
                if bytes[end] != separator {
                    let may_be_rule = bytes[..end]
                        .iter()
                        .all(|&byte| byte == separator || !byte.is_ascii() || is_drawn(byte.into()));
                    return (!may_be_rule).then_some((start, extent));
                }
            }
        }
        None
    }

    #[inline(never)]
    fn push(&mut self, cells: &str, ends: &[usize], raw: &str, line: u32) {
        let first_cell = self.bounds.len() - 1;
        let spans_lines = cells.bytes().fold(false, |any, byte| any | matches!(byte, b'\r' | b'\n'));
        let mut start = 0;
        let mut extent = 0;
        let mut unchecked = raw;
        for (position, &end) in ends.iter().enumerate() {
            let cell = &cells[start..end];
            // The reader accepts an unmatched quote, and would silently merge rows.
            if spans_lines && self.broken_quote.is_none() && cell.contains(['\r', '\n']) {
                match unchecked.split_once(&format!("\"{}\"", cell.replace('"', "\"\""))) {
                    Some((_, rest)) => unchecked = rest,
                    None => self.broken_quote = Some(line),
                }
            }
            let is_plain =
                |byte: Option<u8>| byte.is_some_and(|byte| byte.is_ascii_graphic() && byte != b'"');
            let is_trimmed = is_plain(cell.bytes().next()) && is_plain(cell.bytes().next_back());
            let value = if is_trimmed { cell } else { trim_cell(cell) };
            if !value.is_empty() {
                extent = position + 1;
            }
            self.text.push_str(value);
            self.text.push(',');
            self.bounds.push(self.text.len() as u32);
            start = end;
        }
        if is_rule(cells) && cells.len() > ends.len() {
            extent = 0;
        }
        self.bounds.truncate(first_cell + extent + 1);
        self.text.truncate(self.bounds[first_cell + extent] as usize);
        if extent > 0 {
            let style =
                Style { is_spaced: cells[ends[0]..].starts_with(' '), starts_quoted: raw.starts_with('"') };
            let extent = extent as u16;
            let width = ends.len() as u16;
            self.records.push(Record { first_cell: first_cell as u32, extent, width, line, style });
        }
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// A cell without its surrounding spaces; empty beyond the record's end.
    #[inline]
    pub fn cell(&self, record: usize, column: usize) -> &str {
        if column >= self.extent(record) {
            return "";
        }
        if let Some(typed) = self.typed(column) {
            return typed.cell(record);
        }
        let at = self.records[record].first_cell as usize + column;
        &self.text[self.bounds[at] as usize..self.bounds[at + 1] as usize - 1]
    }

    pub fn cells(&self, record: usize) -> impl Iterator<Item = &str> {
        (0..self.extent(record)).map(move |column| self.cell(record, column))
    }

    pub fn extent(&self, record: usize) -> usize {
        self.records[record].extent.into()
    }

    pub fn width(&self, record: usize) -> usize {
        self.records[record].width.into()
    }

    pub fn style(&self, record: usize) -> Style {
        self.records[record].style
    }

    pub fn line(&self, record: usize) -> u32 {
        self.records[record].line
    }
}

#[inline(never)]
fn csv_reader(separator: u8) -> Reader {
    ReaderBuilder::new().delimiter(separator).build()
}

/// Strips spaces, invisible marks, and the quotes that survive when a space is typed before them.
pub fn trim_cell(cell: &str) -> &str {
    let is_blank =
        |letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}' | '\u{1a}' | '\0');
    let trimmed = cell.trim_matches(is_blank);
    match trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if cell.starts_with(' ') => inner.trim_matches(is_blank),
        _ => trimmed,
    }
}

/// Whether cells, run together, only draw a line, as under the header in Markdown or a database's console.
#[inline(never)]
fn is_rule(cells: &str) -> bool {
    cells.chars().all(is_drawn)
        && ["--", ":-", "-:", "==", "──", "══"].iter().any(|line| cells.contains(line))
}

fn is_drawn(letter: char) -> bool {
    matches!(letter, '-' | '=' | ':' | '+' | '|' | ' ' | '\u{2500}'..='\u{257f}')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    #[test]
    fn a_plain_line_is_read_as_the_csv_reader_reads_it_in_quotation_marks() {
        let cells = [
            "",
            "",
            "a",
            "-1.5",
            "--",
            "+──+",
            "two words",
            " padded ",
            "é",
            "a long cell, in two",
            "\u{feff}x",
        ];
        let rng = &mut seeded(1);
        for line_end in ["\n", "\r\n", "\r", "\n\n"] {
            let mut line = || (0..rng.random_range(1..6)).map(|_| *cells.choose(rng).unwrap()).collect();
            let lines: Vec<Vec<&str>> = (0..500).map(|_| line()).collect();
            let read = |quote: &str| {
                let written =
                    |line: &Vec<&str>| format!("{quote}{}{quote}", line.join(&format!("{quote};{quote}")));
                let text: String = lines.iter().map(|line| written(line) + line_end).collect();
                let records = Records::read(&format!("name{line_end}{text}"), Separator(';')).unwrap();
                let described = |at: usize| {
                    let cells: Vec<String> = records.cells(at).map(str::to_owned).collect();
                    (cells, records.width(at), records.line(at), records.style(at).is_spaced)
                };
                (0..records.len()).map(described).collect::<Vec<_>>()
            };
            assert!(read("").len() > 300);
            assert_eq!(read(""), read("\""));
        }
    }
}
