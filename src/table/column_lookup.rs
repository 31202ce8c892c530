//! Finds a column by its name, or says why there is none.

use super::labels::normalise;
use super::{Table, parse_number};
use crate::error::{Error, ErrorCode, Result};
use crate::stats::argmax;
use crate::wording::{listed, quoted, quoted_list};

/// Records searched for a name that the header lacks.
const SEARCHED_RECORDS: usize = 40;
/// By Jaro and Winkler's measure.
const MIN_SIMILARITY: f64 = 0.85;

/// Whether two names are the same once normalised. Most are ASCII, and are compared without a copy.
fn are_alike(first: &str, second: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.split_whitespace()
            .flat_map(|word| word.bytes().chain([b' ']))
            .map(|byte| byte.to_ascii_lowercase())
    }
    if first.is_ascii() && second.is_ascii() {
        letters(first).eq(letters(second))
    } else {
        normalise(first) == normalise(second)
    }
}

/// The index of the first among some columns' names that is spelt just as `name` is, or else differs only in case.
pub fn position_of<'a>(mut names: impl Iterator<Item = &'a str> + Clone, name: &str) -> Option<usize> {
    let name = name.trim();
    let exact = names.clone().position(|other| !other.is_empty() && other == name);
    exact.or_else(|| names.position(|other| !other.is_empty() && are_alike(other, name)))
}

/// Whether any of some `names` means a column.
pub fn is_among(column: &str, names: &[String]) -> bool {
    names.iter().any(|name| position_of([column].into_iter(), name).is_some())
}

impl Table {
    pub(super) fn has_name(&self, name: &str) -> bool {
        !self.layout.names.matching(name).is_empty()
    }

    /// What became of a column that a step renamed or dropped: its new name, if it has one.
    pub(super) fn former_name(&self, name: &str) -> Option<&Option<String>> {
        self.former_names.matching(name).first().map(|&at| &self.later_names[at])
    }

    /// The position of the column that `name` means. Columns may share a name only if they agree.
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        let matches = self.layout.names.matching(name);
        let (&first, others) = matches.split_first()?;
        let agrees =
            |&other: &usize| (0..self.row_count()).all(|row| self.cell(row, other) == self.cell(row, first));
        others.iter().all(agrees).then_some(first)
    }

    /// The same, or else why there is none. Saying so takes a search of all the names.
    pub(crate) fn find(&self, name: &str) -> Result<usize> {
        if let Some(at) = self.position(name) {
            return Ok(at);
        }
        let names = &self.layout.names;
        let matches = names.matching(name);
        let Some(&first) = matches.first() else { return Err(self.unknown_column(name)) };
        let spellings: Vec<&String> = matches.iter().map(|&at| &names[at]).collect();
        let advice = if spellings.iter().all(|spelling| *spelling == spellings[0]) {
            "Rename all but one of them, in the file or with `names`.".to_owned()
        } else {
            format!("Spell the one that you mean as the header does: they are {}.", quoted_list(&spellings))
        };
        let message = format!(
            "Columns {} are each named {} but hold different values. {advice}",
            listed(matches.iter().map(|at| (at + 1).to_string())),
            quoted(name)
        );
        Err(ErrorCode::AmbiguousColumn.error(message).column(&names[first]))
    }

    fn unknown_column(&self, name: &str) -> Error {
        let names: Vec<&String> = self.layout.names.iter().filter(|name| !name.is_empty()).collect();
        let error = |hint: &str| {
            let columns = quoted_list(&names);
            let message =
                format!("There is no column named {}. {hint}The columns are {columns}.", quoted(name));
            ErrorCode::UnknownColumn.error(message)
        };
        match self.former_name(name) {
            Some(Some(new)) => return error(&format!("A step has renamed it {}. ", quoted(new))),
            Some(None) => return error("A step has dropped it. "),
            None => {}
        }
        let suggestion = || {
            let similarity = |other: &&String| strsim::jaro_winkler(&normalise(name), &normalise(other));
            let closest = names.get(argmax(names.iter().map(similarity)))?;
            (similarity(closest) > MIN_SIMILARITY)
                .then(|| error(&format!("Did you mean {}? ", quoted(closest))).column(closest))
        };
        if self.records.typed(0).is_some() {
            return suggestion().unwrap_or_else(|| error(""));
        }
        let Some(header) = self.layout.header else {
            if !self.has_name("1") {
                return error("");
            }
            return error("The table is read as having no header, so its columns are numbered. ")
                .option("header");
        };
        if let Some(line) = self.other_header_with(name, header) {
            let hint = format!(
                "It is on line {line}, but line {} is read as the header. If the names are on line {line}, set \
                 `header` to that. ",
                self.records.line(header)
            );
            return error(&hint).option("header").line(line);
        }
        if names.iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
            let hint = "The header is not UTF-8 text: set `encoding`, or save the file as “CSV UTF-8”. ";
            return error(hint).option("encoding").line(self.records.line(header));
        }
        if let Some(suggestion) = suggestion() {
            return suggestion;
        }
        if names.iter().any(|name| parse_number::read(name).is_some()) {
            return error("If the first row is data, set `header` to `header=false`, or add a header row. ")
                .option("header");
        }
        error("")
    }

    /// The line near the top that has `name` in a cell, unless that is a label which other rows have too.
    fn other_header_with(&self, name: &str, header: usize) -> Option<u32> {
        let key = normalise(name);
        let searched = 0..self.records.len().min(header + SEARCHED_RECORDS);
        let label_counts: Vec<usize> = searched
            .filter(|&record| self.records.cells(record).any(|cell| normalise(cell) == key))
            .collect();
        match label_counts[..] {
            [only] if only != header && only <= header + 3 && !key.is_empty() => {
                Some(self.records.line(only))
            }
            _ => None,
        }
    }
}
