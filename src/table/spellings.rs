//! The distinct spellings in a column. Most columns have far fewer of them than rows, so a column is read once for
//! each spelling, and a row then costs one look-up.

use super::changed_cells::Source;
use super::typed_column::spelt;
use super::{Table, TypedColumn};
use std::collections::HashMap;
use std::ops::Range;

/// A column is not coded if its spellings have fewer rows than this on average.
const MIN_ROWS_PER_SPELLING: usize = 4;
/// Nor if fewer than one in so many of its opening rows repeat a spelling.
const MAX_ROWS_PER_REPEAT: usize = 32;
const OPENING_ROWS: usize = 2048;
/// Rows are coded this many in a call, since a browser optimises WebAssembly only between calls.
const BLOCK: usize = 256;
/// Longer searches come only from cells that were made to collide.
const MAX_PROBES: usize = 100;
const VACANT: u16 = u16::MAX;

/// A column with a code for each spelling. It is empty if there are too many spellings for that to pay.
#[derive(Default)]
pub struct Spellings {
    /// For every row under the header.
    codes: Vec<u16>,
    texts: Vec<String>,
}

impl Spellings {
    fn of<'a>(rows: usize, cell: impl Fn(usize) -> &'a str) -> Self {
        Self::of_bytes(rows, |row| cell(row).as_bytes(), |bytes| String::from_utf8_lossy(bytes).into_owned())
    }

    /// Only the distinct numbers are written out.
    fn of_numbers(numbers: &[f64]) -> Self {
        let text_of = |bytes: &[u8]| spelt(bytemuck::pod_read_unaligned(bytes));
        Self::of_bytes(numbers.len(), |row| bytemuck::bytes_of(&numbers[row]), text_of)
    }

    #[inline(never)]
    fn of_bytes<'a>(rows: usize, cell: impl Fn(usize) -> &'a [u8], text_of: fn(&[u8]) -> String) -> Self {
        let max = (rows / MIN_ROWS_PER_SPELLING).min(usize::from(VACANT) - BLOCK);
        let slots = vec![VACANT; (2 * (max + BLOCK.min(rows))).next_power_of_two()];
        let mut coder = Coder { slots, known: Vec::new(), codes: Vec::with_capacity(rows) };
        for start in (0..rows).step_by(BLOCK) {
            let end = rows.min(start + BLOCK);
            let is_coded = coder.add(start..end, &cell).is_some();
            let hardly_repeats = end == OPENING_ROWS && (end - coder.known.len()) * MAX_ROWS_PER_REPEAT < end;
            if !is_coded || coder.known.len() > max || hardly_repeats {
                return Self::default();
            }
        }
        Self { codes: coder.codes, texts: coder.known.into_iter().map(|(_, bytes)| text_of(bytes)).collect() }
    }

    /// Each row's code, if the column is coded.
    pub fn codes(&self) -> Option<&[u16]> {
        (!self.codes.is_empty()).then_some(&self.codes)
    }

    /// False only if no row is spelt so.
    #[inline(never)]
    pub fn may_have(&self, is_wanted: fn(&str) -> bool) -> bool {
        self.codes.is_empty() || self.texts.iter().any(|text| is_wanted(text))
    }
}

/// A hash table of spellings, with linear probing. It is several times as quick as `HashMap` on short text.
struct Coder<'a> {
    slots: Vec<u16>,
    known: Vec<(Ends, &'a [u8])>,
    codes: Vec<u16>,
}

impl<'a> Coder<'a> {
    #[inline(never)]
    fn add(&mut self, rows: Range<usize>, cell: &impl Fn(usize) -> &'a [u8]) -> Option<()> {
        for row in rows {
            let code = self.code(cell(row))?;
            self.codes.push(code);
        }
        Some(())
    }

    #[inline(always)]
    fn code(&mut self, text: &'a [u8]) -> Option<u16> {
        let ends = Ends::of(text);
        let middle = |text: &'a [u8]| text.get(8..text.len().saturating_sub(8)).unwrap_or_default();
        let stir = |hash: u64, word: u64| (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let of_ends = stir(stir(text.len() as u64, ends.0), ends.1);
        let hash = middle(text).chunks(8).fold(of_ends, |hash, chunk| stir(hash, Ends::of(chunk).0));
        let home = (hash >> (64 - self.slots.len().ilog2())) as usize;
        for slot in home..home + MAX_PROBES {
            let slot = slot & (self.slots.len() - 1);
            let code = self.slots[slot];
            let Some(&(other_ends, other)) = self.known.get(usize::from(code)) else {
                self.slots[slot] = self.known.len() as u16;
                self.known.push((ends, text));
                return Some(self.slots[slot]);
            };
            if other_ends == ends
                && other.len() == text.len()
                && (text.len() <= 16 || middle(other) == middle(text))
            {
                return Some(code);
            }
        }
        None
    }
}

/// A text's first eight bytes and its last eight. With its length, they tell apart all texts of up to 16 bytes.
#[derive(Clone, Copy, PartialEq)]
struct Ends(u64, u64);

impl Ends {
    #[inline(always)]
    fn of(bytes: &[u8]) -> Self {
        if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
            return Self(u64::from_le_bytes(first), u64::from_le_bytes(last));
        }
        if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
            return Self(u64::from(u32::from_le_bytes(first)) << 32 | u64::from(u32::from_le_bytes(last)), 0);
        }
        let byte = |at: usize| bytes.get(at).map_or(0, |&byte| u64::from(byte));
        Self(byte(0) << 16 | byte(1) << 8 | byte(2), 0)
    }
}

