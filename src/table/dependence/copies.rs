//! Rows that were copied: a file pasted twice, an oversampled group, or a bootstrap sample.
//!
//! A table of a few coarse columns has identical rows by nature, so twins alone prove nothing. Copies show as a run that
//! recurs, as twins with too few near neighbours, or as one number of twins that is too common.

use super::Dependence;
use crate::error::{ErrorCode, Result, Warning, WarningCode};
use crate::stats::{Labels, Variable};
use crate::table::distinct_keys::{DistinctKeys, mixed};
use crate::table::{DecimalMark, TypedColumn, name_hints, parse_number};
use crate::wording::thousands;
use std::collections::HashSet;
use std::sync::PoisonError;

/// A shorter run of rows may recur by design.
const MIN_RUN: usize = 30;
/// Fewer rows with a twin, or a smaller share of the table, change no result.
const MIN_COPIED: usize = 10;
const MIN_COPIED_SHARE: f64 = 0.02;
/// Copies give this many times the twins that the near neighbours lead one to expect.
const MIN_EXCESS: f64 = 5.0;
/// Rows whose chance of a natural twin is higher say nothing of copies.
const MAX_TWIN_CHANCE: f64 = 0.1;
/// Scores alone tie by nature, and then some very often.
const MAX_COPIES: usize = 12;
/// Serial numbers span at most this many times their count.
const MAX_SPAN: f64 = 3.0;
/// Rows are hashed this many at a time, so that their text stays in the cache from one column to the next.
const BLOCK: usize = 256;

/// A search for copies, and each row's original if it found any.
pub struct CopySearch {
    scope: Scope,
    originals: Option<Vec<u32>>,
}

/// All that a search depends on, besides the file.
#[derive(PartialEq)]
struct Scope {
    rows: Vec<u32>,
    file_positions: Vec<usize>,
    are_counts: bool,
    has_outcome: bool,
}

