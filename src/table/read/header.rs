//! Separates the header from any preamble rows above it. A record is skipped only if it is shaped unlike the data,
//! and a later one reads as names: so no data row, however odd, can displace a header.

use super::records::Records;
use crate::table::labels::{as_boolean, is_missing_number, normalise};
use crate::table::parse_number;
use std::collections::HashSet;

/// How much of the start is examined.
pub const SAMPLE_RECORDS: usize = 200;
const MAX_PREAMBLE_ROWS: usize = 30;
const ID_NAMES: [&str; 6] = ["id", "index", "row", "no", "nr", "#"];

/// The most common value, the greatest on a tie, and how often it occurs.
pub fn mode(values: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut values: Vec<usize> = values.collect();
    values.sort_unstable();
    let longest = values.chunk_by(|a, b| a == b).max_by_key(|same| same.len());
    longest.map_or((0, 0), |same| (same[0], same.len()))
}

/// `None` if no record has two cells.
pub fn header_record(records: &Records) -> Option<usize> {
    let end = records.len().min(SAMPLE_RECORDS);
    // pandas gives its index no name, so the header of a single column has only one filled cell.
    let is_above_index = |record: usize| {
        records.extent(record) == 2
            && records.cell(record, 0).is_empty()
            && record + 1 < end
            && records.extent(record + 1) == 2
            && records.cell(record + 1, 0).parse::<u64>().is_ok()
    };
    let filled = |record: usize| {
        records.cells(record).filter(|cell| !cell.is_empty()).count() + usize::from(is_above_index(record))
    };
    let usual =
        |measure: &dyn Fn(usize) -> usize| mode((0..end).filter(|&record| filled(record) > 1).map(measure)).0;
    let min_filled = (usual(&filled) / 2).max(2);
    let first = (0..end).find(|&record| filled(record) >= min_filled)?;
    let spacing = |record: usize| usize::from(records.style(record).is_spaced);
    let gap_after =
        |record: usize| usize::from(record + 1 < end && records.line(record + 1) > records.line(record) + 1);
    let extents = [usual(&|record| records.extent(record)), usual(&|record| records.width(record))];
    let typical_spacing = usual(&spacing);
    let typical_gap = usual(&gap_after);
    let is_in_shape = |&record: &usize| {
        extents.contains(&records.extent(record))
            && filled(record) >= min_filled
            && spacing(record) <= typical_spacing
            && gap_after(record) <= typical_gap
    };
    let in_shape = (first..end.min(first + MAX_PREAMBLE_ROWS)).find(is_in_shape).unwrap_or(first);
    let is_header = |&record: &usize| filled(record) >= min_filled && reads_as_names(records, record, end);
    Some((first + 1..=in_shape).rfind(is_header).unwrap_or(first))
}

/// Whether a record is all words that do not recur below, above some column of numbers or of few labels.
fn reads_as_names(records: &Records, record: usize, end: usize) -> bool {
    // Stacked files repeat their header.
    let rows: Vec<usize> =
        (record + 1..end).filter(|&row| !records.cells(row).eq(records.cells(record))).collect();
    let mut has_evidence = false;
    for (column, cell) in records.cells(record).enumerate().filter(|(_, cell)| !cell.is_empty()) {
        let below: Vec<&str> =
            rows.iter().map(|&row| records.cell(row, column)).filter(|cell| !cell.is_empty()).collect();
        let labels: HashSet<String> = below.iter().map(|cell| normalise(cell)).collect();
        // A single letter, such as y or n, may be a name.
        let is_value = is_missing_number(cell)
            || parse_number::read(cell).is_some()
            || (cell.len() > 1 && as_boolean(cell).is_some());
        if is_value || labels.contains(&normalise(cell)) {
            return false;
        }
        let numbers = below.iter().filter(|cell| parse_number::read(cell).is_some()).count();
        has_evidence |= 2 * numbers > below.len() || (!below.is_empty() && 2 * labels.len() <= below.len());
    }
    has_evidence
}

/// R's `write.table` starts each row with a unique name, quoted or a number, and gives it no cell in the header.
pub fn starts_with_row_names(records: &Records, header: usize, names: usize, rows: &[u32]) -> bool {
    let sample = || rows.iter().take(SAMPLE_RECORDS).map(|&row| row as usize);
    let width = names + 1;
    let first_cells: HashSet<&str> = sample().map(|row| records.cell(row, 0)).collect();
    let are_quoted = sample().chain([header]).all(|row| records.style(row).starts_quoted);
    let are_numbered = first_cells.iter().all(|cell| cell.parse::<u32>().is_ok())
        && !ID_NAMES.contains(&normalise(records.cell(header, 0)).as_str());
    sample().all(|row| records.width(row) == width)
        && sample().any(|row| records.extent(row) == width)
        && first_cells.len() == sample().count()
        && (are_quoted || are_numbered)
}
