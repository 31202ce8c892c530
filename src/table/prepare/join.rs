//! A second table's columns beside a first's. Every row of the first is kept, once.

use crate::error::{ErrorCode, Result, Warning, WarningCode};
use crate::table::changed_cells::Cells;
use crate::table::column::Column;
use crate::table::{Table, label_key, parse_number};
use crate::wording::{counted, lines, quoted, quoted_list, thousands};
use std::collections::{HashMap, HashSet};

/// For each row of the first table, its row in the second.
type Matches = Vec<Option<usize>>;

impl Table {
    /// Adds the columns of `other`: by the key in the column `on`, or else row for row.
    pub fn join(&mut self, other: &Self, on: Option<&str>) -> Result<()> {
        let of_second =
            |notice: Warning| Warning { option: None, line: None, ..notice.after("In the second table:") };
        let mut warnings: Vec<Warning> = other.warnings().into_iter().map(of_second).collect();
        let matches = match on {
            Some(key) => self.match_by_key(key, other, &mut warnings).map_err(|error| error.option("on"))?,
            None => self.match_by_order(other)?,
        };
        let key = on.map(|key| other.find(key)).transpose()?;
        let mut renamed = Vec::new();
        for (at, name) in other.layout.names.iter().enumerate() {
            let agrees = |own: usize| {
                let pairs = matches.iter().enumerate().filter_map(|(row, matched)| Some((row, (*matched)?)));
                pairs.into_iter().all(|(row, matched)| is_same(self.cell(row, own), other.cell(matched, at)))
            };
            if name.is_empty() || Some(at) == key || self.find(name).is_ok_and(agrees) {
                continue;
            }
            let free = self.free_name(name);
            renamed.extend((free != *name).then(|| format!("{} as {}", quoted(name), quoted(&free))));
            self.add(&free, self.cells_from(other, at, &matches))?;
        }
        if !renamed.is_empty() {
            let hint = if on.is_none() {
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

    /// A number such as 1,234 is rewritten, since this table may have the other decimal mark.
    fn cells_from(&self, other: &Self, at: usize, matches: &Matches) -> Cells {
        let column = Column::at(other, at, other.row_count(), None);
        let is_ambiguous =
            |row| parse_number::read(column.cell(row)).is_some_and(|reading| reading.is_ambiguous());
        if column.all_numbers() && (0..other.row_count()).any(is_ambiguous) {
            let values = matches.iter().map(|matched| matched.map_or(f64::NAN, |row| column.number(row)));
            return Cells::of_numbers(values, self.own_mark());
        }
        matches.iter().map(|matched| matched.map_or("", |row| column.cell(row))).collect()
    }

    fn match_by_order(&self, other: &Self) -> Result<Matches> {
        let [own, others] = [self, other].map(|table| table.data_rows().collect::<Vec<_>>());
        if own.len() != others.len() {
            let message = format!(
                "The tables cannot be joined row for row: the first has {}, and the second {}. Set `on` to a column \
                 that both have, and that says which row is which.",
                counted(own.len(), "row"),
                thousands(others.len())
            );
            return Err(ErrorCode::CannotCompute.error(message).option("on"));
        }
        let mut matches = vec![None; self.row_count()];
        own.iter().zip(others).for_each(|(&row, matched)| matches[row as usize] = Some(matched as usize));
        Ok(matches)
    }

    fn match_by_key(&self, key: &str, other: &Self, warnings: &mut Vec<Warning>) -> Result<Matches> {
        let own = self.whole_column(key, None).map_err(|error| error.after("In the first table:"))?;
        let others = other.whole_column(key, None).map_err(|error| error.after("In the second table:"))?;
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
        keyed(other, &others).for_each(|(row, key)| by_key.entry(key).or_default().push(row));

        let mut matches = vec![None; self.row_count()];
        for (row, key) in keyed(self, &own) {
            match by_key.get(&key).map(Vec::as_slice) {
                Some(&[matched]) => matches[row] = Some(matched),
                Some(several) => {
                    let problem = format!(
                        "and the second table has that key in {}. Joining would multiply rows, and count people \
                         again. Keep one row for each key there, or swap the tables.",
                        counted(several.len(), "row")
                    );
                    return Err(own.cell_notice(ErrorCode::BadValue, row, &problem));
                }
                None => {}
            }
        }
        let taken: HashSet<usize> = matches.iter().flatten().copied().collect();
        if taken.is_empty() {
            let sample = |table: &Self, column: &Column| {
                let keys: Vec<&str> =
                    table.data_rows().take(3).map(|row| column.cell(row as usize)).collect();
                quoted_list(&keys)
            };
            let message = format!(
                "No row has a match by {}. The first table's keys begin {}, and the second's {}.",
                quoted(own.name()),
                sample(self, &own),
                sample(other, &others)
            );
            return Err(ErrorCode::EmptyTable.error(message).column(own.name()));
        }
        let unmatched = self.data_rows().map(|row| row as usize).filter(|&row| matches[row].is_none());
        let unmatched: Vec<u32> = unmatched.map(|row| self.line(row)).collect();
        warnings.extend(unmatched_warning(own.name(), &unmatched, other.data_rows().count() - taken.len()));
        Ok(matches)
    }
}

fn keyed<'a>(table: &'a Table, column: &'a Column) -> impl Iterator<Item = (usize, String)> {
    let known = table.data_rows().map(|row| row as usize).filter(|&row| !column.is_missing(row, false));
    known.map(|row| (row, label_key(column.cell(row))))
}

fn is_same(first: &str, second: &str) -> bool {
    first == second || label_key(first) == label_key(second)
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
