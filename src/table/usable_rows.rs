//! The rows that an analysis uses, and warnings about the others.

use super::column::Column;
use super::diagnostics::{CountCheck, LikelyCount};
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
    /// The rows that were dropped only for lacking a value.
    pub incomplete: Vec<u32>,
    pub likely_count: Option<LikelyCount>,
}

impl Selection {
    /// The data rows with a value in `count` and in each of `columns`, which come with whether `NA` may be a label.
    /// The `optional` columns are in use too, but may be empty.
    pub fn of(
        table: &Table,
        options: &Columns,
        columns: &[(&Column, bool)],
        optional: &[&Column],
    ) -> Result<Self> {
        let count = options.count.as_ref().map(|name| Column::named(table, name, options)).transpose()?;
        let count = count.map(Column::of_counts);
        let count = count.as_ref();
        let mut filter = RowFilter::of_data(table)?;
        let mut incomplete = filter.rows.clone();
        for (column, codes_are_labels) in columns.iter().copied().chain(count.map(|count| (count, false))) {
            let reason = format!("with no value in {}", quoted(column.name()));
            let dropped = filter.drop(|row| column.is_missing(row, codes_are_labels), &reason);
            filter.warnings.extend(dropped.map(|warning| warning.column(column.name())));
        }
        // A row of totals often leaves some cells empty, and then cannot be checked against the others.
        let is_margin = table.margin_rows();
        if incomplete.len() == filter.rows.len() {
            incomplete.clear();
        }
        incomplete.retain(|&row| filter.rows.binary_search(&row).is_err() && !is_margin[row as usize]);
        let is_partial = |row: usize| optional.iter().any(|column| column.is_missing(row, false));
        let used: Vec<&Column> =
            columns.iter().map(|(column, _)| *column).chain(optional.iter().copied()).collect();
        if !table.margins.is_empty() {
            let dropped = filter.drop(|row| is_margin[row] && is_partial(row), "of totals");
            filter.warnings.extend(dropped);
            let totals = diagnostics::totals(table, &used, count, &filter.rows, &mut filter.warnings);
            let dropped = filter.drop(|row| totals.binary_search(&(row as u32)).is_ok(), "of totals");
            filter.warnings.extend(dropped);
        }

        let (complete, mut warnings) = filter.finish()?;
        let read = table.row_count();
        let left_out = table.count_rows(Some(NonDataRow::LeftOut));
        let counts = RowCounts {
            read,
            used: complete.len(),
            dropped: read - left_out - complete.len(),
            left_out: (!table.rows_left.is_empty()).then_some(left_out),
        };
        let check = CountCheck { table, used: &used, rows: &complete };
        let Some(count) = count else {
            let likely_count = check.unnamed_count(options);
            let frequencies = one_person_each(&complete);
            return Ok(Self { frequencies, rows: complete, counts, warnings, incomplete, likely_count });
        };
        let frequencies = read_frequencies(count, &complete)?;
        warnings.extend(check.weights_as_count(count, &frequencies));
        let (rows, frequencies) =
            complete.into_iter().zip(frequencies).filter(|&(_, count)| count > 0.0).unzip();
        Ok(Self { rows, frequencies, counts, warnings, incomplete, likely_count: None })
    }
}

impl Table {
    /// The table with only the rows that have every one of some `predictions`, and the account of the others.
    pub(crate) fn with_all_predictions(
        &self,
        predictions: &[String],
        groups: &[String],
        options: &Columns,
    ) -> Result<(Self, Selection)> {
        let required: Vec<&String> = options.weight.iter().chain(predictions).collect();
        let optional: Vec<&String> = groups.iter().chain(&options.outcome).collect();
        let mut table = self.clone();
        let mut selection = table.keep_complete([&required, &optional], options)?;
        // Totals are found once, by all the columns: fewer columns might find others.
        table.margins.clear();
        // Without a dropped row's text a column may be all numbers, in which more codes stand for no value.
        let mut rows_before = self.row_count();
        while selection.rows.len() < rows_before {
            rows_before = selection.rows.len();
            let Selection { rows, frequencies, counts, warnings, .. } =
                table.keep_complete([&required, &optional], options)?;
            (selection.rows, selection.frequencies) = (rows, frequencies);
            selection.counts.used -= counts.dropped;
            selection.counts.dropped += counts.dropped;
            selection.warnings.extend(warnings);
        }
        Ok((table, selection))
    }

