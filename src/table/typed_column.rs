//! A column that comes with its type, as those of a data frame do, and was never text in a file.

use super::DecimalMark;
use super::changed_cells::{Cells, written};
use super::parse_number::MAX_MAGNITUDE;
use super::read::{is_margin_word, trim_cell};
use std::sync::{Arc, OnceLock};

/// Numbers are written out only where their spelling is asked for, this many at a time.
const BLOCK: usize = 256;

/// What a column's own type says of its labels. The options `types` and `order` override it.
#[derive(Clone, Default)]
pub enum Declared {
    /// Nothing, so they are read as a file's cells are.
    #[default]
    Nothing,
    /// They are labels, even if they look like numbers.
    Categorical,
    /// They are these labels, lowest first.
    Ordered(Arc<[String]>),
}

/// The values of one column.
pub struct TypedColumn {
    values: Values,
    pub(super) declared: Declared,
}

enum Values {
    Numbers { numbers: Vec<f64>, are_usable: bool, blocks: Vec<OnceLock<Cells>> },
    Labels { codes: Vec<u32>, labels: Vec<String> },
}

impl TypedColumn {
    /// NaN is a missing value.
    pub fn numbers(mut numbers: Vec<f64>) -> Self {
        // Equal values get equal bits: adding zero turns −0 into 0.
        numbers
            .iter_mut()
            .for_each(|number| *number = if number.is_nan() { f64::NAN } else { *number + 0.0 });
        let are_usable = !numbers.iter().any(|number| number.abs() > MAX_MAGNITUDE);
        let blocks = numbers.chunks(BLOCK).map(|_| OnceLock::new()).collect();
        Self { values: Values::Numbers { numbers, are_usable, blocks }, declared: Declared::Nothing }
    }

    /// Text, as each row's position among the `labels`. Any other code is a missing value.
    pub fn text(codes: Vec<u32>, labels: &[String]) -> Self {
        let labels = labels.iter().map(|label| trim_cell(label).to_owned()).collect();
        Self { values: Values::Labels { codes, labels }, declared: Declared::Nothing }
    }

    /// The same for labels that are never taken for amounts, unless they are ordered: then they count as their ranks.
    pub fn categorical(codes: Vec<u32>, labels: &[String], is_ordered: bool) -> Self {
        let has_order = is_ordered && labels.len() > 1;
        let declared = if has_order { Declared::Ordered(labels.into()) } else { Declared::Categorical };
        Self { declared, ..Self::text(codes, labels) }
    }

    pub(super) fn len(&self) -> usize {
        match &self.values {
            Values::Numbers { numbers, .. } => numbers.len(),
            Values::Labels { codes, .. } => codes.len(),
        }
    }

    /// `None` if it holds labels, or a number such as infinity, which is refused as it is in a file.
    pub(super) fn usable_numbers(&self) -> Option<&[f64]> {
        if let Values::Numbers { numbers, are_usable: true, .. } = &self.values {
            Some(numbers)
        } else {
            None
        }
    }

    pub(super) fn may_have_totals(&self) -> bool {
        matches!(&self.values, Values::Labels { labels, .. } if labels.iter().any(|label| is_margin_word(label)))
    }

    pub(super) fn cell(&self, row: usize) -> &str {
        match &self.values {
            Values::Labels { codes, labels } => labels.get(codes[row] as usize).map_or("", String::as_str),
            Values::Numbers { numbers, blocks, .. } => {
                let write = || numbers[row - row % BLOCK..].iter().take(BLOCK).copied().map(spelt).collect();
                blocks[row / BLOCK].get_or_init(write).get(row % BLOCK)
            }
        }
    }

    /// Its cells as text, to be added to a file's.
    pub(super) fn to_cells(&self, mark: DecimalMark) -> Cells {
        let mut cells = match self.usable_numbers() {
            Some(numbers) => Cells::of_numbers(numbers.iter().copied(), mark),
            None => (0..self.len()).map(|row| self.cell(row)).collect(),
        };
        cells.declared = self.declared.clone();
        cells
    }
}

pub(super) fn spelt(number: f64) -> String {
    match number.abs() {
        size if (1e-6..1e16).contains(&size) || size.is_infinite() => number.to_string(),
        _ => written(number, DecimalMark::Point),
    }
}
