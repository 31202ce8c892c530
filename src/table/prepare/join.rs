//! A second table's columns beside a first's. Every row of the first is kept, once.

use super::row_index::{Alignment, INDEX, alignment};
use crate::error::{ErrorCode, Result, Warning, WarningCode};
use crate::table::changed_cells::{Cells, written};
use crate::table::column::Column;
use crate::table::dates::{Date, DateFormat, is_missing_date};
use crate::table::labels::is_missing_code;
use crate::table::{Table, parse_number};
use crate::wording::{counted, lines, quoted, quoted_list, thousands};
use std::collections::{HashMap, HashSet};

/// For each row of the first table, its row in the second.
type Matches = Vec<Option<usize>>;

struct Keys {
    /// Each row that has a value in every key column, with those values.
    known: Vec<(usize, Vec<String>)>,
    /// With or without one.
    rows: usize,
}

impl Table {
    /// Adds the columns of `other`: by the key columns `on`, or else by the tables' indexes, or else row for row.
    pub fn join(&mut self, other: &Self, on: &[String]) -> Result<()> {
        let of_second =
            |notice: Warning| Warning { option: None, line: None, ..notice.after("In the second table:") };
        let mut warnings: Vec<Warning> = other.warnings().into_iter().map(of_second).collect();
        let matches = match on {
            [] => self.match_without_key(other, &mut warnings),
            _ => self.match_by_key(on, other, &mut warnings),
        };
        let matches = matches.map_err(|error| error.option("on"))?;
        let keys: Vec<usize> = on.iter().filter_map(|key| other.position(key)).collect();
        let mut renamed = Vec::new();
        // A survey's export may have one name hundreds of times.
        let mut last_numbers: HashMap<&str, usize> = HashMap::new();
        for (at, name) in other.layout.names.iter().enumerate() {
            let agrees = |own: usize| {
                let column = other.detected_column(at);
                let is_same = |first: &str, second: &str| {
                    first == second || column.key_of(first) == column.key_of(second)
                };
                let mut pairs =
                    self.data_rows().filter_map(|row| Some((row as usize, matches[row as usize]?)));
                pairs.all(|(row, matched)| is_same(self.cell(row, own), other.cell(matched, at)))
            };
            if name.is_empty() || keys.contains(&at) || self.position(name).is_some_and(agrees) {
                continue;
            }
            let mut free = name.clone();
            if self.has_name(name) {
                let number = last_numbers.entry(name).or_insert(1);
                (*number, free) = self.free_name_from(name, *number);
            }
            renamed.extend((free != *name).then(|| format!("{} as {}", quoted(name), quoted(&free))));
            self.set_column(&free, self.cells_from(other, at, &matches))?;
        }
        if !renamed.is_empty() {
            let hint = if on.is_empty() {
                " If they should agree, the rows are in another order: join by a key."
            } else {
                ""
            };
            warnings.push(WarningCode::RenamedColumn.warning(format!(
                "The two tables have different values under one name, so the second's are added under another: {}.{hint}",
                renamed.join(", ")
            )));
        }
        self.layout.warnings.extend(warnings);
        Ok(())
    }

