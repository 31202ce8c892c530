//! Whether a row is a person or a count: counts that were not named, and survey weights that were named as counts.

use crate::error::{ErrorCode, Result, Warning, WarningCode};
use crate::table::column::Column;
use crate::table::distinct_keys::DistinctKeys;
use crate::table::{Columns, DecimalMark, Table, name_hints, parse_number};
use crate::wording::{counted, quoted, thousands};
use std::collections::HashSet;

const SAMPLED_ROWS: usize = 2000;
/// A cross-table has few columns.
const MAX_COLUMNS: usize = 30;
/// With fewer rows, their pattern says little.
const MIN_RESPONDENTS: usize = 20;

pub struct CountCheck<'a> {
    pub table: &'a Table,
    /// The columns in use, but for the count.
    pub used: &'a [&'a Column<'a>],
    pub rows: &'a [u32],
}

/// How the rows fill the combinations of their labels.
struct Grid {
    /// As a table of counts has it: each combination once, or equally often if a column has been deleted.
    is_cross_table: bool,
    /// Whether nearly every combination that the columns in use allow occurs, and only once.
    is_full: bool,
}

/// A column that seems to say how many people each row stands for.
pub struct LikelyCount {
    name: String,
    /// Whether its name says so too.
    is_named: bool,
}

impl LikelyCount {
    const FINDING: &str = "This looks like a table of counts, with a row for each combination of labels.";

    /// The options with this column as the count, and a warning that says so; or else a question.
    pub fn adopted(&self, options: &Columns) -> Result<(Columns, Warning)> {
        let (finding, name) = (Self::FINDING, quoted(&self.name));
        let undo = "If each row is one person, list it in `asIs`.";
        if !self.is_named {
            let message = format!(
                "{finding} If column {name} says how many people a row stands for, set `count` to it. {undo}"
            );
            return Err(ErrorCode::CountNeeded.error(message).option("count").column(&self.name));
        }
        let message = format!("{finding} Column {name} is used as the number of people in each row. {undo}");
        let warning = WarningCode::UnnamedCount.warning(message).option("asIs").column(&self.name);
        Ok((Columns { count: Some(self.name.clone()), ..options.clone() }, warning))
    }

    /// For training, which takes no counts.
    pub fn ignored(&self) -> Warning {
        let message = format!(
            "{} But a model learns from rows, not from the counts in column {}. Give each person a row.",
            Self::FINDING,
            quoted(&self.name)
        );
        WarningCode::UnnamedCount.warning(message).column(&self.name)
    }
}

