//! The steps that take a condition: keeping rows, and giving cells a new label or none.

use super::distinct_cells::DistinctCells;
use super::{Condition, Reading};
use crate::error::{ErrorCode, Result, Warning, WarningCode};
use crate::table::changed_cells::Cells;
use crate::table::column::Column;
use crate::table::read::NonDataRow;
use crate::table::typed_column::Declared;
use crate::table::{Table, read_number};
use crate::wording::{counted, lines, quoted};
use std::collections::HashMap;

impl Table {
    pub(super) fn filter(&mut self, name: &str, condition: &Condition, reading: &Reading) -> Result<()> {
        let column = reading.column(self, name)?;
        let rows: Vec<u32> = self.data_rows().collect();
        let distinct = DistinctCells::of(&column, &rows, &[condition]);
        let passing = condition.test(&distinct)?;
        condition.check_codes(&distinct, &passing)?;
        let passes = distinct.rows_with(&passing);
        let kept = passes.iter().filter(|&&passes| passes).count();
        if kept == 0 {
            let message = format!(
                "The option `where` keeps none of {}, by its condition on {}. {}",
                counted(rows.len(), "row"),
                quoted(column.name()),
                condition.why_none(&distinct)
            );
            return Err(ErrorCode::EmptyTable.error(message).column(column.name()));
        }
        let warnings = [
            condition.unknown_label_warning("where", &distinct),
            lost_rows_warning(&column, &condition.lost_as_missing(&distinct)),
        ];
        self.layout.warnings.extend(warnings.into_iter().flatten());
        self.leave_out(rows.iter().zip(passes).filter(|(_, passes)| !passes).map(|(&row, _)| row));
        self.rows_left.push(kept);
        Ok(())
    }

    pub(in crate::table) fn leave_out(&mut self, rows: impl Iterator<Item = u32>) {
        rows.for_each(|row| self.non_data_rows[row as usize] = Some(NonDataRow::LeftOut));
    }

    pub(super) fn relabel(
        &mut self,
        option: &str,
        name: &str,
        labels: &[(String, Condition)],
        reading: &Reading,
    ) -> Result<()> {
        let column = reading.column(self, name)?;
        let rows: Vec<u32> = self.data_rows().collect();
        let conditions: Vec<&Condition> = labels.iter().map(|(_, condition)| condition).collect();
        let distinct = DistinctCells::of(&column, &rows, &conditions);
        let mut new_labels: Vec<Option<&str>> = vec![None; distinct.count];
        let mut warnings = Vec::new();
        for (label, condition) in labels {
            let passing = condition.test(&distinct)?;
            if !label.is_empty() {
                condition.check_codes(&distinct, &passing)?;
            }
            for code in passing {
                if let Some(other) = new_labels[code as usize].replace(label.trim()) {
                    let problem =
                        format!("which `{option}` gives to both {} and {}.", quoted(other), quoted(label));
                    return Err(column.cell_notice(ErrorCode::BadOption, distinct.row(code), &problem));
                }
            }
            warnings.extend(condition.unknown_label_warning(option, &distinct));
        }
        let mut recoding = None;
        for (label, condition) in labels {
            let Some(own) = read_number(label.trim()) else { continue };
            let recoding = recoding.get_or_insert_with(|| Recoding::of(&distinct, &new_labels));
            let Some(row) = recoding.far_namesake(label.trim(), own) else { continue };
            let problem = "and `merge` gives that label to values far from it, so the two would count as one. Choose \
                           a label that is not in use, or give that value a label in the same step.";
            // Numbers that are listed one by one may be codes, which have no order.
            if condition.is_range() {
                return Err(column.cell_notice(ErrorCode::BadOption, row, problem));
            }
            warnings.push(column.cell_notice(WarningCode::MatchedLabels, row, problem).option(option));
        }
        let mut codes = distinct.codes.iter();
        let new_label = |row: usize| new_labels[*self.is_data(row).then(|| codes.next())?? as usize];
        let all = (0..self.row_count()).map(new_label).enumerate();
        let mut cells: Cells = all.map(|(row, label)| label.unwrap_or(column.cell(row))).collect();
        let at = column.index();
        cells.merged = self.sources[at].merged().to_vec();
        cells.merged.extend(labels.iter().map(|(label, _)| label.trim().to_owned()));
        cells.merged.sort_unstable();
        cells.declared = match self.declared(at) {
            // A new label has no place in the order.
            Declared::Ordered(_) if option == "merge" => Declared::Categorical,
            declared => declared.clone(),
        };
        self.replace_column(at, cells);
        self.layout.warnings.extend(warnings);
        Ok(())
    }
}

/// What a merge does to a column's numbers.
struct Recoding<'a> {
    /// All of them, rising.
    numbers: Vec<f64>,
    /// Those that get no new label, rising, each with its first row.
    kept: Vec<(f64, usize)>,
    /// The least and the greatest that get each new label.
    extents: HashMap<&'a str, (f64, f64)>,
}

impl<'a> Recoding<'a> {
    fn of(cells: &DistinctCells, new_labels: &[Option<&'a str>]) -> Self {
        let mut recoding = Self { numbers: Vec::new(), kept: Vec::new(), extents: HashMap::new() };
        for (number, code) in cells.sorted_numbers() {
            recoding.numbers.push(number);
            let row = cells.row(code);
            match new_labels[code as usize] {
                Some(label) => recoding.extents.entry(label).or_insert((number, number)).1 = number,
                None if cells.column.is_merged(cells.column.cell(row)) => {}
                None => recoding.kept.push((number, row)),
            }
        }
        recoding
    }

    /// A row that keeps the number `own`, which is now also the label of others, if further values lie between them.
    ///
    /// So recoding the ratings 4 and 5 as 1 is found, and capping 6 and more at 5 is not.
    fn far_namesake(&self, label: &str, own: f64) -> Option<usize> {
        let &(number, row) = self.kept.get(self.kept.partition_point(|&(number, _)| number < own))?;
        let &(low, high) = self.extents.get(label)?;
        let has_between = |from: f64, to: f64| {
            self.numbers
                .get(self.numbers.partition_point(|&number| number <= from))
                .is_some_and(|&next| next < to)
        };
        (number == own && (has_between(own, low) || has_between(high, own))).then_some(row)
    }
}

fn lost_rows_warning(column: &Column, lost: &[u32]) -> Option<Warning> {
    let places: Vec<u32> = lost.iter().map(|&row| column.line(row as usize)).collect();
    let first = *places.first()?;
    let message = format!(
        "The option `where` also left out {} with no value in {} ({}). To keep them, first give them a label with \
         `merge`.",
        counted(lost.len(), "row"),
        quoted(column.name()),
        lines(&places)
    );
    Some(WarningCode::DroppedRows.warning(message).option("where").column(column.name()).line(first))
}