impl Dependence<'_> {
    /// A cluster of each row and its copies, with the warning that says so.
    #[inline(never)]
    pub(super) fn copies(&self) -> Result<Option<(Variable, Warning)>> {
        let columns: Vec<usize> =
            (0..self.table.file_positions.len()).filter(|&at| !self.is_serial(at)).collect();
        let are_counts = self.are_counts();
        let Some(firsts) = self.remembered_search(&columns) else { return Ok(None) };
        let copy = (0..firsts.len()).find(|&at| firsts[at] as usize != at).unwrap_or(0);
        let [original, copy] =
            [firsts[copy] as usize, copy].map(|at| self.table.line(self.rows[at] as usize));
        let finding = format!(
            "Some rows are copies of others: line {} is the same as line {}.",
            thousands(copy as usize),
            thousands(original as usize)
        );
        let undo = "If they are different people, set `cluster` to `cluster=false`.";
        if are_counts {
            let message =
                format!("{finding} Their people would be counted twice, so remove the copies. {undo}");
            return Err(ErrorCode::ClusterNeeded.error(message).option("cluster").line(copy));
        }
        let remedy = format!("A row and its copies count as one cluster. {undo}");
        let note =
            self.treatment.note(WarningCode::RepeatedRows, &finding, &remedy).option("cluster").line(copy);
        Ok(Some((Variable::categorical("", Labels::unnamed(firsts)), note)))
    }

    #[inline(never)]
    fn are_counts(&self) -> bool {
        self.people.iter().any(|&people| people > 1.0)
    }

    fn remembered_search(&self, columns: &[usize]) -> Option<Vec<u32>> {
        let scope = Scope {
            rows: self.rows.to_vec(),
            file_positions: columns.iter().map(|&at| self.table.file_positions[at]).collect(),
            are_counts: self.are_counts(),
            has_outcome: self.options.outcome.is_some(),
        };
        let mut last = self.table.last_copy_search.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|last| last.scope != scope);
        last.get_or_insert_with(|| CopySearch { originals: self.search(columns), scope }).originals.clone()
    }

    /// Each row's original, if some are copies.
    #[inline(never)]
    fn search(&self, columns: &[usize]) -> Option<Vec<u32>> {
        let hashes = self.row_hashes(columns);
        let by_kind = || {
            // A kind is the rows that are the same in every column.
            let kinds = DistinctKeys::of(&hashes);
            let copied = kinds.sizes.iter().filter(|&&size| size > 1).count();
            let copies = (hashes.len() - kinds.count()) as f64;
            if self.are_counts() || copied < MIN_COPIED || copies < MIN_COPIED_SHARE * hashes.len() as f64 {
                return None;
            }
            let are_all_copies = self.lack_neighbours(&kinds, &hashes, columns);
            Some(originals(&kinds, if are_all_copies { usize::MAX } else { common_multiple(&kinds)? }))
        };
        let by_run = || {
            let length = period(&hashes);
            // Columns that each cycle, as in a design, recur together without being copied.
            let is_irregular = |&column: &usize| period(&self.hashes(&self.rows[..length], column)) == length;
            let is_pasted = length >= MIN_RUN
                && (2..=MAX_COPIES).contains(&(hashes.len() / length))
                && columns.iter().any(is_irregular);
            is_pasted.then(|| (0..hashes.len()).map(|row| (row % length) as u32).collect())
        };
        by_run().or_else(by_kind)
    }

    #[inline(never)]
    fn row_hashes(&self, columns: &[usize]) -> Vec<u64> {
        let mut sums = vec![0_u64; self.rows.len()];
        for (sums, rows) in sums.chunks_mut(BLOCK).zip(self.rows.chunks(BLOCK)) {
            for &column in columns {
                let hashes = self.hashes(rows, column);
                sums.iter_mut().zip(hashes).for_each(|(sum, own)| *sum = sum.wrapping_add(own));
            }
        }
        sums
    }

    /// As the file has it, since merged labels would make twins.
    fn cell(&self, row: u32, column: usize) -> &str {
        self.table.records.cell(self.table.record(row as usize), self.table.file_positions[column])
    }

    /// Of a column's cells in some rows. They are mixed, so that a row's hash can be the sum of its cells'.
    #[inline(never)]
    fn hashes(&self, rows: &[u32], column: usize) -> Vec<u64> {
        let start = mixed(column as u64 + 1);
        match self.codes(column) {
            Some(codes) => rows.iter().map(|&row| mixed(start ^ u64::from(codes[row as usize]))).collect(),
            None => rows.iter().map(|&row| mixed(start ^ self.key(row, column))).collect(),
        }
    }

    fn codes(&self, column: usize) -> Option<&[u16]> {
        self.table.spellings_in_file(self.table.file_positions[column]).codes()
    }

    /// A typed number's bits, or FNV-1a of the text.
    #[inline(never)]
    fn key(&self, row: u32, column: usize) -> u64 {
        let typed = self.table.records.typed(self.table.file_positions[column]);
        let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        match typed.and_then(TypedColumn::usable_numbers) {
            Some(numbers) => numbers[row as usize].to_bits(),
            None => self.cell(row, column).bytes().fold(0xcbf2_9ce4_8422_2325, step),
        }
    }

    /// For each of a column's values, how many of some rows have it.
    #[inline(never)]
    fn value_counts(&self, rows: &[u32], column: usize) -> Vec<u32> {
        let Some(codes) = self.codes(column) else {
            return DistinctKeys::of(&self.hashes(rows, column)).sizes;
        };
        let mut counts = vec![0; codes.iter().max().map_or(0, |&last| usize::from(last) + 1)];
        rows.iter().for_each(|&row| counts[usize::from(codes[row as usize])] += 1);
        counts
    }

    /// Whether a column only numbers or names the rows, so that a copy may have been given a new value.
    #[inline(never)]
    fn is_serial(&self, column: usize) -> bool {
        if self.used.contains(&column) {
            return false;
        }
        let is_id = name_hints::suggests(&self.table.layout.names[column], name_hints::INDEX);
        let span = MAX_SPAN * self.table.row_count() as f64;
        let number_in = |row: u32| {
            parse_number::read(self.cell(row, column))
                .map_or(f64::NAN, |number| number.value(DecimalMark::Point))
        };
        let first = number_in(self.rows[0]);
        let mut seen = HashSet::new();
        self.rows.iter().all(|&row| {
            let number = number_in(row);
            let is_amount = number.fract().abs() > 0.0 || ((number - first).abs() > span && !is_id);
            !is_amount && seen.insert(self.key(row, column))
        })
    }

    /// If twins arose by chance, many more rows would differ in just one column. Each column is tried as that one.
    #[inline(never)]
    fn lack_neighbours(&self, kinds: &DistinctKeys, hashes: &[u64], columns: &[usize]) -> bool {
        let has_outcome = self.options.outcome.is_some();
        if kinds.count() < MIN_RUN
            || (!has_outcome && kinds.sizes.iter().any(|&size| size as usize > MAX_COPIES))
        {
            return false;
        }
        let rows: Vec<u32> = kinds.firsts.iter().map(|&at| self.rows[at as usize]).collect();
        let pairs = |count: u32| f64::from(count) * f64::from(count.saturating_sub(1)) / 2.0;
        let odds_of_match = |column: usize| {
            let matches: f64 = self.value_counts(&rows, column).into_iter().map(pairs).sum();
            matches / (pairs(rows.len() as u32) - matches)
        };
        let mut finest_first: Vec<(f64, usize)> =
            columns.iter().map(|&column| (odds_of_match(column), column)).collect();
        finest_first.retain(|(odds, _)| odds.is_finite());
        finest_first.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut keys: Vec<u64> = kinds.firsts.iter().map(|&at| hashes[at as usize]).collect();
        let mut left = finest_first.len();
        finest_first.into_iter().all(|(odds, column)| {
            let without: Vec<u64> =
                keys.iter().zip(self.hashes(&rows, column)).map(|(key, own)| key.wrapping_sub(own)).collect();
            let neighbourhoods = DistinctKeys::of(&without);
            // A column that the others decide, such as a model's score, would hide all neighbours.
            if left > 2 && neighbourhoods.count() == kinds.count() {
                (keys, left) = (without, left - 1);
                return true;
            }
            let is_sparse = |size: u32| size <= 2 || f64::from(size - 1) * odds <= MAX_TWIN_CHANCE;
            let sparse = neighbourhoods.sizes.iter().copied().filter(|&size| is_sparse(size));
            let expected = sparse.map(pairs).sum::<f64>() * odds;
            let is_twinned =
                |&(&size, &near): &(&u32, &u32)| size > 1 && is_sparse(neighbourhoods.sizes[near as usize]);
            let twinned = kinds.sizes.iter().zip(&neighbourhoods.codes).filter(is_twinned).count();
            twinned as f64 >= MIN_EXCESS * (expected + 1.0)
        })
    }
}

