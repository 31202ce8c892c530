//! The second stage: a list of steps that filter a table's rows and change its columns. Rows keep their indices and
//! their lines in the file throughout, so a message or a score can always be traced to one.

mod columns;
mod condition;
mod distinct_cells;
mod formula;
mod join;
mod recent;
mod replay;
mod row_index;
mod rows_and_labels;

pub use condition::Condition;
pub use formula::{Formula, formula_columns, rename_in_formula};
pub use recent::RecentTables;

use super::column::Column;
use super::column_lookup::is_among;
use super::{ColumnType, DecimalMark, Named, Table, position_of};
use crate::error::{Error, Result, Warning};
use crate::options::{Kind, options};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

options! {
    /// What is done to a table before its columns get their roles, in the order of these fields.
    #[derive(PartialEq)]
    #[serde(default)]
    pub struct Preparation {
        /// The codes that mean a missing value in a column.
        pub missing: Named<Condition> => Conditions;
        /// Add or replace a column, by a formula such as log(debt / income).
        pub derive: Named<Formula> => Formulas;
        /// Keep only the rows that match. As text, also COLUMN!=A|B, COLUMN=LOW..HIGH and COLUMN>=LOW.
        #[serde(rename = "where")]
        pub filters: Named<Condition> => Conditions;
        /// Replace some of a column’s values with one new label.
        pub merge: Named<Named<Condition>> => Merges;
        /// Steps to apply in order: where, merge, missing, derive, rename, drop, join or add.
        pub prepare: Vec<Step> => Steps;
        /// A column’s type. Default: inferred from its values.
        pub types: Named<ColumnType> => Kind::of::<ColumnType>().by_column();
        /// A column’s labels in their order, lowest first.
        pub order: Named<Vec<String>> => Labels.by_column();
        /// Columns to take as they are. Nothing is detected in them, and no question is asked about them.
        pub as_is: Vec<String> => Columns;
        /// The decimal mark, if a number such as 1,234 is ambiguous.
        pub decimal: Option<DecimalMark> => Kind::of::<DecimalMark>();
    }
}

/// One change to a table.
#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Step {
    /// Keeps the rows that meet every condition.
    Where(Named<Condition>),
    /// Gives a new label to the values that meet its condition.
    Merge(Named<Named<Condition>>),
    /// Empties the cells that meet a condition.
    Missing(Named<Condition>),
    /// Adds or replaces columns, by formulas.
    Derive(Named<Formula>),
    /// Each old name, and its new one.
    Rename(Named<String>),
    /// Removes columns.
    Drop(Vec<String>),
    /// Adds the columns of a second table.
    Join {
        /// As CSV text.
        table: String,
        /// The key columns. With none, rows match by position.
        on: Vec<String>,
    },
    /// Adds or replaces columns, each with a number or NaN for every row under the file's header.
    Add(#[tsify(type = "Named<ArrayLike<number>>")] Named<Vec<f64>>),
}

impl Step {
    /// How many columns it deals with in turn. Each part changes the table only if it succeeds. `None` for a step that
    /// is not made of such parts.
    fn parts(&self) -> Option<usize> {
        match self {
            Self::Where(all) | Self::Missing(all) => Some(all.len()),
            Self::Merge(all) => Some(all.len()),
            Self::Derive(all) => Some(all.len()),
            Self::Add(all) => Some(all.len()),
            Self::Rename(_) | Self::Drop(_) | Self::Join { .. } => None,
        }
    }
}

/// What came of one step.
#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct StepReport {
    /// The rows that are left after it.
    pub rows: usize,
    /// Why it was skipped, if it was.
    #[tsify(type = "Notice<ErrorCode> | null")]
    pub error: Option<Error>,
    /// What it added to the table's warnings.
    pub warnings: Vec<Warning>,
}

/// How a step reads a column.
pub(super) struct Reading<'a> {
    pub preparation: &'a Preparation,
    /// The steps to come. A setting names a column as they leave it.
    pub later: &'a [Step],
}

impl Reading<'_> {
    fn column<'t>(&self, table: &'t Table, name: &str) -> Result<Column<'t>> {
        self.column_at(table, table.find(name)?, table.row_count())
    }

    /// Reads the first `rows` rows of the column at `index`.
    pub fn column_at<'t>(&self, table: &'t Table, index: usize, rows: usize) -> Result<Column<'t>> {
        let Preparation { types, order, as_is, decimal, .. } = self.preparation;
        let mut column = Column::at(table, index, rows, *decimal);
        let renames = self
            .later
            .iter()
            .filter_map(|step| if let Step::Rename(names) = step { Some(names) } else { None });
        let name =
            renames.fold(column.name(), |name, names| setting(names, name).map_or(name, String::as_str));
        column.set_type(setting(types, name).copied(), is_among(name, as_is));
        let order = setting(order, name).map(Vec::as_slice).or(column.declared_order());
        // A later step may be what gives it those labels.
        if let Some(order) = order.filter(|order| column.fits_order(order)) {
            column.set_order(order)?;
        }
        Ok(column)
    }
}

