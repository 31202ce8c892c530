//! Rows such as "All" that count other rows' people again. The word is not enough, since a real group may be called so.

use crate::error::{Warning, WarningCode};
use crate::table::Table;
use crate::table::column::Column;
use crate::table::labels::normalise;
use crate::table::read::{Margin, is_margin_word};
use crate::wording::quoted;
use std::collections::HashMap;
use std::ops::RangeInclusive;

/// A published total, over the sum of its parts, where they are rounded or some are withheld.
const NEAR_TOTAL: RangeInclusive<f64> = 0.98..=1.25;

/// Those of `rows` that are totals, in order. Rows that nearly add up are kept, with a warning.
#[inline(never)]
pub fn totals(
    table: &Table,
    used: &[&Column],
    count: Option<&Column>,
    rows: &[u32],
    warnings: &mut Vec<Warning>,
) -> Vec<u32> {
    let mut totals = Vec::new();
    let tally = Tally { table, used, count };
    let candidates: Vec<Candidate> =
        table.margins.iter().map(|margin| tally.candidate(margin, rows)).collect();
    // Free text can hold thousands of margins, so those of one direction share a pass over the rows.
    let mut parts: HashMap<&Direction, HashMap<Key, Parts>> = HashMap::new();
    for Candidate { direction, wholes, .. } in
        candidates.iter().filter(|candidate| !candidate.rows.is_empty())
    {
        parts.entry(direction).or_default().extend(wholes.keys().map(|key| (key.clone(), Parts::default())));
    }
    parts.iter_mut().for_each(|(direction, parts)| tally.add_parts(direction, rows, parts));
    for candidate @ Candidate { direction, rows: own, .. } in &candidates {
        let ratios = parts.get(direction).map(|parts| candidate.ratios_to(parts)).unwrap_or_default();
        if ratios.is_empty() {
            continue;
        }
        if ratios.iter().all(|&ratio| ratio == 1.0) {
            totals.extend(own);
        } else if count.is_some() && ratios.iter().all(|ratio| NEAR_TOTAL.contains(ratio)) {
            let (column, row) = (direction.column, own[0] as usize);
            let name = &table.layout.names[column];
            let line = table.line(row);
            let message = format!(
                "In column {}, {} (line {line}) has about as many people as all the other labels together. It is \
                 kept, but if it is their total, everyone is counted twice: delete those rows.",
                quoted(name),
                quoted(table.cell(row, column))
            );
            warnings.push(WarningCode::PossibleTotals.warning(message).column(name).line(line));
        }
    }
    totals.sort_unstable();
    totals
}

/// A row's labels in the columns that a margin does not sum over.
type Key = Vec<String>;

/// The columns that a margin sums over.
#[derive(PartialEq, Eq, Hash)]
struct Direction {
    column: usize,
    /// A row may be the total of several columns at once.
    others: Vec<usize>,
}

/// The rows in use of one margin, and their people.
struct Candidate {
    direction: Direction,
    rows: Vec<u32>,
    wholes: HashMap<Key, f64>,
}

/// The ordinary rows with one key.
#[derive(Default)]
struct Parts<'a> {
    people: f64,
    /// Their first two labels in the margin's column.
    labels: Vec<&'a str>,
}

struct Tally<'a> {
    table: &'a Table,
    used: &'a [&'a Column<'a>],
    count: Option<&'a Column<'a>>,
}

impl<'a> Tally<'a> {
    fn candidate(&self, margin: &Margin, rows: &[u32]) -> Candidate {
        let own: Vec<u32> =
            margin.rows.iter().copied().filter(|row| rows.binary_search(row).is_ok()).collect();
        let is_summed_over =
            |&at: &usize| at != margin.column && own.iter().all(|&row| self.is_total_in(at, row));
        let others = self.used.iter().map(|column| column.index()).filter(is_summed_over).collect();
        let direction = Direction { column: margin.column, others };
        let mut wholes = HashMap::new();
        own.iter().for_each(|&row| *wholes.entry(self.key(&direction, row)).or_default() += self.people(row));
        Candidate { direction, rows: own, wholes }
    }

    /// Adds each ordinary row to the `parts` with its key, if there are any.
    fn add_parts(&self, direction: &Direction, rows: &[u32], parts: &mut HashMap<Key, Parts<'a>>) {
        for &row in rows {
            if !direction.others.iter().chain([&direction.column]).any(|&at| self.is_total_in(at, row))
                && let Some(Parts { people, labels }) = parts.get_mut(&self.key(direction, row))
            {
                *people += self.people(row);
                let label = self.table.cell(row as usize, direction.column);
                if labels.len() < 2 && !labels.contains(&label) {
                    labels.push(label);
                }
            }
        }
    }

    fn key(&self, Direction { column, others }: &Direction, row: u32) -> Key {
        let kept = self.used.iter().filter(|used| used.index() != *column && !others.contains(&used.index()));
        kept.map(|column| normalise(column.cell(row as usize))).collect()
    }

    fn is_total_in(&self, column: usize, row: u32) -> bool {
        is_margin_word(self.table.cell(row as usize, column))
    }

    fn people(&self, row: u32) -> f64 {
        self.count.map_or(1.0, |count| count.number(row as usize))
    }
}

impl Candidate {
    /// For each key: the people in the margin's rows, over those in its parts.
    fn ratios_to(&self, parts: &HashMap<Key, Parts>) -> Vec<f64> {
        // One other label of the same size is just a second group.
        let mut labels = self.wholes.keys().flat_map(|key| &parts[key].labels);
        if !labels.next().is_some_and(|first| labels.any(|label| label != first)) {
            return Vec::new();
        }
        // A grand total has no parts along one column alone.
        let has_parts = |&(key, whole): &(&Key, &f64)| {
            parts[key].people > 0.0 || (*whole > 0.0 && !key.iter().any(|cell| is_margin_word(cell)))
        };
        self.wholes.iter().filter(has_parts).map(|(key, whole)| whole / parts[key].people).collect()
    }
}
