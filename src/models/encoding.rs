//! Feature encoding: standardised numbers and one-hot labels, fitted on the training rows only.

use super::{FeatureInfo, FeatureMatrix};
use crate::error::{Result, Warning, WarningCode};
use crate::limits;
use crate::stats::{Labels, Scale, Values, Variable, extent, sort_indexed};
use crate::table::{Coding, Feature, MISSING, identifier_warning};
use crate::wording::{counted, listed, quoted};
use std::cmp::Reverse;

/// The cost of a fit is cubic in the number of encoded columns.
const MAX_COLUMNS: usize = 600;
/// Labels of one feature that get a column.
const MAX_LEVELS: usize = 100;
/// With fewer rows, all values may differ by chance.
const MIN_ROWS_FOR_ID_CHECK: usize = 20;
/// Standard deviations. A held-out outlier must not overflow a score.
const MAX_Z_SCORE: f64 = 1e6;

enum Encoder {
    Scaled(Scale),
    /// For each label, and last for a missing one, its column within the block.
    OneHot(Vec<Option<u16>>),
}

impl Encoder {
    fn of(variable: &Variable, training: &[u32]) -> Self {
        match &variable.values {
            Values::Numbers(numbers) => {
                let known = known_numbers(numbers, training);
                Self::Scaled(if known.is_empty() { Scale::IDENTITY } else { Scale::of(&known) })
            }
            Values::Labels(labels) => Self::OneHot(level_columns(labels, training)),
        }
    }

    fn width(&self) -> usize {
        match self {
            Self::Scaled(_) => 1,
            Self::OneHot(columns) => columns.iter().flatten().count(),
        }
    }
}

struct Block {
    feature: usize,
    first_column: u16,
    encoder: Encoder,
}

pub struct Encoding {
    blocks: Vec<Block>,
    width: usize,
}

fn level(labels: &Labels, row: u32) -> usize {
    (labels.codes[row as usize] as usize).min(labels.names.len())
}

/// Another table may have further labels, after those of the training table.
fn column_of(columns: &[Option<u16>], code: u32) -> Option<u16> {
    let (missing, known) = columns.split_last()?;
    if code == MISSING { *missing } else { *known.get(code as usize)? }
}

impl Encoding {
    pub fn fit(features: &[Feature], training: &[u32], warnings: &mut Vec<Warning>) -> Result<Self> {
        let mut encoding = Self { blocks: Vec::new(), width: 0 };
        let mut identifiers = Vec::new();
        let mut missing = Vec::new();
        let mut unseen = Vec::new();
        let mut widths = Vec::new();
        for (feature, Feature { variable, sensitive, coding }) in features.iter().enumerate() {
            // A row for each day is no serial number.
            if !sensitive
                && (variable.labels().is_some() || *coding == Coding::Plain)
                && is_identifier(variable, training)
            {
                identifiers.push(variable.name.as_str());
                continue;
            }
            let encoder = Encoder::of(variable, training);
            let (absent, unknown) = match (&variable.values, &encoder) {
                (Values::Labels(labels), Encoder::OneHot(columns)) => {
                    let rows = 0..labels.codes.len() as u32;
                    let unknown = rows.filter(|&row| columns[level(labels, row)].is_none()).count();
                    (labels.codes.iter().filter(|&&label| label == MISSING).count(), unknown)
                }
                _ => (variable.iter().filter(|value| value.is_nan()).count(), 0),
            };
            for (list, rows) in [(&mut missing, absent), (&mut unseen, unknown)] {
                list.extend(
                    (rows > 0).then(|| format!("{} ({})", quoted(&variable.name), counted(rows, "row"))),
                );
            }
            widths.push((encoder.width(), &variable.name));
            encoding.push(feature, encoder);
        }
        check_width(widths)?;
        warnings.extend(identifier_warning(&identifiers));
        if !missing.is_empty() {
            warnings.push(WarningCode::MissingFeature.warning(format!(
                "Values are missing in {}. A missing number is replaced by the training mean, and a missing label \
                 is treated as a separate label.",
                listed(missing.into_iter())
            )));
        }
        if !unseen.is_empty() {
            warnings.push(WarningCode::UnseenLabel.warning(format!(
                "Some labels are unseen in training, or not among their feature's {MAX_LEVELS} most common, so \
                 they do not affect a score: {}.",
                listed(unseen.into_iter())
            )));
        }
        Ok(encoding)
    }

    /// The same features, with the encoding fitted on other rows.
    pub fn refit(&self, features: &[Feature], training: &[u32]) -> Self {
        let mut encoding = Self { blocks: Vec::new(), width: 0 };
        for &Block { feature, .. } in &self.blocks {
            encoding.push(feature, Encoder::of(&features[feature].variable, training));
        }
        encoding
    }

    /// The indices of the features that are encoded, in the order of a matrix's features.
    pub fn features(&self) -> Vec<usize> {
        self.blocks.iter().map(|block| block.feature).collect()
    }

    fn push(&mut self, feature: usize, encoder: Encoder) {
        let first_column = self.width as u16;
        self.width += encoder.width();
        self.blocks.push(Block { feature, first_column, encoder });
    }

