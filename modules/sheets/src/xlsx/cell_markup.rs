//! What a cell's tag says, and a shortcut for the cells that hold only a value. Those are nearly all of a large
//! workbook, and an XML parser takes several times as long over them.

use crate::grid::Place;

/// How a cell's value is written.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    /// Not said, which nearly always means a number.
    #[default]
    Unstated,
    Number,
    SharedText,
    InlineText,
    FormulaText,
    Truth,
    Date,
    Error,
}

#[derive(Clone, Copy, Default)]
pub struct CellTag {
    /// Without one, it follows the cell before.
    pub place: Option<Place>,
    pub style: usize,
    pub kind: Kind,
}

impl CellTag {
    /// Takes the attribute `r`, `s` or `t`. `None` for another, or for a value that makes no sense.
    pub fn set(&mut self, name: u8, value: &[u8]) -> Option<()> {
        match name {
            b'r' => self.place = Some(place(value)?),
            b's' => self.style = whole(value).unwrap_or(0) as usize,
            b't' => {
                self.kind = match value {
                    b"s" => Kind::SharedText,
                    b"n" => Kind::Number,
                    b"inlineStr" | b"is" => Kind::InlineText,
                    b"str" => Kind::FormulaText,
                    b"b" => Kind::Truth,
                    b"d" => Kind::Date,
                    b"e" => Kind::Error,
                    _ => return None,
                }
            }
            _ => return None,
        }
        Some(())
    }
}

pub fn whole(digits: &[u8]) -> Option<u32> {
    let add = |sum: u32, &digit: &u8| digit.is_ascii_digit().then(|| 10 * sum + u32::from(digit - b'0'));
    if (1..=9).contains(&digits.len()) { digits.iter().try_fold(0, add) } else { None }
}

/// From an address such as `B7`.
pub fn place(address: &[u8]) -> Option<Place> {
    let (letters, digits) =
        address.split_at(address.iter().take(5).position(|byte| !byte.is_ascii_alphabetic())?);
    let column = letters.iter().fold(0_u32, |column, letter| 26 * column + u32::from(letter & 31));
    Some((whole(digits)?.checked_sub(1)?, column.checked_sub(1)?))
}

/// The cell that some XML starts with, its value, and what follows it. `None` unless it is whole, and as plain as
/// `<c r="B7" t="s"><v>12</v></c>`.
pub fn plain_cell(xml: &[u8]) -> Option<(CellTag, &str, &[u8])> {
    let mut tag = CellTag::default();
    let mut rest = xml.strip_prefix(b"<c")?;
    while let [b' ', name, b'=', b'"', after @ ..] = rest {
        let (value, after) = until(b'"', after)?;
        tag.set(*name, value)?;
        rest = &after[1..];
    }
    if let Some(rest) = rest.strip_prefix(b"/>") {
        return Some((tag, "", rest));
    }
    let (value, rest) = if tag.kind == Kind::InlineText {
        let (value, rest) = until(b'<', rest.strip_prefix(b"><is><t>")?)?;
        (value, rest.strip_prefix(b"</t></is></c>")?)
    } else {
        let (value, rest) = until(b'<', rest.strip_prefix(b"><v>")?)?;
        (value, rest.strip_prefix(b"</v></c>")?)
    };
    Some((tag, str::from_utf8(value).ok()?, rest))
}

/// Splits before a byte, unless something that XML would rewrite comes first.
fn until(end: u8, bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let at = bytes.iter().position(|&byte| byte == end || byte == b'&' || byte == b'\r')?;
    (bytes[at] == end).then(|| bytes.split_at(at))
}
