//! Adds, replaces, renames and drops columns.

use crate::error::{ErrorCode, Result};
use crate::limits;
use crate::table::changed_cells::{Cells, Source};
use crate::table::from_columns::check_length;
use crate::table::{Named, Table};
use crate::wording::quoted;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

impl Table {
    /// Sets a column of numbers, one for each row under the header, with NaN for none.
    pub fn add_numbers(&mut self, name: &str, values: &[f64]) -> Result<()> {
        check_length(name, values.len(), self.row_count())?;
        self.set_column(name, Cells::of_numbers(values.iter().copied(), self.own_mark()))
    }

    /// Replaces the column of that name, or else adds one at the end.
    pub(in crate::table) fn set_column(&mut self, name: &str, cells: Cells) -> Result<()> {
        if self.has_name(name) {
            self.replace_column(self.find(name)?, cells);
        } else {
            self.check_room(1)?;
            self.layout.names.push(checked_name(name)?);
            self.sources.push(Source::Changed(Arc::new(cells)));
            self.date_order = OnceLock::new();
        }
        Ok(())
    }

    pub(super) fn replace_column(&mut self, at: usize, cells: Cells) {
        self.sources[at] = Source::Changed(Arc::new(cells));
        self.date_order = OnceLock::new();
    }

    /// Refuses to add so many columns, if the table would then be too large.
    pub(super) fn check_room(&self, more: usize) -> Result<()> {
        if more == 0 {
            return Ok(());
        }
        let columns = self.layout.names.len() + more;
        limits::check(
            columns as f64,
            limits::MAX_COLUMNS,
            "columns",
            "Drop those that you do not need first.",
        )?;
        let added = (columns - self.file_positions.len()) as f64 * self.row_count() as f64;
        let advice = "Add fewer columns, or take a sample of the rows.";
        limits::check(added, limits::MAX_ADDED_CELLS, "cells in added columns", advice)
    }

    /// All at once, so that two names can be swapped.
    pub(super) fn rename(&mut self, names: &Named<String>) -> Result<()> {
        let places = names.iter().map(|(old, _)| self.find(old)).collect::<Result<Vec<_>>>()?;
        let olds: Vec<String> =
            places.iter().map(|&at| self.layout.names.replace(at, String::new())).collect();
        let news: HashMap<&String, &str> =
            olds.iter().zip(names).map(|(old, (_, new))| (old, new.trim())).collect();
        let renamed = |name: &String| news.get(name).map_or_else(|| name.clone(), |&new| new.to_owned());
        self.computed_from = (self.computed_from.iter())
            .map(|(own, inputs)| (renamed(own), Arc::new(inputs.iter().map(renamed).collect())))
            .collect();
        for ((at, old), (_, new)) in places.into_iter().zip(olds).zip(names) {
            if self.has_name(new) {
                let message = format!(
                    "Column {} cannot be renamed {}: that name is in use.",
                    quoted(&old),
                    quoted(new)
                );
                return Err(ErrorCode::BadOption.error(message).column(&old));
            }
            self.layout.names.replace(at, checked_name(new)?);
            self.former_names.push(old);
            self.later_names.push(Some(new.trim().to_owned()));
        }
        Ok(())
    }

    pub(super) fn drop_columns(&mut self, names: &[String]) -> Result<()> {
        let places = names.iter().map(|name| self.find(name)).collect::<Result<Vec<_>>>()?;
        let all = std::mem::take(&mut self.layout.names);
        // A column that the file has twice goes twice.
        let dropped: HashSet<&String> = places.iter().map(|&at| &all[at]).collect();
        let (gone, kept): (Vec<usize>, Vec<usize>) =
            (0..all.len()).partition(|&at| dropped.contains(&all[at]));
        self.former_names.extend(gone.iter().map(|&at| all[at].clone()));
        self.later_names.resize(self.former_names.len(), None);
        self.layout.names = kept.iter().map(|&at| all[at].clone()).collect();
        self.sources = kept.iter().map(|&at| self.sources[at].clone()).collect();
        self.file_positions = kept.iter().filter_map(|&at| self.file_positions.get(at).copied()).collect();
        self.margins
            .retain_mut(|margin| kept.binary_search(&margin.column).map(|at| margin.column = at).is_ok());
        self.date_order = OnceLock::new();
        if self.layout.names.iter().all(String::is_empty) {
            return ErrorCode::EmptyTable.fail("Every column would be dropped.");
        }
        Ok(())
    }

    /// `name`, or else the first of `name_2`, `name_3` and so on that no column has or has had.
    pub fn free_name(&self, name: &str) -> String {
        self.free_name_from(name, 1).1
    }

    /// The same from a `first` number on, where 1 stands for `name` itself. Also gives the number.
    pub(super) fn free_name_from(&self, name: &str, first: usize) -> (usize, String) {
        let numbered =
            |number| (number, if number == 1 { name.to_owned() } else { format!("{name}_{number}") });
        let is_free = |(_, name): &(usize, String)| !self.has_name(name) && self.former_name(name).is_none();
        (first..).map(numbered).find(is_free).expect("the numbers do not end")
    }
}

fn checked_name(name: &str) -> Result<String> {
    match name.trim() {
        "" => ErrorCode::BadOption.fail("A column needs a name, but this one is empty."),
        name => Ok(name.to_owned()),
    }
}
