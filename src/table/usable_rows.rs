//! The rows that an analysis uses, and warnings about the others.

use super::column::Column;
use super::diagnostics::CountCheck;
use super::read::NonDataRow;
use super::{Columns, Table, diagnostics};
use crate::error::{Error, ErrorCode, Result, Warning, WarningCode};
use crate::limits;
use crate::wording::{counted, lines, quoted, quoted_list};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};
use tsify::Tsify;

/// Data rows of the file, not people.
#[derive(Clone, Copy, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RowCounts {
    /// All under the header.
    pub read: usize,
    /// Those that the result is based on.
    pub used: usize,
    /// Those that could not be used. A warning says why.
    pub dropped: usize,
    /// Those that `where` did not keep, if it is given.
    #[tsify(optional)]
    pub left_out: Option<usize>,
}

impl RowCounts {
    pub(crate) fn all(rows: usize) -> Self {
        Self { read: rows, used: rows, ..Self::default() }
    }
}

/// A result has `leftOut` only with a filter. Packed bytes have no names, and so need every field.
impl Serialize for RowCounts {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let is_whole = self.left_out.is_some() || !serializer.is_human_readable();
        let mut fields = serializer.serialize_struct("RowCounts", 3 + usize::from(is_whole))?;
        fields.serialize_field("read", &self.read)?;
        fields.serialize_field("used", &self.used)?;
        fields.serialize_field("dropped", &self.dropped)?;
        if is_whole {
            fields.serialize_field("leftOut", &self.left_out)?;
        }
        fields.end()
    }
}

pub struct Selection {
    pub rows: Vec<u32>,
    /// Frequency weights: how many people each row stands for; never 0.
    pub frequencies: Vec<f64>,
    pub counts: RowCounts,
    pub warnings: Vec<Warning>,
}

impl Selection {
    /// The data rows with a value in `count` and in each of `columns`, which come with whether `NA` may be a label.
    pub fn of(table: &Table, columns: &[(&Column, bool)], count: Option<&Column>) -> Result<Self> {
        let mut filter = RowFilter::of_data(table)?;
        for (column, codes_are_labels) in columns.iter().copied().chain(count.map(|count| (count, false))) {
            let reason = format!("with no value in {}", quoted(column.name()));
            let dropped = filter.drop(|row| column.is_missing(row, codes_are_labels), &reason);
            filter.warnings.extend(dropped.map(|warning| warning.column(column.name())));
        }
        let used: Vec<&Column> = columns.iter().map(|(column, _)| *column).collect();
        let totals = diagnostics::totals(table, &used, count, &filter.rows, &mut filter.warnings);
        let dropped = filter.drop(|row| totals.binary_search(&(row as u32)).is_ok(), "of totals");
        filter.warnings.extend(dropped);

        let (complete, mut warnings) = filter.finish()?;
        let read = table.row_count();
        let left_out = table.non_data_rows.iter().filter(|&&kind| kind == Some(NonDataRow::LeftOut)).count();
        let counts = RowCounts {
            read,
            used: complete.len(),
            dropped: read - left_out - complete.len(),
            left_out: (!table.rows_left.is_empty()).then_some(left_out),
        };
        let check = CountCheck { table, used: &used, rows: &complete };
        let Some(count) = count else {
            warnings.extend(check.unnamed_count());
            return Ok(Self { frequencies: vec![1.0; complete.len()], rows: complete, counts, warnings });
        };
        let frequencies = read_frequencies(count, &complete)?;
        warnings.extend(check.weights_as_count(count, &frequencies));
        let (rows, frequencies) =
            complete.into_iter().zip(frequencies).filter(|&(_, count)| count > 0.0).unzip();
        Ok(Self { rows, frequencies, counts, warnings })
    }
}

impl Table {
    /// The table with only the rows that have a value in every one of some columns, and the account of the others.
    /// Analyses of it, each of some of those columns, are then of the same people.
    pub(crate) fn complete_in(
        &self,
        groups: &[String],
        others: &[&String],
        options: &Columns,
    ) -> Result<(Self, Selection)> {
        let mut table = self.clone();
        let mut selection = table.keep_complete(groups, others, options)?;
        // Totals are found once, by all the columns: fewer columns might find others.
        table.margins.clear();
        // Without a dropped row's text a column may be all numbers, in which more codes stand for no value.
        let mut rows_before = self.row_count();
        while selection.rows.len() < rows_before {
            rows_before = selection.rows.len();
            let Selection { rows, frequencies, counts, warnings } =
                table.keep_complete(groups, others, options)?;
            (selection.rows, selection.frequencies) = (rows, frequencies);
            selection.counts.used -= counts.dropped;
            selection.counts.dropped += counts.dropped;
            selection.warnings.extend(warnings);
        }
        Ok((table, selection))
    }

    fn keep_complete(
        &mut self,
        groups: &[String],
        others: &[&String],
        options: &Columns,
    ) -> Result<Selection> {
        let named = |name: &String| Column::named(self, name, options);
        let columns = groups.iter().chain(others.iter().copied()).map(named).collect::<Result<Vec<_>>>()?;
        let used: Vec<_> =
            columns.iter().enumerate().map(|(at, column)| (column, at < groups.len())).collect();
        let count = options.count.as_ref().map(named).transpose()?.map(Column::of_counts);
        let selection = Selection::of(self, &used, count.as_ref())?;
        self.leave_out((0..self.row_count() as u32).filter(|row| selection.rows.binary_search(row).is_err()));
        Ok(selection)
    }

