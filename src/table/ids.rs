//! Ids, which are exact text even where they look like numbers: 007 is not 7, and 1.10 is not 1.1.

use super::column::Column;
use super::labels::is_missing_number;
use super::read::NonDataRow;
use super::{Table, name_hints};
use std::collections::HashSet;

/// A float holds no more digits exactly.
const EXACT_DIGITS: usize = 15;

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// What an id is compared by. Beside a missing value, pandas writes 7 as 7.0.
pub fn id_key(cell: &str) -> &str {
    cell.strip_suffix(".0").filter(|whole| is_digits(whole)).unwrap_or(cell)
}

/// Spellings that a number would lose. They are noted as a column is read, since another pass over its cells is slow.
#[derive(Default)]
pub struct IdSigns {
    is_padded: bool,
    has_tenth_section: bool,
}

impl IdSigns {
    /// Among the first `rows` rows. A filter does not hide how a column is spelt.
    #[inline(never)]
    pub fn in_left_out_rows(table: &Table, column: usize, rows: usize) -> Self {
        let mut signs = Self::default();
        if table.typed_numbers(column).is_none() {
            let left_out = (0..rows).filter(|&row| table.non_data_rows[row] == Some(NonDataRow::LeftOut));
            left_out.for_each(|row| signs.note(table.cell(row, column)));
        }
        signs
    }

    pub fn note(&mut self, cell: &str) {
        self.is_padded |= cell.len() > 1 && cell.starts_with('0') && is_digits(cell);
        self.has_tenth_section |= cell.ends_with(".10");
    }
}

impl Column<'_> {
    /// Whether its name or its spelling shows that it holds ids.
    pub(super) fn looks_like_ids(&self) -> bool {
        let cells = || self.unfiltered_cells().filter(|cell| !is_missing_number(cell));
        let name = self.name();
        if name_hints::is_id_of(name, name_hints::ID) && (!self.mostly_numbers() || self.all_whole()) {
            return true;
        }
        if name_hints::names_amount(name) {
            return false;
        }
        // Typed numbers have no spelling of their own.
        if self.table().typed_numbers(self.index()).is_some() {
            return false;
        }
        if self.id_signs.is_padded {
            let spellings: HashSet<&str> = cells().collect();
            let unpadded: HashSet<&str> = spellings.iter().map(|cell| cell.trim_start_matches('0')).collect();
            // Two values in three spellings are more likely a yes and a no from two files.
            let zeros_matter = (3..spellings.len()).contains(&unpadded.len());
            let is_named = name_hints::is_id_of(name, name_hints::PLACE) || name_hints::names_people(name);
            return is_named || zeros_matter;
        }
        let Some(first) = cells().next() else { return false };
        let is_long =
            |cell: &str| is_digits(cell) && cell.len() > EXACT_DIGITS && cell.len().abs_diff(first.len()) < 2;
        cells().all(is_long) || (self.id_signs.has_tenth_section && are_sections(cells()))
    }
}

/// Whether numbers such as 1.9, 1.10 and 1.11 count on after their point, as no decimals do.
#[inline(never)]
fn are_sections<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let parts = |cell: &'a str| {
        let (chapter, section) = cell.split_once('.').filter(|(_, section)| !section.starts_with('0'))?;
        Some((chapter, section.parse::<u32>().ok()?))
    };
    cells.map(parts).collect::<Option<HashSet<_>>>().is_some_and(|all| {
        all.iter().all(|&(chapter, section)| section < 10 || all.contains(&(chapter, section - 1)))
    })
}