impl CountCheck<'_> {
    #[inline(never)]
    pub fn unnamed_count(&self, options: &Columns) -> Option<LikelyCount> {
        let all = &self.table.layout.names;
        if all.len() > MAX_COLUMNS {
            return None;
        }
        let is_count = |&at: &usize| {
            let name = &all[at];
            let is_named =
                name_hints::suggests(name, name_hints::COUNT) && name_hints::words(name).len() == 1;
            let is_unlikely = name.is_empty()
                || name_hints::suggests(name, name_hints::INDEX)
                || name_hints::suggests(name, name_hints::AMOUNT);
            let fits = |grid: Grid| if is_named { grid.is_cross_table } else { grid.is_full };
            !self.is_used(at)
                && !options.is_as_is(name)
                && !is_unlikely
                && self.holds_counts(at, is_named)
                && self.grid(at).is_some_and(fits)
        };
        let likelihood = |&at: &usize| {
            [name_hints::COUNT, name_hints::MAYBE_COUNT].map(|hints| name_hints::suggests(&all[at], hints))
        };
        let at = (0..all.len()).filter(is_count).max_by_key(likelihood)?;
        Some(LikelyCount { name: all[at].clone(), is_named: likelihood(&at).contains(&true) })
    }

    pub fn weights_as_count(&self, count: &Column, frequencies: &[f64]) -> Option<Warning> {
        let name = count.name();
        let total: f64 = frequencies.iter().sum();
        // Where equal rows of people were merged and few are equal, many counts are 1.
        let has_few_ones =
            3 * frequencies.iter().filter(|&&frequency| frequency <= 1.0).count() < frequencies.len();
        let has_respondents = || {
            frequencies.len() >= MIN_RESPONDENTS
                && has_few_ones
                && !name_hints::suggests(name, name_hints::COUNT)
                && !name_hints::suggests(name, name_hints::MAYBE_COUNT)
                && !self.grid(count.index()).is_some_and(|grid| grid.is_cross_table || grid.is_full)
        };
        let is_weight =
            total > frequencies.len() as f64 && (name_hints::suggests_weight(name) || has_respondents());
        is_weight.then(|| {
            let message = format!(
                "Column {} looks like survey weights, but as `count` it turns {} into {} people. If each row is one \
                 respondent, the intervals are far too narrow and p is far too small: give it as `weight`, not as `count`.",
                quoted(name),
                counted(frequencies.len(), "row"),
                thousands(total as usize)
            );
            WarningCode::WeightsAsCount.warning(message).option("count").column(name)
        })
    }

    fn is_used(&self, column: usize) -> bool {
        self.used.iter().any(|used| used.index() == column)
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().take(SAMPLED_ROWS).map(move |&row| self.table.cell(row as usize, column))
    }

    /// Whole numbers that differ. Without an informative name, they must also not be serial numbers or a few codes.
    fn holds_counts(&self, column: usize, is_named: bool) -> bool {
        let count = |cell: &str| {
            let reading = parse_number::read(cell)?;
            let values = [DecimalMark::Point, DecimalMark::Comma].map(|mark| reading.value(mark));
            values.into_iter().find(|value| *value >= 0.0 && value.fract() == 0.0).map(|value| value as u64)
        };
        let Some(counts) = self.cells(column).map(count).collect::<Option<Vec<u64>>>() else { return false };
        let distinct = counts.iter().collect::<HashSet<_>>().len();
        let is_serial = counts.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
        let fits = if is_named { distinct > 1 } else { distinct > 2 && !is_serial };
        fits && counts.iter().any(|&count| count > 1)
    }

    /// Over every column of labels but `counts`. `None` if a column in use has too many values to be labels.
    fn grid(&self, counts: usize) -> Option<Grid> {
        let rows = self.rows.len().min(SAMPLED_ROWS);
        // A layer is one combination of the columns that are not in use.
        let mut layers = DistinctKeys::of(&vec![0; rows]);
        for column in (0..self.table.layout.names.len().min(MAX_COLUMNS))
            .filter(|&at| !self.is_used(at) && at != counts)
        {
            let labels = self.labels(column);
            // An index or a percentage is not a dimension of the table.
            if 2 * labels.count() <= rows {
                layers = layers.crossed(&labels);
            }
        }
        let rows_per_layer = rows as f64 / layers.count() as f64;
        let (mut combinations, mut cells_per_layer) = (layers, 1.0);
        for column in self.used.iter().map(|column| column.index()).collect::<HashSet<_>>() {
            let labels = self.labels(column);
            if 2 * labels.count() > rows {
                return None;
            }
            cells_per_layer *= labels.count() as f64;
            combinations = combinations.crossed(&labels);
        }
        let max = *combinations.sizes.iter().max()? as usize;
        let is_balanced = max * combinations.count() == rows;
        Some(Grid {
            is_cross_table: is_balanced && rows_per_layer >= 1.5,
            is_full: max == 1 && is_balanced && rows_per_layer >= 0.9 * cells_per_layer,
        })
    }

    fn labels(&self, column: usize) -> DistinctKeys {
        let mut first_rows = self.table.by_spelling(column);
        let key = |&row: &u32| *first_rows.entry(row as usize).get_or_insert(u64::from(row));
        DistinctKeys::of(&Vec::from_iter(self.rows.iter().take(SAMPLED_ROWS).map(key)))
    }
}
