//! Chooses the regression terms for several conditions at once.
//!
//! Both tested columns are fitted on the same terms, so a false positive needs a pattern that they share and that the
//! terms miss. Splines and the products of pairs are always there. Whatever pattern is left in either column is then
//! searched for, and given terms of its own.

mod base_terms;
mod covariate;
mod forward_selection;
mod grid_scores;
mod interactions;
mod oblique_splits;
mod tree_splits;

use super::{LeastSquares, RegressionData};
use crate::error::Result;
use crate::stats::Variable;
use base_terms::{Builder, Products, ROWS_PER_PRODUCT, ROWS_PER_TERM};

/// A column's weighted residuals, scaled to a mean square of 1.
pub struct ScaledResiduals {
    values: Vec<f64>,
    /// The variance of a sum of them, over what it would be for independent rows.
    design_effect: f64,
    is_response: bool,
}

/// The terms that were chosen.
pub struct SelectedTerms {
    pub regression: LeastSquares,
    /// Conditions in which both columns still show a pattern.
    pub lack_of_fit: Vec<usize>,
}

impl SelectedTerms {
    /// Chooses terms for the `conditions`, by what the two columns of `data` need. A seed's permutations follow this
    /// fit to its last digits, so its products are always blocks, rounded as they were when that seed was stored.
    pub fn new(data: &RegressionData, conditions: &[Variable]) -> Result<Self> {
        Ok(Self::search(Builder::new(data, conditions)?, Products::Blocks))
    }

    /// The same, and what `measure` makes of the fit that it starts from, with a term for each number and label.
    pub fn after_additive<T>(
        data: &RegressionData,
        conditions: &[Variable],
        measure: impl FnOnce(&LeastSquares) -> T,
    ) -> Result<(T, Self)> {
        let builder = Builder::new(data, conditions)?;
        Ok((measure(&builder.regression), Self::search(builder, Products::Quickest)))
    }

    #[inline(never)]
    fn search(mut builder: Builder, products: Products) -> Self {
        // Oblique splits and tree splits can each imitate the other, so each is searched for without the other.
        let splits = builder.find_oblique_splits();
        builder.add_scores();
        builder.add_pairs(1, ROWS_PER_PRODUCT, products);
        builder.add_triples();
        // Before the splines, which would smooth over a split and so hide it.
        builder.add_tree_splits();
        builder.regression.add_all(splits);
        builder.add_splines();
        builder.smooth_tree_splits();
        if let Some(bins) = [3, 2].into_iter().find(|&bins| builder.surfaces_fit(bins)) {
            builder.add_pairs(bins, ROWS_PER_TERM, products);
        }
        let lack_of_fit = builder.add_patterns();
        builder.add_scores();
        Self { regression: builder.regression, lack_of_fit }
    }
}
