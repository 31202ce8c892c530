//! The second stage: a table's rows filtered, its labels merged, and columns added. Rows keep their indices and their
//! lines in the file throughout, so a message or a score can always be traced to one.

mod condition;
mod dates;
mod derive;
mod join;

pub use condition::Condition;
pub use derive::Formula;

use super::changed_cells::Cells;
use super::column::Column;
use super::read::NonDataRow;
use super::{DecimalMark, Named, Table};
use crate::error::{Error, ErrorCode, Result};
use crate::options::{Kind, options};
use crate::wording::{counted, quoted};
use std::sync::Arc;

options! {
    /// What is done to a table before its columns get their roles, in the order of these fields.
    #[serde(default)]
    pub struct Preparation {
        /// The codes that mean a missing value in a column.
        pub missing: Named<Condition> => Conditions;
        /// Add a column: the difference A-B of two numeric or date columns, or their ratio A/B.
        pub derive: Named<Formula> => Formulas;
        /// Keep only the rows that match. As text, also COLUMN!=A|B and COLUMN=LOW..HIGH.
        #[serde(rename = "where")]
        pub filters: Named<Condition> => Conditions;
        /// Replace some of a column’s values with one new label.
        pub merge: Named<Named<Condition>> => Merges;
        /// The decimal mark, if a number such as 1,234 is ambiguous.
        pub decimal: Option<DecimalMark> => Kind::of::<DecimalMark>();
    }
}

impl Table {
    /// The table as `steps` leave it. It shares its cells with this one.
    pub fn prepared(&self, steps: &Preparation) -> Result<Self> {
        let mut table = self.clone();
        let of = |option: &'static str| {
            move |error: Error| if error.option.is_some() { error } else { error.option(option) }
        };
        for (name, codes) in &steps.missing {
            let blank = [(String::new(), codes.clone())];
            table.relabel("missing", name, &blank, steps.decimal).map_err(of("missing"))?;
        }
        for (name, formula) in &steps.derive {
            table.derive(name, formula, steps.decimal).map_err(of("derive"))?;
        }
        for (name, condition) in &steps.filters {
            table.filter(name, condition, steps.decimal).map_err(of("where"))?;
        }
        for (name, labels) in &steps.merge {
            table.relabel("merge", name, labels, steps.decimal).map_err(of("merge"))?;
        }
        Ok(table)
    }

    fn whole_column(&self, name: &str, decimal: Option<DecimalMark>) -> Result<Column<'_>> {
        Ok(Column::at(self, self.find(name)?, self.row_count(), decimal))
    }

    fn filter(&mut self, name: &str, condition: &Condition, decimal: Option<DecimalMark>) -> Result<()> {
        let column = self.whole_column(name, decimal)?;
        let rows: Vec<u32> = self.data_rows().collect();
        let passes = condition.test(&column, &rows)?;
        let kept = passes.iter().filter(|&&passes| passes).count();
        if kept == 0 {
            let message = format!(
                "The option `where` keeps none of {}, by its condition on {}. {}",
                counted(rows.len(), "row"),
                quoted(column.name()),
                condition.why_none(&column, &rows)
            );
            return Err(ErrorCode::EmptyTable.error(message).column(column.name()));
        }
        let warning = condition.unknown_label_warning("where", &column, self.row_count());
        self.layout.warnings.extend(warning);
        self.leave_out(rows.iter().zip(passes).filter(|(_, passes)| !passes).map(|(&row, _)| row));
        self.rows_left.push(kept);
        Ok(())
    }

    pub(super) fn leave_out(&mut self, rows: impl Iterator<Item = u32>) {
        rows.for_each(|row| self.non_data_rows[row as usize] = Some(NonDataRow::LeftOut));
    }

    fn relabel(
        &mut self,
        option: &str,
        name: &str,
        labels: &[(String, Condition)],
        decimal: Option<DecimalMark>,
    ) -> Result<()> {
        let column = self.whole_column(name, decimal)?;
        let rows: Vec<u32> = self.data_rows().collect();
        let mut new_labels: Vec<Option<&str>> = vec![None; self.row_count()];
        let mut warnings = Vec::new();
        for (label, condition) in labels {
            for (&row, _) in rows.iter().zip(condition.test(&column, &rows)?).filter(|(_, passes)| *passes) {
                if let Some(other) = new_labels[row as usize].replace(label.trim()) {
                    let problem =
                        format!("which `{option}` gives to both {} and {}.", quoted(other), quoted(label));
                    return Err(column.cell_notice(ErrorCode::BadOption, row as usize, &problem));
                }
            }
            warnings.extend(condition.unknown_label_warning(option, &column, self.row_count()));
        }
        let cells = new_labels.iter().enumerate().map(|(row, label)| label.unwrap_or(column.cell(row)));
        let cells = Arc::new(cells.collect());
        let at = column.index();
        self.changed[at] = Some(cells);
        self.layout.warnings.extend(warnings);
        Ok(())
    }

    /// Adds a column of numbers, one for each row under the header, with NaN for none.
    pub fn add_numbers(&mut self, name: &str, values: &[f64]) -> Result<()> {
        if values.len() != self.row_count() {
            return ErrorCode::BadOption.fail(format!(
                "The new column {} has {}, but the table has {}.",
                quoted(name),
                counted(values.len(), "value"),
                counted(self.row_count(), "row")
            ));
        }
        self.add(name, Cells::of_numbers(values.iter().copied(), self.own_mark()))
    }

    fn add(&mut self, name: &str, cells: Cells) -> Result<()> {
        let name = name.trim();
        if name.is_empty() || self.has_name(name) {
            let message =
                format!("A new column needs a unique name, but {} is empty or already used.", quoted(name));
            return Err(ErrorCode::BadOption.error(message).column(name));
        }
        self.layout.names.push(name.to_owned());
        self.changed.push(Some(Arc::new(cells)));
        Ok(())
    }

    /// `name`, or else the first of `name_2`, `name_3` and so on that no column has.
    pub fn free_name(&self, name: &str) -> String {
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let mut candidates = [name.to_owned()].into_iter().chain(numbered);
        candidates.find(|name| !self.has_name(name)).expect("the numbers do not end")
    }

    /// The decimal mark that added numbers are written with.
    fn own_mark(&self) -> DecimalMark {
        self.shown_mark().filter(|_| self.separator.0 != ',').unwrap_or(DecimalMark::Point)
    }
}
