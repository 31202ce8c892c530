//! Rows that are not independent people: one person's several rows, and rows that were copied.

use crate::error::{Warning, WarningCode};
use crate::table::labels::is_missing_code;
use crate::table::{Columns, Sample, Table, name_hints};
use crate::wording::{counted, quoted, thousands};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// Things that may have several rows.
const UNIT: &str = "id identifier person patient subject participant respondent student pupil employee worker user \
                    customer client applicant candidate member household family cluster pid uid mrn personid \
                    patientid subjectid userid studentid";
/// With fewer values, or more rows to each, a column holds kinds of thing.
const MIN_UNITS: usize = 10;
const MAX_ROWS_PER_UNIT: usize = 100;
/// At least one row in this many must repeat a unit for that to matter.
const ROWS_PER_REPEAT: usize = 10;
/// A column with an uninformative name must repeat the group too often for chance: by this many bits of evidence.
const MIN_EVIDENCE_BITS: f64 = 30.0;
/// A shorter run of rows may recur by design.
const MIN_COPY_LENGTH: usize = 30;
const MIN_COPIED: usize = 10;

/// What such rows would do to an analysis.
#[derive(Clone, Copy)]
pub enum RepeatRisk {
    NarrowIntervals,
    Leak,
}

impl RepeatRisk {
    fn consequence(self) -> &'static str {
        match self {
            Self::NarrowIntervals => "p is too small and intervals too narrow",
            Self::Leak => "a model is evaluated on people it was trained on, and looks better than it is",
        }
    }
}

impl Sample {
    /// Says if rows seem to belong together, or to have been copied, and no `cluster` allows for it.
    pub fn repeat_warning(&self, table: &Table, options: &Columns, repeats: RepeatRisk) -> Option<Warning> {
        if self.cluster.is_some() {
            return None;
        }
        let consequence = repeats.consequence();
        self.copied_rows(table, consequence).or_else(|| self.unnamed_cluster(table, options, consequence))
    }

    fn unnamed_cluster(&self, table: &Table, options: &Columns, consequence: &str) -> Option<Warning> {
        let roles = [&options.outcome, &options.given, &options.count, &options.weight].into_iter().flatten();
        let used = roles.chain(&options.group).chain(&options.controls).chain([&options.prediction]);
        let used: Vec<usize> = used.filter_map(|name| table.find(name).ok()).collect();
        let all = &table.layout.names;
        let (named, unnamed): (Vec<usize>, Vec<usize>) = (0..all.len())
            .filter(|at| !used.contains(at))
            .partition(|&at| name_hints::is_id_of(&all[at], UNIT));
        let is_measure =
            |name: &str| name_hints::suggests(name, name_hints::AMOUNT) || name_hints::suggests_weight(name);
        let unnamed = unnamed.into_iter().filter(|&at| !is_measure(&all[at]));
        let mut candidates = named.into_iter().map(|at| (at, true)).chain(unnamed.map(|at| (at, false)));
        let (name, units, row) = candidates.find_map(|(at, is_named)| {
            self.units_in(table, at, is_named).map(|(units, row)| (&all[at], units, row))
        })?;
        let message = format!(
            "Column {} has only {} in {}. If rows with the same value belong to one person, school or site, set \
             `cluster` to it. Until then they count as separate people, so {consequence}.",
            quoted(name),
            counted(units, "value"),
            counted(self.source_rows.len(), "row")
        );
        Some(
            WarningCode::UnnamedCluster.warning(message).option("cluster").column(name).line(table.line(row)),
        )
    }