    fn keep_complete(&mut self, names: [&[&String]; 2], options: &Columns) -> Result<Selection> {
        let [required, optional] = names.map(|names| {
            names.iter().map(|name| Column::named(self, name, options)).collect::<Result<Vec<_>>>()
        });
        let (required, optional) = (required?, optional?);
        let required: Vec<_> = required.iter().map(|column| (column, false)).collect();
        let selection = Selection::of(self, options, &required, &Vec::from_iter(&optional))?;
        self.leave_out((0..self.row_count() as u32).filter(|row| selection.rows.binary_search(row).is_err()));
        Ok(selection)
    }

    /// `None` is the kind of a data row.
    #[inline(never)]
    fn count_rows(&self, kind: Option<NonDataRow>) -> usize {
        self.non_data_rows.iter().filter(|&&own| own == kind).count()
    }

    /// The rows that no filter has left out, whether or not they are data.
    #[inline(never)]
    fn kept_rows(&self) -> Vec<u32> {
        let mut rows = Vec::with_capacity(self.row_count());
        let is_kept = |&row: &u32| self.non_data_rows[row as usize] != Some(NonDataRow::LeftOut);
        rows.extend((0..self.row_count() as u32).filter(is_kept));
        rows
    }

    /// The lines of those of some rows that have fewer cells than the header.
    #[inline(never)]
    fn short_lines(&self, rows: &[u32]) -> Vec<u32> {
        let is_short = |row: &usize| self.records.width(self.record(*row)) < self.file_columns;
        rows.iter().map(|&row| row as usize).filter(is_short).map(|row| self.line(row)).collect()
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
    #[inline(never)]
    fn of_data(table: &'a Table) -> Result<Self> {
        if table.layout.has_second_header && !table.layout.is_asked {
            return Err(second_header(table));
        }
        let mut filter = Self { table, rows: table.kept_rows(), warnings: Vec::new() };
        if filter.rows.len() == table.count_rows(None) {
            return Ok(filter);
        }
        let is = |kind: NonDataRow| move |row: usize| table.non_data_rows[row] == Some(kind);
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
        self.drop_where(&is_dropped, reason)
    }

    #[inline(never)]
    fn drop_where(&mut self, is_dropped: &dyn Fn(usize) -> bool, reason: &str) -> Option<Warning> {
        let dropped = self.rows.extract_if(.., |row| is_dropped(*row as usize));
        let dropped: Vec<u32> = dropped.map(|row| self.table.line(row as usize)).collect();
        dropped_warning(&dropped, reason)
    }

    #[inline(never)]
    fn finish(self) -> Result<(Vec<u32>, Vec<Warning>)> {
        let Self { table, rows, warnings } = self;
        if rows.is_empty() {
            let reasons: Vec<&str> = warnings.iter().map(Warning::template).collect();
            let error = ErrorCode::EmptyTable.error(format!("No row is left to use. {}", reasons.join(" ")));
            return Err(error.placed_as(&warnings[0]));
        }
        let mut warnings = [table.layout.warnings.clone(), warnings].concat();
        let short = table.short_lines(&rows);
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

/// Says that the rows on some lines are not used, and why.
pub fn dropped_warning(dropped: &[u32], reason: &str) -> Option<Warning> {
    let first = *dropped.first()?;
    let message = format!("Dropped {} {reason} ({}).", counted(dropped.len(), "row"), lines(dropped));
    Some(WarningCode::DroppedRows.warning(message).line(first))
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

#[inline(never)]
fn one_person_each(rows: &[u32]) -> Vec<f64> {
    vec![1.0; rows.len()]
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
