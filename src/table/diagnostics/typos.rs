//! Typos: a few mistyped cells, such as 11 among ones and zeros, which would change what their whole column is read as.

use crate::error::{Warning, WarningCode};
use crate::table::Coding;
use crate::table::column::Column;
use crate::table::labels::{as_boolean, label_key};
use crate::wording::{counted, lines, quoted_list};

/// A column with more spellings than this is not categorical, so it is not searched for typos.
const MAX_SPELLINGS: usize = 40;
/// A typo is alone, or one in this many rows.
const RARITY: usize = 100;
/// The label that a typo was meant to be has at least this many times its rows.
const MAJORITY: usize = 3;
/// A stray among this many probabilities is at least this far from a half.
const MIN_SCORES: usize = 8;
const FAR: f64 = 1.5;

pub struct Typos {
    /// In order.
    pub rows: Vec<u32>,
    /// What the other cells hold.
    usual: String,
}

/// A label, and the rows that have it.
struct LabelRows<'a> {
    key: String,
    spelling: &'a str,
    rows: Vec<u32>,
}

impl Typos {
    pub fn among(column: &Column, rows: &[u32]) -> Option<Self> {
        if column.forced.is_some() || column.is_id || column.coding != Coding::Plain {
            return None;
        }
        let max = (rows.len() / RARITY).max(1);
        if let Some(strays) = Self::among_probabilities(column, rows, max) {
            return Some(strays);
        }
        let kinds = distinct_values(column, rows)?;
        let is_class = |kind: &&LabelRows| kind.rows.len() > max || says_yes_or_no(kind, &kinds);
        let (usual, rare): (Vec<&LabelRows>, Vec<&LabelRows>) = kinds.iter().partition(is_class);
        let is_binary = !is_tail_of_counts(&rare)
            && usual.iter().all(|kind| says_yes_or_no(kind, &kinds))
            && [true, false]
                .iter()
                .all(|&side| usual.iter().any(|kind| (as_boolean(&kind.key) == Some(true)) == side));
        let is_typo = |kind: &&LabelRows| {
            let mut commoner = usual.iter().filter(|other| other.rows.len() >= MAJORITY * kind.rows.len());
            // A model may be sure of nearly everyone.
            let is_probability = kind.key.parse().is_ok_and(|value: f64| (0.0..1.0).contains(&value));
            commoner.any(|other| (is_binary && !is_probability) || is_typo_of(&kind.key, &other.key))
        };
        // A long tail of rare values belongs to counts or scores.
        let rare_rows: usize = rare.iter().map(|kind| kind.rows.len()).sum();
        let mut typos: Vec<u32> =
            rare.into_iter().filter(is_typo).flat_map(|kind| kind.rows.clone()).collect();
        typos.sort_unstable();
        let usual = quoted_list(&Vec::from_iter(usual.iter().map(|kind| kind.spelling)));
        (!typos.is_empty() && rare_rows <= (rows.len() / 10).max(1).min(3 * max))
            .then_some(Self { rows: typos, usual })
    }

    /// A few scores such as 73, among many from 0 to 1. The tail of an amount has no such gap above 1.
    #[inline(never)]
    fn among_probabilities(column: &Column, rows: &[u32], max: usize) -> Option<Self> {
        let number = |row: &u32| column.number(*row as usize);
        let outside = rows.iter().copied().filter(|row| number(row) < 0.0 || number(row) > 1.0);
        let strays: Vec<u32> = outside.take(max + 1).collect();
        let are_few =
            (1..=max).contains(&strays.len()) && strays.iter().all(|row| (number(row) - 0.5).abs() >= FAR);
        let fractions = || rows.iter().filter(|row| number(row).fract() > 0.0).count();
        (are_few && rows.len() >= MIN_SCORES && 2 * fractions() > rows.len())
            .then(|| Self { rows: strays, usual: "scores from 0 to 1".to_owned() })
    }

    pub fn warning(&self, column: &Column) -> Warning {
        let more: Vec<u32> = self.rows[1..].iter().map(|&row| column.line(row as usize)).collect();
        let others = match more.len() {
            0 => String::new(),
            count => format!(
                " So {} {} ({}).",
                if count == 1 { "is" } else { "are" },
                counted(count, "other cell"),
                lines(&more)
            ),
        };
        let remark = format!(
            "which is out of place among {}.{others} A typo changes how the whole column is read: correct it, or \
             set the column's type if the value is right.",
            self.usual
        );
        column.cell_notice(WarningCode::StrayValue, self.rows[0] as usize, &remark)
    }
}

#[inline(never)]
fn distinct_values<'a>(column: &Column<'a>, rows: &[u32]) -> Option<Vec<LabelRows<'a>>> {
    let mut kinds: Vec<LabelRows> = Vec::new();
    let (mut by_spelling, mut spellings) = (column.by_spelling(), 0);
    for &row in rows {
        let at: usize = by_spelling.get_or_insert_with(row as usize, |spelling| {
            spellings += 1;
            let key = label_key(spelling);
            kinds.iter().position(|kind| kind.key == key).unwrap_or_else(|| {
                kinds.push(LabelRows { key, spelling, rows: Vec::new() });
                kinds.len() - 1
            })
        });
        kinds[at].rows.push(row);
        if spellings > MAX_SPELLINGS {
            return None;
        }
    }
    Some(kinds)
}

/// Mostly ones and zeros, with some twos and fewer threes, are counts of something rare.
fn is_tail_of_counts(rare: &[&LabelRows]) -> bool {
    let rows_of = |key: &str| rare.iter().find(|kind| kind.key == key).map_or(0, |kind| kind.rows.len());
    let twos = rows_of("2");
    rows_of("3") > 0 && twos > 1 && rare.iter().all(|kind| kind.rows.len() <= twos)
}

/// Where there is no 0, −1 is a no.
fn says_yes_or_no(kind: &LabelRows, kinds: &[LabelRows]) -> bool {
    as_boolean(&kind.key).is_some() || (kind.key == "-1" && kinds.iter().all(|other| other.key != "0"))
}

/// One letter wrong, missing, added or swapped, in a word long enough that this is unlikely to be another word.
fn is_typo_of(rare: &str, usual: &str) -> bool {
    let is_word = |text: &str| text.chars().all(char::is_alphabetic);
    usual.chars().count() > 3 && is_word(rare) && is_word(usual) && strsim::osa_distance(rare, usual) == 1
}