fn setting<'a, T>(settings: &'a Named<T>, column: &str) -> Option<&'a T> {
    position_of(settings.iter().map(|(name, _)| name.as_str()), column).map(|at| &settings[at].1)
}

impl Table {
    /// The table as `preparation` leaves it. It shares its cells with this one.
    pub fn prepared(&self, preparation: &Preparation) -> Result<Self> {
        Ok(self.prepared_with_reports(preparation, false)?.0)
    }

    /// Also says what came of each step in `prepare`. If `is_lenient`, a step that does not fit is skipped.
    pub fn prepared_with_reports(
        &self,
        preparation: &Preparation,
        is_lenient: bool,
    ) -> Result<(Self, Vec<StepReport>)> {
        let Preparation { missing, derive, filters, merge, prepare, .. } = preparation;
        let reading = Reading { preparation, later: prepare };
        let mut table = self.clone();
        let short_form = [
            Step::Missing(missing.clone()),
            Step::Derive(derive.clone()),
            Step::Where(filters.clone()),
            Step::Merge(merge.clone()),
        ];
        short_form
            .iter()
            .filter(|step| step.parts() != Some(0))
            .try_for_each(|step| table.apply(step, &reading))?;
        table.after_steps(preparation, 0, is_lenient)
    }

    /// Applies the steps of `prepare` from the `first` on.
    fn after_steps(
        self,
        preparation: &Preparation,
        first: usize,
        is_lenient: bool,
    ) -> Result<(Self, Vec<StepReport>)> {
        let (mut table, prepare) = (self, &preparation.prepare);
        let mut reports = Vec::new();
        for (at, step) in (0..).zip(prepare).skip(first) {
            let reading = Reading { preparation, later: &prepare[at as usize + 1..] };
            let earlier_warnings = table.layout.warnings.len();
            let result =
                if is_lenient { table.apply_or_undo(step, &reading) } else { table.apply(step, &reading) };
            let error = result.err().map(|error| Error { step: Some(at), ..error });
            if let Some(error) = error.as_ref().filter(|_| !is_lenient) {
                return Err(error.clone().after(&format!("Step {}:", at + 1)));
            }
            let warnings = table.layout.warnings[earlier_warnings..].to_vec();
            let rows = table.rows_left.last().copied().unwrap_or(table.row_count());
            reports.push(StepReport { rows, error, warnings });
        }
        Ok((table, reports))
    }

    /// A step that fails leaves the table as it was.
    fn apply_or_undo(&mut self, step: &Step, reading: &Reading) -> Result<()> {
        let before = (step.parts() != Some(1)).then(|| self.clone());
        let result = self.apply(step, reading);
        if let Some(before) = before.filter(|_| result.is_err()) {
            *self = before;
        }
        result
    }

    #[inline(never)]
    fn apply(&mut self, step: &Step, reading: &Reading) -> Result<()> {
        let (option, result) = match step {
            Step::Where(all) => {
                ("where", all.iter().try_for_each(|(name, condition)| self.filter(name, condition, reading)))
            }
            Step::Merge(all) => (
                "merge",
                all.iter().try_for_each(|(name, labels)| self.relabel("merge", name, labels, reading)),
            ),
            Step::Missing(all) => {
                let empty = |(name, codes): &(String, Condition)| {
                    self.relabel("missing", name, &[(String::new(), codes.clone())], reading)
                };
                ("missing", all.iter().try_for_each(empty))
            }
            Step::Derive(all) => {
                let room = self.check_room(all.iter().filter(|(name, _)| !self.has_name(name)).count());
                let derive = |(name, formula): &(String, Formula)| self.derive(name, formula, reading);
                ("derive", room.and_then(|()| all.iter().try_for_each(derive)))
            }
            Step::Rename(names) => ("prepare", self.rename(names)),
            Step::Drop(names) => ("prepare", self.drop_columns(names)),
            Step::Join { table, on } => {
                ("prepare", Self::parse_partner(table).and_then(|other| self.join(&other, on)))
            }
            Step::Add(all) => {
                ("prepare", all.iter().try_for_each(|(name, values)| self.add_numbers(name, values)))
            }
        };
        result.map_err(|error| if error.option.is_some() { error } else { error.option(option) })
    }
}