    /// What any analysis of the table would say of it, whatever its columns' roles.
    pub(super) fn warnings(&self) -> Vec<Warning> {
        match RowFilter::of_data(self).and_then(RowFilter::finish) {
            Ok((_, warnings)) => warnings,
            Err(error) => vec![error.with_code(WarningCode::DroppedRows)],
        }
    }
}

/// The rows that are left, and the warnings about the others.
struct RowFilter<'a> {
    table: &'a Table,
    rows: Vec<u32>,
    warnings: Vec<Warning>,
}

impl<'a> RowFilter<'a> {
    fn of_data(table: &'a Table) -> Result<Self> {
        if table.layout.has_second_header && !table.layout.is_asked {
            return Err(second_header(table));
        }
        let is = |kind: NonDataRow| move |row: usize| table.non_data_rows[row] == Some(kind);
        let rows =
            (0..table.row_count() as u32).filter(|&row| !is(NonDataRow::LeftOut)(row as usize)).collect();
        let mut filter = Self { table, rows, warnings: Vec::new() };
        let overlong = filter.drop(is(NonDataRow::Overlong), "with more cells than the header");
        let hidden = filter.drop(is(NonDataRow::Ellipsis), "of dots");
        let others = [
            overlong.map(|warning| warning.adding(&why_overlong(table))),
            hidden.map(|warning| {
                warning.with_code(WarningCode::HiddenRows).adding(
                    "“...” marks rows that a notebook did not show, so this is only a part of the table. Save the \
                     whole of it as a CSV file.",
                )
            }),
            filter.drop(is(NonDataRow::SecondHeader), "of further names or units under the header"),
            filter.drop(is(NonDataRow::Total), "of totals"),
        ];
        filter.warnings.extend(others.into_iter().flatten());
        Ok(filter)
    }

    #[must_use]
    fn drop(&mut self, is_dropped: impl Fn(usize) -> bool, reason: &str) -> Option<Warning> {
        let dropped = self.rows.extract_if(.., |row| is_dropped(*row as usize));
        let dropped: Vec<u32> = dropped.map(|row| self.table.line(row as usize)).collect();
        let first = *dropped.first()?;
        let message = format!("Dropped {} {reason} ({}).", counted(dropped.len(), "row"), lines(&dropped));
        Some(WarningCode::DroppedRows.warning(message).line(first))
    }

    fn finish(self) -> Result<(Vec<u32>, Vec<Warning>)> {
        let Self { table, rows, warnings } = self;
        if rows.is_empty() {
            let reasons: Vec<&str> = warnings.iter().map(Warning::template).collect();
            let error = ErrorCode::EmptyTable.error(format!("No row is left to use. {}", reasons.join(" ")));
            return Err(error.placed_as(&warnings[0]));
        }
        let mut warnings = [table.layout.warnings.clone(), warnings].concat();
        let is_short = |row: &usize| table.records.width(table.record(*row)) < table.file_columns;
        let short: Vec<u32> =
            rows.iter().map(|&row| row as usize).filter(is_short).map(|row| table.line(row)).collect();
        if let Some(&first) = short.first() {
            let message = format!(
                "Kept {} with fewer cells than the header ({}), taking the last cells as empty. Check that none has shifted.",
                counted(short.len(), "row"),
                lines(&short)
            );
            warnings.push(WarningCode::ShortRows.warning(message).line(first));
        }
        Ok((rows, warnings))
    }
}

fn second_header(table: &Table) -> Error {
    let line = table.line(0);
    let above = table.layout.header.map_or(0, |header| table.records.line(header));
    let cells: Vec<&str> = table.cells(0).filter(|cell| !cell.is_empty()).collect();
    let message = format!(
        "The header seems to have two rows: line {line} holds {}, which are names or units, not data. Set `header` to \
         {above} or {line}, whichever names the columns, and the other row is left out.",
        quoted_list(&cells)
    );
    ErrorCode::BadValue.error(message).option("header").line(line)
}

/// The likely cause, by the first such row.
fn why_overlong(table: &Table) -> String {
    let row = (0..table.row_count())
        .find(|&row| table.non_data_rows[row] == Some(NonDataRow::Overlong))
        .unwrap_or(0);
    let cells: Vec<&str> = table.cells(row).collect();
    let is_digits = |cell: &str| !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit());
    let could_be_split = |pair: &&[&str]| is_digits(pair[0].trim_start_matches('-')) && is_digits(pair[1]);
    let likeliest = cells.windows(2).filter(could_be_split).max_by_key(|pair| pair[1].len());
    match likeliest {
        Some(pair) if table.separator.0 == ',' => format!(
            "A decimal comma, as in {}, splits a number in two where commas also separate the cells. If that is the \
             cause, save the file with semicolons or with decimal points. A label with a comma needs quotation marks.",
            quoted(&pair.join(","))
        ),
        _ => "A label or number that holds the separator needs quotation marks.".to_owned(),
    }
}

fn read_frequencies(count: &Column, rows: &[u32]) -> Result<Vec<f64>> {
    let frequencies = count.numbers(rows)?;
    if let Some(at) = frequencies.iter().position(|&value| value < 0.0 || value.fract() != 0.0) {
        let problem = "but a count must be a whole number of people, 0 or more. Survey weights are not counts: give them as `weight`.";
        return Err(count.cell_notice(ErrorCode::BadValue, rows[at] as usize, problem).option("count"));
    }
    let total: f64 = frequencies.iter().sum();
    let name = quoted(count.name());
    let what = format!("people in column {name}");
    limits::check(total, limits::MAX_PEOPLE, &what, "Check that it holds counts.")?;
    if total == 0.0 {
        let message = format!("Every count in column {name} is 0, so there is no one to compare.");
        return Err(ErrorCode::EmptyTable.error(message).column(count.name()));
    }
    Ok(frequencies)
}