    pub fn apply(&self, features: &[Feature], rows: &[u32]) -> FeatureMatrix {
        let info = |block: &Block| {
            let Feature { variable, sensitive, .. } = &features[block.feature];
            FeatureInfo {
                name: variable.name.clone(),
                categorical: variable.labels().is_some(),
                sensitive: *sensitive,
            }
        };
        let entry = |at: usize, index: usize| self.entry(features, rows[at], index);
        FeatureMatrix::new(self.blocks.iter().map(info).collect(), self.width, rows.len(), entry)
    }

    /// A row's column and value, for the encoded feature at `index`.
    #[inline]
    pub fn entry(&self, features: &[Feature], row: u32, index: usize) -> (u16, f64) {
        let Block { feature, first_column, encoder } = &self.blocks[index];
        match (encoder, &features[*feature].variable.values) {
            (Encoder::Scaled(scale), Values::Numbers(numbers)) => {
                let value = scale.standardise(numbers[row as usize]);
                (*first_column, if value.is_nan() { 0.0 } else { value.clamp(-MAX_Z_SCORE, MAX_Z_SCORE) })
            }
            (Encoder::OneHot(columns), Values::Labels(labels)) => {
                column_of(columns, labels.codes[row as usize])
                    .map_or((*first_column, 0.0), |column| (first_column + column, 1.0))
            }
            _ => unreachable!("features keep their types"),
        }
    }
}

/// Names the features with the most labels: as many as must go.
fn check_width(mut widths: Vec<(usize, &String)>) -> Result<()> {
    let total: usize = widths.iter().map(|(width, _)| width).sum();
    widths.sort_by_key(|&(width, _)| Reverse(width));
    let mut left = total;
    let mut widest = Vec::new();
    for (width, name) in &widths {
        if left > MAX_COLUMNS {
            widest.push(format!("{} ({})", quoted(name), counted(*width, "column")));
            left -= width;
        }
    }
    let advice = format!(
        "These features make {total}. Leave out those with the most labels, such as {}.",
        listed(widest.into_iter())
    );
    limits::check(total as f64, MAX_COLUMNS, "columns after one-hot encoding", &advice)
        .map_err(|error| error.option("features").column(widths[0].1))
}

/// How to decode a feature's entries.
pub enum Decoding {
    Amount(Scale),
    /// The label of each of its columns.
    Labels(Vec<String>),
}

impl Encoding {
    /// Each feature's first column and decoding.
    pub fn decodings(&self, features: &[Feature]) -> Vec<(usize, Decoding)> {
        let decoding =
            |Block { feature, encoder, .. }: &Block| match (encoder, features[*feature].variable.labels()) {
                (Encoder::OneHot(columns), Some(labels)) => {
                    let mut names = vec![String::new(); encoder.width()];
                    for (level, column) in columns.iter().enumerate() {
                        if let Some(column) = column {
                            names[*column as usize] =
                                labels.names.get(level).map_or("(missing)", |name| name).into();
                        }
                    }
                    Decoding::Labels(names)
                }
                (Encoder::Scaled(scale), _) => Decoding::Amount(*scale),
                _ => unreachable!("features keep their types"),
            };
        self.blocks.iter().map(|block| (block.first_column.into(), decoding(block))).collect()
    }
}

fn known_numbers(numbers: &[f64], rows: &[u32]) -> Vec<f64> {
    rows.iter().map(|&row| numbers[row as usize]).filter(|value| !value.is_nan()).collect()
}

fn level_counts(labels: &Labels, rows: &[u32]) -> Vec<usize> {
    let mut counts = vec![0; labels.names.len() + 1];
    rows.iter().for_each(|&row| counts[level(labels, row)] += 1);
    counts
}

/// Columns go to the most common labels, in the order that training meets them, which held-out rows cannot change.
fn level_columns(labels: &Labels, training: &[u32]) -> Vec<Option<u16>> {
    let counts = level_counts(labels, training);
    let mut is_seen = vec![false; counts.len()];
    let levels = training.iter().map(|&row| level(labels, row));
    let seen: Vec<usize> = levels.filter(|&level| !std::mem::replace(&mut is_seen[level], true)).collect();
    let mut columns = vec![None; counts.len()];
    let most_common = sort_indexed(seen.iter().map(|&level| -(counts[level] as f64)));
    for (&(_, at), column) in most_common.iter().zip(0..MAX_LEVELS as u16) {
        columns[seen[at as usize]] = Some(column);
    }
    columns
}

/// Labels that hardly ever repeat; or whole numbers that never do, and are serial numbers or are named as an ID.
fn is_identifier(variable: &Variable, training: &[u32]) -> bool {
    match &variable.values {
        _ if training.len() < MIN_ROWS_FOR_ID_CHECK => false,
        Values::Labels(labels) => {
            10 * level_counts(labels, training).iter().filter(|&&count| count == 1).count()
                > 9 * training.len()
        }
        Values::Numbers(numbers) => {
            let known = known_numbers(numbers, training);
            let (low, high) = extent(known.iter().copied());
            let name = variable.name.to_lowercase();
            let is_named = name.split(|c: char| !c.is_alphanumeric()).any(|word| word == "id")
                || ["ID", "Id"].iter().any(|ending| {
                    variable.name.strip_suffix(ending).is_some_and(|stem| stem.ends_with(char::is_lowercase))
                });
            let is_serial = high - low < numbers.len() as f64 && high - low + 1.0 >= known.len() as f64;
            (is_named || is_serial)
                && known.iter().all(|value| value.fract() == 0.0)
                && sort_indexed(known).windows(2).all(|pair| pair[0].0 != pair[1].0)
        }
    }
}
