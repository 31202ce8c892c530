//! What divides a line into cells.

use super::header::{SAMPLE_RECORDS, mode};
use super::records::Records;
use crate::error::{ErrorCode, Result};
use crate::stats::argmax;
use crate::wording::quoted;
use std::borrow::Cow;

/// On a tie the earlier wins: commas are the most likely to turn up inside cells.
pub const COMMON: [Separator; 4] = [Separator('\t'), Separator(';'), Separator('|'), Separator(',')];
/// How much of the start is examined.
const SAMPLE_BYTES: usize = 1 << 20;
/// ASCII's unit separator, which stands in for those that the CSV reader cannot take.
const PLACEHOLDER: u8 = 0x1f;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Separator(pub char);

impl Separator {
    pub const SPACES: Self = Self(' ');

    /// The one asked for, or else the one that splits the most lines into one and the same number of cells.
    pub fn of(text: &str, asked: Option<&str>) -> Result<Self> {
        let end = (0..=SAMPLE_BYTES.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let start = &text[..end];
        check_format(start)?;
        if let Some(asked) = asked {
            return Self::named(asked);
        }
        let mut fitness = Vec::new();
        for separator in COMMON {
            let records = Records::read_some(start, separator, SAMPLE_RECORDS)?;
            let split = || (0..records.len()).filter(|&record| records.extent(record) > 1);
            let regular = mode(split().map(|record| records.width(record))).1;
            fitness.push((split().count() + regular) as f64);
        }
        if fitness.iter().all(|&fitness| fitness == 0.0) && is_spaced(start)? {
            return Ok(Self::SPACES);
        }
        Ok(COMMON[argmax(fitness)])
    }

    fn named(asked: &str) -> Result<Self> {
        match asked.parse() {
            Ok(letter) if !matches!(letter, '"' | '\r' | '\n') => Ok(Self(letter)),
            _ => Err(ErrorCode::BadOption
                .error(format!(
                    "The option `separator` must be one character, and no quotation mark or line end, but is {}.",
                    quoted(asked)
                ))
                .option("separator")),
        }
    }

    /// In the plural, for messages.
    pub fn name(self) -> String {
        match self.0 {
            ',' => "commas".to_owned(),
            ';' => "semicolons".to_owned(),
            '\t' => "tabs".to_owned(),
            '|' => "bars".to_owned(),
            ' ' => "spaces".to_owned(),
            other => quoted(&other.to_string()),
        }
    }

    /// The pieces of a line that was not read with this separator.
    pub fn split(self, line: &str) -> Vec<&str> {
        if self == Self::SPACES {
            return line.split_whitespace().collect();
        }
        line.split(self.0).map(|piece| piece.trim().trim_matches('"')).collect()
    }

    /// The text as the CSV reader takes it, with one byte between cells, and that byte.
    pub fn for_reader(self, text: &str) -> (Cow<'_, str>, u8) {
        if self.0.is_ascii() && self != Self::SPACES {
            return (Cow::Borrowed(text), self.0 as u8);
        }
        let mut rewritten = String::with_capacity(text.len());
        let mut in_quotes = false;
        for letter in text.chars() {
            let last = rewritten.as_bytes().last().copied();
            let starts_cell = matches!(last, None | Some(PLACEHOLDER | b'\r' | b'\n'));
            // A quotation mark straight after a closing one is a doubled mark, inside the cell.
            if letter == '"' && (in_quotes || starts_cell || last == Some(b'"')) {
                in_quotes = !in_quotes;
            }
            let separates = letter == self.0 || (self == Self::SPACES && letter == '\t');
            if in_quotes || !separates {
                rewritten.push(letter);
            } else if self != Self::SPACES || !starts_cell {
                rewritten.push(PLACEHOLDER.into());
            }
        }
        (Cow::Owned(rewritten), PLACEHOLDER)
    }
}

/// Whether spaces split every line into the same number of cells, too many to be the words of one label.
fn is_spaced(start: &str) -> Result<bool> {
    const MIN_CELLS: usize = 4;
    const MIN_LINES: usize = 10;
    let records = Records::read_some(start, Separator::SPACES, SAMPLE_RECORDS)?;
    // The last line of the sample may be cut short.
    let whole = records.len().saturating_sub(1);
    let is_regular = (0..whole).all(|record| records.extent(record) == records.extent(0));
    Ok(whole >= MIN_LINES && is_regular && records.extent(0) >= MIN_CELLS)
}

#[inline(never)]
fn check_format(start: &str) -> Result<()> {
    let unreadable = |message: String| ErrorCode::UnreadableFile.error(message);
    let advice = "copy the cells and paste them, or use File › Save As › “CSV UTF-8”";
    if start.starts_with("PK\u{3}\u{4}") {
        let message = format!(
            "This is an .xlsx workbook or another zipped file that was read as text. Give its bytes, or open it, then {advice}."
        );
        return Err(unreadable(message));
    }
    // A few may pad the cells of a fixed-width export.
    if start.contains('\0')
        && (start.contains(char::REPLACEMENT_CHARACTER) || 4 * start.matches('\0').count() > start.len())
    {
        let message = format!(
            "This is not UTF-8 text. If it is UTF-16 without a byte order mark, set `encoding` to utf-16le. If it is \
             an .xls workbook or a compressed file, open it, then {advice}."
        );
        return Err(unreadable(message).option("encoding"));
    }
    if ["{\"", "[{", "{\n", "[\n", "{\r", "[\r"].iter().any(|json| start.trim_start().starts_with(json)) {
        return Err(unreadable("This looks like JSON, not a table. Save the data as CSV.".to_owned()));
    }
    let mut content = start.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.starts_with('%'));
    let opening = content.find(|(line, _)| !line.is_empty());
    if let Some((line, number)) = opening
        && ["@relation ", "@relation\t", "@attribute "]
            .iter()
            .any(|word| line.to_lowercase().starts_with(word))
    {
        let message = format!(
            "This is an ARFF file, as Weka and OpenML write them: line {number} begins its description. Save it as \
             CSV, or replace everything up to and including “@data” by one line of column names."
        );
        return Err(unreadable(message).line(number));
    }
    Ok(())
}
