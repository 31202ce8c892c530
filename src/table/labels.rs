//! Labels, and when two spellings are the same label.

use super::ordered_labels::Ranks;
use super::parse_number::{self, DecimalMark};
use crate::stats::Labels;

const MISSING_CODES: [&str; 13] =
    ["na", "n/a", "nan", "null", "?", ".", "#n/a", "<na>", "(null)", "<null>", "[null]", "#null!", "\\n"];
/// These could be real labels, so they mean "missing" only among numbers.
const MISSING_AMONG_NUMBERS: [&str; 10] =
    ["none", "..", "-", "–", "—", "n.a.", "#div/0!", "#value!", "#num!", "#nv"];
/// Spreadsheets write TRUE and FALSE in their user's language.
const TRUE_WORDS: [&str; 10] = ["1", "true", "yes", "t", "y", "wahr", "vrai", "verdadero", "vero", "waar"];
const FALSE_WORDS: [&str; 9] = ["0", "false", "no", "f", "n", "falsch", "faux", "falso", "onwaar"];

/// The bytes that some words start with, in either letter case. One look-up in it rules out most cells.
pub struct Initials([bool; 256]);

impl Initials {
    pub const fn of(words: &[&str]) -> Self {
        let (mut initials, mut at) = ([false; 256], 0);
        while at < words.len() {
            initials[words[at].as_bytes()[0].to_ascii_lowercase() as usize] = true;
            initials[words[at].as_bytes()[0].to_ascii_uppercase() as usize] = true;
            at += 1;
        }
        Self(initials)
    }

    #[inline(always)]
    pub fn start(&self, cell: &str) -> bool {
        cell.bytes().next().is_some_and(|first| self.0[usize::from(first)])
    }
}

pub fn is_missing_code(cell: &str) -> bool {
    static INITIALS: Initials = Initials::of(&MISSING_CODES);
    INITIALS.start(cell) && MISSING_CODES.iter().any(|code| cell.eq_ignore_ascii_case(code))
}

pub fn is_missing_number(cell: &str) -> bool {
    static INITIALS: Initials = Initials::of(&MISSING_AMONG_NUMBERS);
    cell.is_empty()
        || is_missing_code(cell)
        || (INITIALS.start(cell) && MISSING_AMONG_NUMBERS.iter().any(|code| cell.eq_ignore_ascii_case(code)))
}

/// East Asian keyboards type ASCII's characters in full-width forms.
pub fn to_half_width(text: &str) -> String {
    const SHIFT: u32 = '！' as u32 - '!' as u32;
    let narrowed = |letter: char| {
        if ('！'..='～').contains(&letter) { char::from((letter as u32 - SHIFT) as u8) } else { letter }
    };
    text.chars().map(narrowed).collect()
}

/// Text without its letter case, width and spare spaces.
pub fn normalise(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return text.to_ascii_lowercase();
    }
    to_half_width(text).split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// What spellings of one label share: `1.0` and `1`, or `>50K.` and `>50k`.
pub fn label_key(label: &str) -> String {
    let folded = normalise(label);
    // Longer codes would lose digits as numbers, and merge.
    if let Some(reading) = parse_number::read(&folded).filter(|reading| !reading.is_ambiguous()) {
        let value = reading.value(DecimalMark::Point);
        if value.abs() < 1e15 {
            return value.to_string();
        }
    }
    match folded.strip_suffix('.') {
        Some(stem) if !stem.is_empty() => stem.to_owned(),
        _ => folded,
    }
}

/// What a label says if it is a way to write yes or no.
pub fn as_boolean(label: &str) -> Option<bool> {
    let key = label_key(label);
    let is_among = |words: &[&str]| words.contains(&key.as_str());
    (is_among(&TRUE_WORDS) || is_among(&FALSE_WORDS)).then(|| is_among(&TRUE_WORDS))
}

impl Labels {
    /// The code of a label, however it is spelt.
    pub fn find(&self, label: &str) -> Option<usize> {
        let key = label_key(label);
        self.names.iter().position(|name| label_key(name) == key)
    }

    /// The same as `find`, for many labels.
    pub(crate) fn finder(&self) -> impl Fn(&str) -> Option<usize> + use<> {
        let places = Ranks::of(&self.names);
        move |label| Some(places.get(label)? as usize - 1)
    }

    /// The label that says yes, or no, where there is one of each, whatever other labels there are.
    pub fn find_boolean(&self, wanted: bool) -> Option<usize> {
        let saying = |side: bool| self.names.iter().position(|name| as_boolean(name) == Some(side));
        saying(!wanted).and(saying(wanted))
    }

    /// Like `find`, but among labels that say yes and no, `true` also finds `1` or `Yes`.
    pub fn find_class(&self, label: &str) -> Option<usize> {
        self.find(label).or_else(|| {
            let wanted = as_boolean(label)?;
            let Some(booleans) = self.booleans() else { return self.find_boolean(wanted) };
            booleans.iter().position(|&as_boolean| as_boolean == wanted)
        })
    }

    /// What each label says, if they all say yes or no. Beside 1 alone, −1 is a no.
    pub fn booleans(&self) -> Option<Vec<bool>> {
        let signs = self.names.iter().all(|name| matches!(label_key(name).as_str(), "1" | "-1"));
        self.names.iter().map(|name| as_boolean(name).or(signs.then_some(false))).collect()
    }

    /// Makes one label of `Yes`, `Y` and `1`, where the column holds only yes and no.
    pub fn merge_synonyms(&mut self) {
        if let Some(booleans) = self.booleans() {
            let first_alike =
                |code: usize| booleans.iter().position(|&other| other == booleans[code]).unwrap_or(code);
            self.recode(&(0..booleans.len()).collect::<Vec<_>>(), first_alike);
            self.drop_unused();
        }
    }

    /// Of two labels, gives code 1 to the one that sorts last.
    pub fn sort_pair(&mut self) {
        if let [first, second] = self.names.as_slice() {
            let first = label_key(first);
            let second = label_key(second);
            let reversed = match (first.parse::<f64>(), second.parse::<f64>()) {
                (Ok(first), Ok(second)) => first > second,
                _ => first > second,
            };
            if reversed {
                self.recode(&[1, 0], |code| 1 - code);
            }
        }
    }
}