/// A value for each of a column's spellings, kept from the first row that is asked for.
pub struct BySpelling<'a, T> {
    table: &'a Table,
    column: usize,
    codes: &'a [u16],
    texts: &'a [String],
    /// Stands in for the codes of a column that has none. Without it, such a column keeps nothing.
    by_text: Option<HashMap<&'a str, usize>>,
    values: Vec<Option<T>>,
}

impl<'a, T: Copy> BySpelling<'a, T> {
    /// For a value that is quicker to compute again than to look up by its text.
    pub fn if_coded(self) -> Self {
        Self { by_text: None, ..self }
    }

    /// The place of the value for a row's spelling.
    #[inline(always)]
    pub fn entry(&mut self, row: usize) -> &mut Option<T> {
        let code = self.codes.get(row).map_or_else(|| self.code_by_text(row), |&code| code.into());
        &mut self.values[code]
    }

    #[inline(always)]
    pub fn get_or_insert_with(&mut self, row: usize, value_of: impl FnOnce(&'a str) -> T) -> T {
        match self.codes.get(row).and_then(|&code| self.values[usize::from(code)]) {
            Some(value) => value,
            None => self.look_up(row, value_of),
        }
    }

    #[inline(never)]
    fn look_up(&mut self, row: usize, value_of: impl FnOnce(&'a str) -> T) -> T {
        let (table, column, texts) = (self.table, self.column, self.texts);
        let cell =
            self.codes.get(row).map_or_else(|| table.cell(row, column), |&code| &texts[usize::from(code)]);
        *self.entry(row).get_or_insert_with(|| value_of(cell))
    }

    #[inline(never)]
    fn code_by_text(&mut self, row: usize) -> usize {
        let code = match &mut self.by_text {
            Some(known) => *known.entry(self.table.cell(row, self.column)).or_insert(self.values.len()),
            None => {
                self.values.clear();
                0
            }
        };
        if code == self.values.len() {
            self.values.push(None);
        }
        code
    }
}

impl Table {
    /// They are found when first asked for, and shared by every copy of the table.
    pub(super) fn spellings(&self, column: usize) -> &Spellings {
        match &self.sources[column] {
            Source::File(at) => self.spellings_in_file(*at),
            Source::Changed(cells) => {
                cells.spellings.get_or_init(|| Spellings::of(self.row_count(), |row| cells.get(row)))
            }
        }
    }

    /// Of the column at a position in the file, whatever steps have done to it.
    pub(super) fn spellings_in_file(&self, position: usize) -> &Spellings {
        let (records, rows) = (&*self.records, &self.layout.rows[..]);
        let numbers = records.typed(position).and_then(TypedColumn::usable_numbers);
        self.file_spellings[position].get_or_init(|| match numbers {
            Some(numbers) => Spellings::of_numbers(numbers),
            None => Spellings::of(rows.len(), |row| records.cell(rows[row] as usize, position)),
        })
    }

    pub(super) fn by_spelling<T: Copy>(&self, column: usize) -> BySpelling<'_, T> {
        let Spellings { codes, texts } = self.spellings(column);
        BySpelling {
            table: self,
            column,
            codes,
            texts,
            by_text: Some(HashMap::new()),
            values: vec![None; texts.len()],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use rand::RngExt;

    #[test]
    fn rows_share_a_code_just_when_they_share_a_spelling() {
        // At each length, texts that differ in one byte alone.
        let changed =
            |length: usize, at: usize| format!("{}\0{}", "a".repeat(at), "a".repeat(length - at - 1));
        let texts: Vec<String> = (0..40)
            .flat_map(|length| (0..length).map(move |at| changed(length, at)).chain(["a".repeat(length)]))
            .collect();
        let rng = &mut seeded(1);
        let cells: Vec<&str> = (0..20_000).map(|_| &*texts[rng.random_range(0..texts.len())]).collect();
        let spellings = Spellings::of(cells.len(), |row| cells[row]);
        assert_eq!(spellings.texts.len(), texts.len());
        let decoded = spellings.codes().unwrap().iter().map(|&code| &*spellings.texts[usize::from(code)]);
        assert!(decoded.eq(cells));
    }

    #[test]
    fn a_typed_columns_spellings_are_its_cells() {
        let numbers = [0.0, -0.0, 1.0, 0.125, f64::NAN, 1e20].repeat(100);
        let labels = TypedColumn::text([0, 1, 9].repeat(200), &["a".into(), " b".into()]);
        let columns = vec![("x".into(), TypedColumn::numbers(numbers)), ("label".into(), labels)];
        let table = Table::from_columns(columns).unwrap();
        for (column, count) in [(0, 5), (1, 3)] {
            assert_eq!(table.spellings(column).texts.len(), count);
            let mut cells = table.by_spelling(column);
            assert!(
                (0..600).all(|row| cells.get_or_insert_with(row, |cell| cell) == table.cell(row, column))
            );
        }
    }

    #[test]
    fn a_spelling_is_read_once_whether_or_not_its_column_is_coded() {
        let rows: String = (0..1000).map(|row| format!("{},{}\n", row % 7, row % 600)).collect();
        let table = Table::parse(&format!("few,many\n{rows}")).unwrap();
        for (column, count, is_coded) in [(0, 7, true), (1, 600, false)] {
            assert_eq!(table.spellings(column).codes().is_some(), is_coded);
            let (mut numbers, mut reads) = (table.by_spelling(column), 0);
            for row in 0..1000 {
                let number: usize = numbers.get_or_insert_with(row, |cell| {
                    reads += 1;
                    cell.parse().unwrap()
                });
                assert_eq!(number, row % count);
            }
            assert_eq!(reads, count);
        }
    }
}