    fn detected_column(&self, at: usize) -> Column<'_> {
        let mut column = Column::at(self, at, self.row_count(), None);
        column.set_type(None, false);
        column
    }

    /// How a column writes its dates, if it holds dates and all can be read.
    fn date_format_of(&self, name: &str) -> Option<DateFormat> {
        let column = self.detected_column(self.position(name)?);
        let is_read = |format: &DateFormat| {
            column.unfiltered_cells().all(|cell| is_missing_date(cell) || format.read(cell).is_some())
        };
        column.holds_dates().then(|| column.date_format()).filter(is_read)
    }

    /// Numbers are rewritten with this table's decimal mark.
    fn cells_from(&self, other: &Self, at: usize, matches: &Matches) -> Cells {
        let column = other.detected_column(at);
        let mark = self.own_mark();
        let swapped = |letter: char| match letter {
            '.' => ',',
            ',' => '.',
            _ => letter,
        };
        let cell_in = |row: usize| {
            let cell = column.cell(row);
            match parse_number::read(cell).filter(|_| column.mostly_numbers() && !column.is_id) {
                Some(reading) if reading.is_ambiguous() => written(column.number(row), mark),
                Some(reading) if reading.mark().is_some_and(|own| own != mark) => {
                    cell.chars().map(swapped).collect()
                }
                _ => cell.to_owned(),
            }
        };
        matches.iter().map(|matched| matched.map(cell_in).unwrap_or_default()).collect()
    }

    fn match_without_key(&self, other: &Self, warnings: &mut Vec<Warning>) -> Result<Matches> {
        match alignment(self, other) {
            Alignment::ByPosition => self.match_by_position(other, warnings),
            Alignment::ByIndex => {
                warnings.push(WarningCode::JoinedByIndex.warning(
                    "The two tables have their rows in another order, so they are matched by their index: the first \
                     column, which has no name.",
                ));
                self.match_keys(&self.index_keys(0), &other.index_keys(0), INDEX, warnings)
            }
            Alignment::Unclear => ErrorCode::CannotCompute.fail(
                "One table’s index, the first column with no name, shows that its rows were put in another order. If \
                 the other’s were not, set `on` to “index”. If both are in the same order, save them with no index.",
            ),
        }
    }

    /// After a filter, the second table may have a row for each that is left, or for each of the file.
    fn match_by_position(&self, other: &Self, warnings: &mut Vec<Warning>) -> Result<Matches> {
        let (kept, all): (Vec<u32>, Vec<u32>) =
            (self.data_rows().collect(), self.unfiltered_rows().collect());
        let mut others: Vec<u32> = other.data_rows().collect();
        let with_length = |length: usize| [&kept, &all].into_iter().find(|own| own.len() == length);
        // pandas heads a column that has no name with a 0.
        let may_be_headed =
            other.layout.header.is_none() && other.layout.names.len() == 1 && other.cell(0, 0) == "0";
        if may_be_headed && with_length(others.len()).is_none() && with_length(others.len() - 1).is_some() {
            others.remove(0);
            let message = "In the second table, the 0 on the first line is read as the header that pandas writes. If \
                           it is data, that table has one row too many.";
            let has_zero = others.iter().any(|&row| other.cell(row as usize, 0) == "0");
            warnings.extend(has_zero.then(|| WarningCode::DoubtfulHeader.warning(message)));
        }
        let Some(own) = with_length(others.len()) else {
            let index = if other.row_index().is_some() {
                " Its first column, with no name, is “index”."
            } else {
                ""
            };
            return ErrorCode::CannotCompute.fail(format!(
                "The tables cannot be joined row for row: the first has {}, and the second {}.{index} Set `on` to a \
                 column that both have, and that says which row is which.",
                counted(kept.len(), "row"),
                thousands(others.len())
            ));
        };
        let mut matches = vec![None; self.row_count()];
        own.iter().zip(others).for_each(|(&row, matched)| matches[row as usize] = Some(matched as usize));
        Ok(matches)
    }

    fn match_by_key(&self, on: &[String], other: &Self, warnings: &mut Vec<Warning>) -> Result<Matches> {
        let has_index = self.row_index().is_some() || other.row_index().is_some();
        let is_index = has_index && matches!(on, [name] if name.eq_ignore_ascii_case(INDEX));
        let keys = |table: &Self, partner: &Self| {
            if is_index && !table.has_name(INDEX) {
                Ok(table.index_keys(partner.first_row_number()))
            } else {
                table.keys(on, partner)
            }
        };
        let own = keys(self, other).map_err(|error| error.after("In the first table:"))?;
        let others = keys(other, self).map_err(|error| error.after("In the second table:"))?;
        let names: Vec<&str> =
            on.iter().map(|name| self.position(name).map_or(INDEX, |at| &self.layout.names[at])).collect();
        self.match_keys(&own, &others, &names.join(", "), warnings)
    }

    /// A key is exact text, so 007 is not 7. But beside a missing value, pandas writes every whole number as 7.0.
    /// Dates match however each table spells them.
    fn keys(&self, on: &[String], partner: &Self) -> Result<Keys> {
        let mut keys: Vec<_> = self.unfiltered_rows().map(|row| (row as usize, Vec::new())).collect();
        let rows = keys.len();
        for name in on {
            let column = Column::at(self, self.find(name)?, self.row_count(), None);
            keys.retain(|(row, _)| !column.cell(*row).is_empty() && !is_missing_code(column.cell(*row)));
            let whole = |row: usize| column.cell(row).strip_suffix(".0").filter(|_| column.all_numbers());
            let are_floats = keys.iter().all(|(row, _)| whole(*row).is_some());
            // Where one table's dates cannot be read, those that are spelt alike must still match.
            let format = partner.date_format_of(name).and(self.date_format_of(name));
            for (row, key) in &mut keys {
                let date = format.and_then(|format| format.read(column.cell(*row))).map(Date::written);
                let text = || whole(*row).filter(|_| are_floats).unwrap_or(column.cell(*row)).to_owned();
                key.push(date.unwrap_or_else(text));
            }
        }
        Ok(Keys { known: keys, rows })
    }

    /// A table with no index has its rows counted from `first`.
    fn index_keys(&self, first: usize) -> Keys {
        let index = self.row_index();
        let label =
            |at: usize| index.as_ref().map_or_else(|| (first + at).to_string(), |index| index[at].to_owned());
        let known: Vec<_> =
            self.unfiltered_rows().enumerate().map(|(at, row)| (row as usize, vec![label(at)])).collect();
        Keys { rows: known.len(), known }
    }

    /// Rows that a filter has left out still take their partners, which are thus not reported as unused.
    fn match_keys(
        &self,
        own: &Keys,
        others: &Keys,
        name: &str,
        warnings: &mut Vec<Warning>,
    ) -> Result<Matches> {
        let mut by_key: HashMap<&[String], Vec<usize>> = HashMap::new();
        others.known.iter().for_each(|(row, key)| by_key.entry(key).or_default().push(*row));
        let mut matches = vec![None; self.row_count()];
        let mut taken: HashSet<usize> = HashSet::new();
        for (row, key) in &own.known {
            let Some(partners) = by_key.get(key.as_slice()) else { continue };
            if partners.len() > 1 && self.is_data(*row) {
                let message = format!(
                    "Line {} has {} in {}, and the second table has that key in {}. Joining would multiply rows, and \
                     count people again. Add a column to `on`, keep one row for each key there, or swap the tables.",
                    self.line(*row),
                    quoted(&key.join(", ")),
                    quoted(name),
                    counted(partners.len(), "row")
                );
                return Err(ErrorCode::BadValue.error(message).column(name).line(self.line(*row)));
            }
            matches[*row] = Some(partners[0]);
            taken.extend(partners);
        }
        if self.data_rows().all(|row| matches[row as usize].is_none()) {
            let sample = |keys: &Keys| {
                quoted_list(&keys.known.iter().take(3).map(|(_, key)| key.join(", ")).collect::<Vec<_>>())
            };
            let message = format!(
                "No row has a match by {}. Keys must be spelt exactly alike. The first table's begin {}, and the \
                 second's {}.",
                quoted(name),
                sample(own),
                sample(others)
            );
            return Err(ErrorCode::EmptyTable.error(message).column(name));
        }
        let unmatched = self.data_rows().map(|row| row as usize).filter(|&row| matches[row].is_none());
        let unmatched: Vec<u32> = unmatched.map(|row| self.line(row)).collect();
        warnings.extend(unmatched_warning(name, &unmatched, others.rows - taken.len()));
        Ok(matches)
    }
}

/// `unmatched` holds the lines of the first table's rows with no match.
fn unmatched_warning(key: &str, unmatched: &[u32], unused: usize) -> Option<Warning> {
    let mut sentences = Vec::new();
    if !unmatched.is_empty() {
        sentences.push(format!(
            "In the first table, {} had no match by {} ({}), so the second's columns are empty there.",
            counted(unmatched.len(), "row"),
            quoted(key),
            lines(unmatched)
        ));
    }
    if unused > 0 {
        let rows = counted(unused, "row");
        sentences
            .push(format!("In the second table, {rows} had no match by {}, and went unused.", quoted(key)));
    }
    let warning = WarningCode::UnmatchedRows.warning(sentences.join(" ")).option("on").column(key);
    (!sentences.is_empty()).then_some(Warning { line: unmatched.first().copied(), ..warning })
}
