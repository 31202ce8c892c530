//! A cell's text, whether it stands in the cell or in the workbook's list of shared strings.

use crate::Result;
use crate::archive::Archive;
use crate::cell_text::write_text;
use crate::xml::Piece;
use std::borrow::Cow;

/// Gathers a text from its runs, without the guides to their pronunciation.
#[derive(Default)]
pub struct Runs {
    pub text: String,
    in_text: bool,
    in_guide: bool,
}

impl Runs {
    pub fn add(&mut self, piece: Piece) {
        match piece {
            Piece::Open("t", _) | Piece::Close("t") => self.in_text = !self.in_text,
            Piece::Open("rPh", _) | Piece::Close("rPh") => self.in_guide = !self.in_guide,
            Piece::Text(text) if self.in_text && !self.in_guide => self.text.push_str(text),
            _ => (),
        }
    }
}

/// Each as a field of CSV.
pub fn read_shared(archive: &mut Archive, path: &str) -> Result<Vec<String>> {
    let mut fields = Vec::new();
    let mut runs = Runs::default();
    archive.scan(path, &mut |piece: Piece| match piece {
        Piece::Close("si") => {
            let mut field = String::new();
            write_text(&mut field, &unescaped(&runs.text));
            fields.push(field);
            runs.text.clear();
        }
        piece => runs.add(piece),
    })?;
    Ok(fields)
}

/// Excel writes a character that XML cannot hold by its UTF-16 code, as in `_x000D_`.
pub fn unescaped(text: &str) -> Cow<'_, str> {
    if !text.contains('_') {
        return text.into();
    }
    let mut units = Vec::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("_x") {
        let digits =
            after.get(..5).and_then(|code| code.strip_suffix('_')).filter(|code| !code.starts_with('+'));
        let unit = digits.and_then(|digits| u16::from_str_radix(digits, 16).ok());
        units.extend(before.encode_utf16());
        units.extend(unit.map_or_else(|| "_x".encode_utf16().collect(), |unit| vec![unit]));
        rest = if unit.is_some() { &after[5..] } else { after };
    }
    units.extend(rest.encode_utf16());
    String::from_utf16_lossy(&units).into()
}