/// For each row, the position of its original, where each `size` rows of a kind in turn are one row and its copies.
#[inline(never)]
fn originals(kinds: &DistinctKeys, size: usize) -> Vec<u32> {
    let mut latest = vec![(0, 0_usize); kinds.count()];
    let original_of = |(&kind, position): (&u32, u32)| {
        let (original, seen) = &mut latest[kind as usize];
        if seen.is_multiple_of(size) {
            *original = position;
        }
        *seen += 1;
        *original
    };
    kinds.codes.iter().zip(0..).map(original_of).collect()
}

/// The length of the shortest run that makes up all of some values, again and again.
#[inline(never)]
fn period(values: &[u64]) -> usize {
    let count = values.len();
    let recurs = |&length: &usize| {
        count.is_multiple_of(length) && values[length..].iter().eq(&values[..count - length])
    };
    (1..=count / 2).find(recurs).unwrap_or(count)
}

/// The k for which far more rows occur k times than k − 1 or k + 1 times.
///
/// However common each kind of row is, independent people give fₖ² ≤ (1 + 1/k)·fₖ₋₁·fₖ₊₁ on average, where fₖ kinds
/// occur k times.
fn common_multiple(kinds: &DistinctKeys) -> Option<usize> {
    let mut occurring = [0_usize; MAX_COPIES];
    let sizes = kinds.sizes.iter().map(|&size| size as usize);
    sizes.filter(|&size| size < MAX_COPIES).for_each(|size| occurring[size] += 1);
    let stands_out = |&times: &usize| {
        let [fewer, own, more] = [times - 1, times, times + 1].map(|times| occurring[times] as f64);
        occurring[times] >= MIN_COPIED && own * own > 6.0 * (fewer + 3.0) * (more + 3.0)
    };
    (2..MAX_COPIES - 1).find(stands_out)
}

#[cfg(test)]
mod tests {
    use crate::error::WarningCode;
    use crate::table::{Columns, Preparation, Requirements, Sample, Step, Table};
    use crate::testing::seeded;
    use rand::RngExt;

    #[test]
    fn a_remembered_search_does_not_answer_for_other_columns_or_rows() {
        let rng = &mut seeded(1);
        let people: Vec<String> =
            (0..100).map(|_| format!("{},{}", rng.random_range(0..2), rng.random::<f64>())).collect();
        let rows = (0..200).map(|row| format!("{},{}\n", people[row % 100], rng.random::<f64>()));
        let whole = Table::parse(&format!("sex,score,noise\n{}", String::from_iter(rows))).unwrap();
        let dropping = Preparation { prepare: vec![Step::Drop(vec!["noise".into()])], ..Default::default() };
        let twice = whole.prepared(&dropping).unwrap();
        let mut once = twice.clone();
        once.leave_out(100..200);
        let options = Columns { group: vec!["sex".into()], prediction: "score".into(), ..Default::default() };
        for (table, has_copies) in
            [(&whole, false), (&twice, true), (&twice, true), (&once, false), (&twice, true)]
        {
            let warnings = Sample::select(table, &options, Requirements::ALL).unwrap().warnings;
            assert_eq!(warnings.iter().any(|warning| warning.code == WarningCode::RepeatedRows), has_copies);
        }
    }
}