    /// How many units a column names, and the first row that repeats one; `None` unless it seems to name units.
    fn units_in(&self, table: &Table, column: usize, is_named: bool) -> Option<(usize, usize)> {
        let rows = self.source_rows.len();
        let mut groups: HashMap<&str, f64> = HashMap::new();
        let mut repeats = Vec::new();
        for (&row, group) in self.source_rows.iter().zip(self.group.iter()) {
            let cell = table.cell(row as usize, column);
            if cell.is_empty() || is_missing_code(cell) {
                continue;
            }
            let is_fraction = cell.parse::<f64>().is_ok_and(|number| number.fract() != 0.0);
            let earlier = groups.insert(cell, group);
            if is_fraction || (!is_named && earlier.is_some_and(|earlier| earlier != group)) {
                return None;
            }
            repeats.extend(earlier.map(|_| (row as usize, group)));
        }
        let is_surprising = || {
            let mut sizes: HashMap<u64, f64> = HashMap::new();
            self.group.iter().for_each(|group| *sizes.entry(group.to_bits()).or_default() += 1.0);
            let surprise = |&(_, group): &(usize, f64)| libm::log2(rows as f64 / sizes[&group.to_bits()]);
            groups.len() >= 2 * MIN_UNITS && repeats.iter().map(surprise).sum::<f64>() > MIN_EVIDENCE_BITS
        };
        let are_units = groups.len() >= MIN_UNITS.max(rows / MAX_ROWS_PER_UNIT)
            && repeats.len() * ROWS_PER_REPEAT >= rows
            && (is_named || is_surprising());
        are_units.then(|| (groups.len(), repeats[0].0))
    }

    fn copied_rows(&self, table: &Table, consequence: &str) -> Option<Warning> {
        let digest = |&row: &u32| {
            let mut hasher = DefaultHasher::new();
            table.cells(row as usize).for_each(|cell| cell.hash(&mut hasher));
            hasher.finish()
        };
        let rows: Vec<u64> = self.source_rows.iter().map(digest).collect();
        let (original, copy) = whole_copy(&rows).or_else(|| scattered_copy(&rows))?;
        let [original, copy] = [original, copy].map(|at| table.line(self.source_rows[at] as usize));
        let message = format!(
            "Rows are repeated in every column, more regularly than expected by chance: line {} is the same as line \
             {}. If the file was pasted twice, remove the copies; if a person has several rows, name their column as \
             `cluster`. Until then {consequence}.",
            thousands(copy as usize),
            thousands(original as usize)
        );
        Some(WarningCode::RepeatedRows.warning(message).option("cluster").line(copy))
    }
}

/// The first row and its copy, if all the rows are one long run, again and again.
fn whole_copy(rows: &[u64]) -> Option<(usize, usize)> {
    let recurs =
        |&length: &usize| rows.len().is_multiple_of(length) && rows[length..] == rows[..rows.len() - length];
    (1..=rows.len() / 2).find(recurs).filter(|&length| length >= MIN_COPY_LENGTH).map(|length| (0, length))
}

/// A row and its copy, if far more rows occur k times than k − 1 or k + 1 times.
///
/// Tables of a few labels repeat rows by nature. But however common each kind of row is, independent people give
/// fₖ² ≤ (1 + 1/k)·fₖ₋₁·fₖ₊₁ on average, where fₖ kinds occur k times.
fn scattered_copy(rows: &[u64]) -> Option<(usize, usize)> {
    let mut kinds: HashMap<u64, usize> = HashMap::new();
    rows.iter().for_each(|&row| *kinds.entry(row).or_default() += 1);
    let mut occurring = [0_usize; 12];
    kinds.values().filter(|&&times| times < 12).for_each(|&times| occurring[times] += 1);
    let stands_out = |&times: &usize| {
        let [fewer, own, more] = [times - 1, times, times + 1].map(|times| occurring[times] as f64);
        occurring[times] >= MIN_COPIED && own * own > 6.0 * (fewer + 3.0) * (more + 3.0)
    };
    let times = (2..occurring.len() - 1).find(stands_out)?;
    let original = rows.iter().position(|row| kinds[row] == times)?;
    Some((original, (original + 1..rows.len()).find(|&at| rows[at] == rows[original])?))
}
