//! Finds the table among a file's records: its header and its data rows.

use super::Header;
use super::header::{SAMPLE_RECORDS, header_record, mode, starts_with_row_names};
use super::header_evidence::FirstRow;
use super::records::Records;
use super::separator::{COMMON, Separator};
use super::title::{has_title_word, likely_names, reads_as_title};
use crate::error::{ErrorCode, Result, Warning, WarningCode, within};
use crate::limits;
use crate::table::names::Names;
use crate::table::parse_number;
use crate::wording::{counted, quoted};
use std::cell::LazyCell;

#[derive(Clone, Default)]
pub struct Layout {
    pub names: Names,
    /// The record that the names come from.
    pub header: Option<usize>,
    /// The records that are data rows.
    pub rows: Vec<u32>,
    /// Whether the first data row reads as a second header, such as one of codes or units.
    pub has_second_header: bool,
    /// Whether the user said where the header is.
    pub is_asked: bool,
    pub warnings: Vec<Warning>,
}

impl Layout {
    pub fn find(records: &Records, separator: Separator, asked: Option<Header>) -> Result<Self> {
        if records.len() == 0 {
            return ErrorCode::EmptyTable
                .fail("The table is empty. It needs a header row and some rows of data.");
        }
        let mut layout = match asked {
            Some(Header::Absent) => Self::numbered(records, 0),
            Some(Header::Line(line)) => Self::under(records, record_on(records, line)?, separator),
            None => Self::guess(records, separator)?,
        };
        layout.is_asked = asked.is_some();
        if layout.rows.is_empty() {
            return ErrorCode::EmptyTable.fail("The table has a header but no rows of data under it.");
        }
        let advice = "Take a sample, or merge equal rows with a count column.";
        limits::check(layout.rows.len() as f64, limits::MAX_ROWS, "rows", advice)?;
        layout.check_rows_are_split(records, separator)?;
        layout.fit_names(records);
        Ok(layout)
    }

    /// `None` unless every line is one number or word. Without a header, the column is named "prediction".
    pub fn single_column(text: &str) -> Option<(Records, Separator, Self)> {
        let is_single = |line: &str| {
            !line.contains(['\t', ';', '|', '\0'])
                && (!line.contains(',') || parse_number::read(line.trim().trim_matches('"')).is_some())
        };
        let first = text.lines().find(|line| !line.trim().is_empty())?;
        // Under a header of one name, a comma is a decimal mark.
        if first.contains(',') || !text.lines().all(is_single) {
            return None;
        }
        let separator = Separator(';');
        let records = Records::read(text, separator).ok().filter(|records| records.len() > 1)?;
        let layout =
            if FirstRow::of(&records, 0).is_data() || parse_number::read(records.cell(0, 0)).is_some() {
                Self { names: Names::from_iter(["prediction".to_owned()]), ..Self::numbered(&records, 0) }
            } else {
                Self { has_second_header: false, ..Self::under(&records, 0, separator) }
            };
        Some((records, separator, layout))
    }

    pub fn rename(&mut self, names: &[String]) -> Result<()> {
        if names.len() != self.names.len() {
            let message = format!(
                "The option `names` has {}, but the table has {}. Give one for each, in order.",
                counted(names.len(), "name"),
                counted(self.names.len(), "column")
            );
            return Err(ErrorCode::BadOption.error(message).option("names"));
        }
        for (at, name) in names.iter().enumerate().filter(|(_, name)| !name.trim().is_empty()) {
            self.names.replace(at, name.trim().to_owned());
        }
        Ok(())
    }

    fn guess(records: &Records, separator: Separator) -> Result<Self> {
        let Some(first) = header_record(records) else {
            let line = records.line(0);
            let message = format!(
                "Only one column was found, starting on line {line}. If spaces or some other character separate the \
                 cells, set `separator` to that."
            );
            return Err(ErrorCode::UnreadableFile.error(message).option("separator").line(line));
        };
        // Where spaces separate the cells, a title is split as a header would be.
        let words: Vec<String> = records.cells(first).map(str::to_owned).collect();
        let is_title = separator == Separator::SPACES
            && has_title_word(&words)
            && words[0].starts_with(char::is_uppercase)
            && first + 2 < records.len()
            && FirstRow::of(records, first + 1).is_data();
        let first = first + usize::from(is_title);
        let first_row = FirstRow::of(records, first);
        if !first_row.may_be_data() {
            return Ok(Self::under(records, first, separator));
        }
        let above = first.checked_sub(1).and_then(|above| typed_names(records, above, separator));
        if let Some((names, other)) = &above
            && !reads_as_title(names, *other == Separator::SPACES)
        {
            let mut layout = Self::under(records, first - 1, separator);
            if *other == Separator::SPACES && likely_names(names) == 0 {
                let line = records.line(first - 1);
                let message = format!(
                    "The words on line {line} are read as the columns’ names. If they are a title, delete that line."
                );
                layout
                    .warnings
                    .push(WarningCode::DoubtfulHeader.warning(message).option("header").line(line));
            }
            return Ok(layout);
        }
        let line = records.line(first);
        let (mut layout, message) = if first_row.is_data() {
            let message = format!(
                "The table seems to have no header: line {line} looks like the rows under it. It is kept as data, and \
                 the columns are numbered from 1. If it does hold their names, set `header` to {line}."
            );
            (Self::numbered(records, first), message)
        } else {
            let message = format!(
                "Line {line} is read as the header, though it looks much like the rows under it. If it is data, \
                 that row is lost: set `header` to `header=false`. If not, set it to {line}."
            );
            (Self::under(records, first, separator), message)
        };
        let mut warning = WarningCode::DoubtfulHeader.warning(message).option("header").line(line);
        if is_title || above.is_some() {
            let title = records.line(first - 1);
            warning = warning
                .adding(&format!("Line {title} is read as a title. If it has the names, set it to {title}."));
        }
        layout.warnings.push(warning);
        Ok(layout)
    }

