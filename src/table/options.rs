//! The options that say which column plays which role, and how to read it.

use super::{Bands, DecimalMark};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// How a column's cells are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum ColumnType {
    /// Numbers.
    Numeric,
    /// Labels.
    Categorical,
}

/// Which end of a score means the positive label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    /// A score at or above the threshold is a yes.
    #[default]
    Higher,
    /// A score at or below it is.
    Lower,
}

impl Direction {
    /// What a score is multiplied by, for higher to mean positive.
    pub fn sign(self) -> f64 {
        if self == Self::Lower { -1.0 } else { 1.0 }
    }
}

/// A setting for each of some columns or groups, by name.
pub type Named<T> = Vec<(String, T)>;

/// Which column plays which role, and how to read it.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Columns {
    /// The sensitive column. Several give their intersection.
    pub group: Vec<String>,
    /// The true label or number.
    pub outcome: Option<String>,
    /// A decision or class, spelt as the outcome is, or a numeric score. An audit may leave it empty.
    pub prediction: String,
    /// A column that a test conditions on in place of the outcome.
    pub given: Option<String>,
    /// A column that says how many people each row stands for.
    pub count: Option<String>,
    /// Columns to hold fixed, beside whatever is conditioned on already.
    pub controls: Vec<String>,
    /// The column that says which rows belong to one person, school or site.
    pub cluster: Option<String>,
    /// Survey weights: they change the rates, but add no people.
    pub weight: Option<String>,
    /// The label that counts as 1.
    pub positive: Option<String>,
    /// A score at or above it is a positive decision.
    pub threshold: Option<f64>,
    /// Groups with a threshold of their own.
    #[tsify(type = "[string, number][]")]
    pub thresholds: Named<f64>,
    /// Which end of a score means the positive label.
    pub direction: Direction,
    /// Selects the top k scores, in place of a threshold. A value under 1 is a fraction.
    pub top: Option<f64>,
    /// Columns whose type is not to be inferred.
    #[tsify(type = "[string, ColumnType][]")]
    pub types: Named<ColumnType>,
    /// Numeric columns to cut into bands.
    #[tsify(type = "[string, Bands][]")]
    pub bands: Named<Bands>,
    /// The decimal mark, where the file does not show it.
    pub decimal: Option<DecimalMark>,
}

impl Columns {
    /// Whether they say where scores are to be cut.
    pub(crate) fn is_cut(&self) -> bool {
        self.threshold.is_some() || !self.thresholds.is_empty() || self.top.is_some()
    }
}
