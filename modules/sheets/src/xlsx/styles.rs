//! Which of a workbook's cell styles show a number as a date or a duration. Nothing else marks one (ECMA-376, 18.8).

use crate::Result;
use crate::archive::Archive;
use crate::xml::{Piece, attribute, number};
use calamine::ExcelDateTimeType::{self, DateTime, TimeDelta};
use std::collections::BTreeMap;

/// For each style, `None` if its numbers are plain.
pub fn read(archive: &mut Archive, path: &str) -> Result<Vec<Option<ExcelDateTimeType>>> {
    let mut custom = BTreeMap::new();
    let mut ids = Vec::new();
    // Other lists have the same tags, for styles that no cell names.
    let (mut in_formats, mut in_styles) = (false, false);
    archive.scan(path, &mut |piece: Piece| match piece {
        Piece::Open("numFmts", _) | Piece::Close("numFmts") => in_formats = !in_formats,
        Piece::Open("cellXfs", _) | Piece::Close("cellXfs") => in_styles = !in_styles,
        Piece::Open("numFmt", tag) if in_formats => {
            custom.extend(number(tag, "numFmtId").zip(attribute(tag, "formatCode").as_deref().map(of_code)));
        }
        Piece::Open("xf", tag) if in_styles => ids.push(number(tag, "numFmtId").unwrap_or(0)),
        _ => (),
    })?;
    Ok(ids.into_iter().map(|id| custom.get(&id).copied().unwrap_or_else(|| built_in(id))).collect())
}

fn built_in(id: u32) -> Option<ExcelDateTimeType> {
    match id {
        14..=22 | 27..=36 | 45 | 47 | 50..=58 => Some(DateTime),
        46 => Some(TimeDelta),
        _ => None,
    }
}

/// By the first section of a code such as `[Red]d "of" mmm;@`, without its literal text, colours and conditions.
fn of_code(code: &str) -> Option<ExcelDateTimeType> {
    let mut letters = code.chars().map(|letter| letter.to_ascii_lowercase());
    let mut signs = String::new();
    while let Some(letter) = letters.next() {
        match letter {
            ';' => break,
            '\\' | '_' | '*' => _ = letters.next(),
            '"' => _ = letters.find(|&next| next == '"'),
            '[' => {
                let inside: String = letters.by_ref().take_while(|&next| next != ']').collect();
                if !inside.is_empty()
                    && ['h', 'm', 's'].iter().any(|&unit| inside.trim_matches(unit).is_empty())
                {
                    return Some(TimeDelta);
                }
            }
            _ => signs.push(letter),
        }
    }
    let signs = ["general", "e+", "e-"].iter().fold(signs, |signs, of_numbers| signs.replace(of_numbers, ""));
    // Besides the usual parts: the eras and weekdays of Asian calendars, and the half of the day.
    let has_part = signs.contains(['y', 'm', 'd', 'h', 's', 'b', 'e', 'g']);
    (has_part || signs.contains("aaa") || signs.contains("a/p")).then_some(DateTime)
}
