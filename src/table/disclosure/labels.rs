//! The labels and the features that may be named.

use super::{MIN_PEOPLE, disclosable_cut};
use crate::error::Result;
use crate::stats::{Labels, sort_indexed};
use crate::table::{Columns, Direction, Examples, Feature, MISSING, Table};
use serde::Serialize;
use tsify::Tsify;

/// Whether a setting may name each of some labels of a column. One that no row has may be a misspelt name.
pub fn disclosable_labels(
    table: &Table,
    options: &Columns,
    name: &str,
    labels: &[String],
) -> Result<Vec<bool>> {
    let says_yes_or_no =
        |label: &String| Labels { codes: Vec::new(), names: vec![label.clone()] }.booleans().is_some();
    let label_counts = table.label_counts(name, labels, options)?;
    let is_disclosable = |(label, count): (&String, f64)| count >= MIN_PEOPLE || says_yes_or_no(label);
    Ok(labels.iter().zip(label_counts).map(is_disclosable).collect())
}

/// A bound that keeps the same values of a column: those from it up, or with `Direction::Lower` from it down.
pub fn disclosable_bound(
    table: &Table,
    options: &Columns,
    name: &str,
    bound: f64,
    side: Direction,
) -> Result<f64> {
    let sign = side.sign();
    let values = table.numbers_with_frequencies(name, options)?;
    Ok(sign * disclosable_cut(sign * bound, values.into_iter().map(|(value, count)| (sign * value, count)))
        + 0.0)
}

/// A feature whose coefficients, importance and AUC as a proxy may be given.
#[derive(Debug, Serialize, Tsify)]
pub struct DisclosableFeature {
    pub name: String,
    /// Those of its labels that enough people have.
    pub labels: Vec<String>,
}

impl DisclosableFeature {
    /// Leaves out a feature in which almost all people are alike, since its results are about those few.
    pub fn all(examples: &Examples) -> Vec<Self> {
        examples.features.iter().filter_map(Self::of).collect()
    }

    fn of(Feature { variable, .. }: &Feature) -> Option<Self> {
        let known = sort_indexed(variable.iter().filter(|value| !value.is_nan()));
        let sizes: Vec<(f64, f64)> =
            known.chunk_by(|a, b| a.0 == b.0).map(|tied| (tied[0].0, tied.len() as f64)).collect();
        let mode_count = sizes.iter().map(|size| size.1).fold(0.0, f64::max);
        let label = |&(code, count): &(f64, f64)| {
            let names = &variable.labels().filter(|_| count >= MIN_PEOPLE)?.names;
            Some(if code == f64::from(MISSING) {
                "(missing)".to_owned()
            } else {
                names[code as usize].clone()
            })
        };
        (!super::is_small(known.len() as f64 - mode_count))
            .then(|| Self { name: variable.name.clone(), labels: sizes.iter().filter_map(label).collect() })
    }
}