    fn numbered(records: &Records, first: usize) -> Self {
        Self {
            names: (1..=typical_width(records, first)).map(|column| column.to_string()).collect(),
            rows: (first as u32..records.len() as u32).collect(),
            ..Self::default()
        }
    }

    fn under(records: &Records, header: usize, separator: Separator) -> Self {
        let cells = || records.cells(header);
        let repeats_header = |record: usize| {
            records.extent(record) == records.extent(header)
                && records.cells(record).zip(cells()).all(|(cell, name)| cell.eq_ignore_ascii_case(name))
        };
        // Stacked files repeat their header. But a row that could be data is never skipped.
        let may_repeat = LazyCell::new(|| !FirstRow::of(records, header).may_be_data());
        let rows: Vec<u32> = (header + 1..records.len())
            .filter(|&record| !(repeats_header(record) && *may_repeat))
            .map(|record| record as u32)
            .collect();
        let reads_as_header = |&record: &u32| {
            let second = LazyCell::new(|| FirstRow::of(records, record as usize));
            let has_number = records.cells(record as usize).any(|cell| parse_number::read(cell).is_some());
            rows.len() > 2 && !has_number && (second.is_names() || second.is_words())
        };
        Self {
            names: typed_names(records, header, separator)
                .map_or_else(|| cells().map(str::to_owned).collect(), |(names, _)| Names::from_iter(names)),
            header: Some(header),
            has_second_header: rows.first().is_some_and(reads_as_header),
            rows,
            ..Self::default()
        }
    }

    /// A header that was typed above pasted rows may be all that the separator splits.
    fn check_rows_are_split(&self, records: &Records, separator: Separator) -> Result<()> {
        let sample = || self.rows.iter().take(SAMPLE_RECORDS).map(|&row| row as usize);
        let unsplit: Vec<usize> = sample().filter(|&row| records.width(row) == 1).collect();
        if 2 * unsplit.len() <= sample().count() {
            return Ok(());
        }
        let line = records.line(unsplit[0]);
        let splits = |other: &Separator| other.split(records.cell(unsplit[0], 0)).len() > 1;
        let used = separator.name();
        let message = match COMMON.into_iter().chain([Separator::SPACES]).find(splits) {
            Some(other) => format!(
                "From line {line}, the cells are separated by {}, not by {used}. Set `separator` to that.",
                other.name()
            ),
            None => format!(
                "From line {line}, the rows have no {used} to separate their cells. Check `separator`."
            ),
        };
        Err(ErrorCode::UnreadableFile.error(message).option("separator").line(line))
    }

    /// Gives the header a cell for each column that it leaves unnamed.
    #[inline(never)]
    fn fit_names(&mut self, records: &Records) {
        let Some(header) = self.header else { return };
        let width = records.width(header).max(self.names.len());
        if starts_with_row_names(records, header, width, &self.rows) {
            self.names = [String::new()].iter().chain(&*self.names).cloned().collect();
            self.warnings.push(WarningCode::RowNames.warning(
                "Every row has one cell more than the header, so its first is read as a row name, as R writes them. \
                 If it is not, the columns have shifted: name them all in the header.",
            ));
        } else if self.rows.iter().all(|&row| records.width(row as usize) == width) {
            // Unnamed columns at the right hold notes in the margin, not cells that have shifted.
            self.names.extend(vec![String::new(); width - self.names.len()]);
        }
    }
}

fn record_on(records: &Records, line: f64) -> Result<usize> {
    let line = within("header", line, 1.0, records.line(records.len() - 1).into())? as u32;
    let next = (0..records.len()).find(|&record| records.line(record) >= line).unwrap_or(0);
    if records.line(next) == line {
        return Ok(next);
    }
    let message = format!(
        "The option `header` names line {line}, where no row begins. The next is on line {}, and begins with {}.",
        records.line(next),
        quoted(records.cell(next, 0))
    );
    Err(ErrorCode::BadOption.error(message).option("header").line(line))
}

/// How many cells the rows from `first` on mostly have, without any at the end that are always empty.
fn typical_width(records: &Records, first: usize) -> usize {
    let sample = first..records.len().min(first + SAMPLE_RECORDS);
    let (width, _) = mode(sample.map(|record| records.width(record)));
    width.min((first..records.len()).map(|record| records.extent(record)).max().unwrap_or(0))
}

/// The names in a header that was typed with another separator than the rows under it have, and that separator.
fn typed_names(records: &Records, record: usize, separator: Separator) -> Option<(Vec<String>, Separator)> {
    if records.extent(record) > 1 && separator != Separator::SPACES {
        return None;
    }
    let line = records.cells(record).collect::<Vec<_>>().join(" ");
    let width = typical_width(records, record + 1);
    let others = COMMON.into_iter().chain([Separator::SPACES]).filter(|&other| other != separator);
    let (names, other) = others
        .map(|other| (other.split(&line), other))
        .find(|(names, _)| width > 1 && names.len() == width)?;
    Some((names.into_iter().map(str::to_owned).collect(), other))
}
