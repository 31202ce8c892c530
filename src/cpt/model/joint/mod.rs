//! The terms that stand for several conditions at once.
//!
//! Both tested columns are fitted on the same terms, so a false alarm needs a pattern that they share and that the
//! terms miss. Splines and the products of pairs are always there. Whatever pattern is left in either column is then
//! searched for, and given terms of its own.

mod axis;
mod builder;
mod corners;
mod edges;
mod grids;
mod patterns;
mod regression;

pub use regression::Regression;

use super::Data;
use crate::error::Result;
use crate::table::Variable;
use builder::{Builder, ROWS_PER_PRODUCT, ROWS_PER_TERM};

/// A column's weighted residuals, scaled to a mean square of 1.
pub struct Leftover {
    values: Vec<f64>,
    /// How many times a sum of them varies as much as one of independent rows would.
    clustering: f64,
    is_response: bool,
}

/// The terms that were chosen.
pub struct Joint {
    pub regression: Regression,
    /// Conditions in which both columns still show a pattern.
    pub misfit: Vec<usize>,
}

impl Joint {
    /// The `conditions` alone: a term for each number and label.
    pub fn additive(data: &Data, conditions: &[Variable]) -> Result<Regression> {
        Ok(Builder::new(data, conditions)?.regression)
    }

    /// Chooses terms for the `conditions`, by what the two columns of `data` need.
    #[inline(never)]
    pub fn new(data: &Data, conditions: &[Variable]) -> Result<Self> {
        let mut builder = Builder::new(data, conditions)?;
        // An edge passes for part of a corner, and a corner for part of an edge, so each is sought without the other.
        let edges = builder.find_edges();
        builder.add_scores();
        builder.add_pairs(1, ROWS_PER_PRODUCT);
        builder.add_triples();
        // Before the splines, which would round an edge off and so hide it.
        builder.add_corners();
        edges.into_iter().for_each(|edge| builder.regression.add(edge));
        builder.add_splines();
        builder.smooth_corners();
        if let Some(parts) = [3, 2].into_iter().find(|&parts| builder.surfaces_fit(parts)) {
            builder.add_pairs(parts, ROWS_PER_TERM);
        }
        let misfit = builder.add_patterns();
        builder.add_scores();
        Ok(Self { regression: builder.regression, misfit })
    }
}
